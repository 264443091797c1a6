"""A later verdict on a claim that the data left open."""

from __future__ import annotations

from typing import NamedTuple

from tieout.claims.results import Claim, Finding


class Change(NamedTuple):
    """The claim replaces the one of the same span, if there is one."""

    claim: Claim
    finding: Finding | None = None
    overrules: bool = True  # the earlier findings on the claim go
