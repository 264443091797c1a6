"""What a project's config means to the checks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tieout.claims.results import Code, Severity


@dataclass(frozen=True, slots=True)
class Settings:
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    calculations: Mapping[str, str] = field(default_factory=dict)
    rules: Mapping[str, str] = field(default_factory=dict)
    reason_codes: Mapping[str, str] = field(default_factory=dict)
    severity: Mapping[Code, Severity | Literal["off"]] = field(default_factory=dict)
    citation_style: Literal["tag", "footnote", "comment", "plain"] = "tag"
    robust_threshold: float | None = None
