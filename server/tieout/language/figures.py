"""Figures as prose writes them."""

from __future__ import annotations

from dataclasses import dataclass

from tieout.language.spans import Span
from tieout.language.units import Unit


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
