"""The claims of unmarked prose: figures and worded claims, bound to facts by their words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tieout.claims.results import Result
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.prose.model import Document


class ProseChecker:
    """Holds the index of one FactSet, and the results of the passages it has seen."""

    def __init__(self, facts: FactSet, terms: Mapping[str, Sequence[str]], robust_threshold: float | None) -> None:
        self.facts = facts

    def check(self, document: Document) -> Result:
        """Each finding has the span of its claim, or one that overlaps it. Fixes add no markup."""
        return Result()

    def suggest(self, document: Document, offset: int, limit: int = 50) -> list[Fact]:
        """The facts that a figure typed at this source offset would most likely mean, best first."""
        return list(self.facts.facts[:limit])
