"""Figures as prose writes them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from tieout.language.spans import Span
from tieout.language.units import Unit

Hedge = Literal["", "about", "nearly", "just_over", "over", "under"]


@dataclass(frozen=True, slots=True)
class Figure:
    """A quantity in a block's text. Spans are offsets in that text."""

    span: Span  # the digits or number word, with the sign if it touches them
    whole: Span  # with currency, scale word and unit
    text: str  # what `span` covers
    value: float  # as written, before the scale: 48.2 for "$48.2M"
    decimals: int
    unit: Unit
    language: str
    decimal_mark: str = "."
    group_mark: str = ""
    signed: bool = False  # a plus or minus is written
    hedge: Hedge = ""
    form: Literal["digits", "word", "fraction"] = "digits"
    tentative: bool = False  # may be no figure at all ("two reasons", "30-day"), so it counts only if it binds
    scale_span: Span | None = None
    unit_span: Span | None = None  # the currency or unit

    @property
    def trailing_zeros(self) -> int:
        digits = f"{abs(self.value):.0f}"
        return 0 if self.decimals or not self.value else len(digits) - len(digits.rstrip("0"))

    @property
    def significant_digits(self) -> int:
        return len(f"{abs(self.value) * 10.0**self.decimals:.0f}") - self.trailing_zeros
