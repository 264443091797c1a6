"""Findings about the data or the config, which hold whatever a document says."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from tieout.claims.results import Code, Severity
from tieout.facts.model import Fact


class Entry(NamedTuple):
    """A line of the config."""

    table: Literal["calculations", "rules", "reason_codes"]
    key: str


@dataclass(frozen=True, slots=True)
class DataFinding:
    code: Code
    severity: Severity
    on: Fact | Entry  # a fact is always one that `FactSet.place` can find in a data file
    message: str
    facts: tuple[Fact, ...] = ()  # the evidence
