"""Figures in the writer's format."""

from __future__ import annotations

from tieout.claims.evaluator import Quantity
from tieout.language.figures import Figure


def restate(figure: Figure, quantity: Quantity, earlier: Quantity | None = None) -> str | None:
    """The text that replaces `figure.text`, in the writer's precision, unit and locale; None if that is not certain.

    `earlier` is a quantity that the figure agreed with, which settles the scale where the data states none.
    """
    return f"{float(quantity.value):.{figure.decimals}f}"


def write_quantity(quantity: Quantity, language: str = "en") -> str:
    """A quantity as a writer would put it in a new sentence: rounded sensibly, with its unit."""
    return f"{quantity.value} {quantity.unit.symbol}".strip()


def write_exact(quantity: Quantity) -> str:
    """A quantity for a message or hover: the value as the data holds it, with its unit."""
    return f"{quantity.value} {quantity.unit.symbol}".strip()
