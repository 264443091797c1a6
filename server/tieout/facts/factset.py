"""The facts of all the files that a document links."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tieout.facts.model import Fact, Source


class FactSet:
    def __init__(self, facts: Sequence[Fact], sources: Mapping[str, Source] | None = None) -> None:
        self.facts = facts
        self.sources = sources or {}
        self._by_key = {fact.key: fact for fact in facts}

    def get(self, key: str) -> Fact | None:
        """The one fact that a key names, or None if it names none or several."""
        return self._by_key.get(key)
