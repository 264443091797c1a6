"""One data file, read."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tieout.facts.model import Address, Fact, Place, Source

Locator = Callable[[Address], Place]


@dataclass(eq=False)
class DataFile:
    """Cached and shared between fact sets, so it is never changed."""

    name: str
    facts: Sequence[Fact]
    by_key: Mapping[str, Fact]
    ambiguous: frozenset[str]  # keys that several rows would have
    sources: Mapping[str, Source]
    make_locator: Callable[[], Locator]  # parses the file again, for positions; most runs never need it
    gaps: Sequence[tuple[Fact, str]] = ()  # values that the file should hold and does not, with the cause

    @cached_property
    def locate(self) -> Locator:
        return self.make_locator()

    def facts_at(self, line: int, column: int | None = None) -> list[Fact]:
        """The facts whose value is under the cursor or, failing that, on its line."""
        on_line = self._by_line.get(line, [])
        under = [
            fact
            for fact, place in on_line
            if column is not None and place.column <= column and (line, column) <= (place.end_line, place.end_column)
        ]
        return under or [fact for fact, _ in on_line]

    @cached_property
    def _by_line(self) -> dict[int, list[tuple[Fact, Place]]]:
        lines: dict[int, list[tuple[Fact, Place]]] = {}
        for fact in self.facts:
            place = self.locate(fact.address)
            lines.setdefault(place.line, []).append((fact, place))
        return lines
