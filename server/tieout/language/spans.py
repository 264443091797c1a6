"""Stretches of text."""

from typing import NamedTuple


class Span(NamedTuple):
    """Offsets in code points; `end` is exclusive."""

    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end
