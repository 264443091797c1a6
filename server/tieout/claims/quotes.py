"""Words from a source text that a claim rests on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from tieout.facts.model import Place

Role = Literal["supports", "disagrees", "candidate", "filler"]  # a filler only makes up the number of candidates


@dataclass(frozen=True, slots=True)
class Quote:
    source: str  # as a citation names it: the path from the config's folder
    text: str
    role: Role
    place: Place
    page: int = 0  # in a PDF, which has no lines
    label: str = ""  # the row and column of a table's cell

    @property
    def where(self) -> str:
        return f"{self.source}, page {self.page}" if self.page else f"{self.source}:{self.place.line}"

    def __str__(self) -> str:
        return f"{self.where} says “{self.text}”" + (f" for {self.label}" if self.label else "")
