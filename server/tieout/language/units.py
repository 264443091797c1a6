"""Units of measure, as prose and data write them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple


class Unit(NamedTuple):
    """The default is "nothing stated". "EUR m per MWh" is money, scale 1e6, per energy."""

    dimension: str = ""  # money, percent, points, fraction, multiple, energy, time, ...
    factor: float = 1.0  # to the dimension's base unit
    scale: float = 1.0  # thousand, million
    currency: str = ""
    per: str = ""
    per_factor: float = 1.0
    symbol: str = ""  # how to write it, without the scale: "EUR/MWh"

    def combine(self, operator: str, other: Unit) -> tuple[float, Unit]:
        """What to multiply the right operand by before the operation, and the unit of the result."""
        return 1.0, self


NO_UNIT = Unit()


def unit_of(labels: Sequence[str], stated: Sequence[str] = ()) -> Unit:
    """The unit of a fact with this key path.

    `stated` holds what the file says elsewhere, the most specific first: the marks in the value's own cell
    ("$", "%", "bps"), a `unit` field, then a corner cell, title row or file-wide unit ("in millions of USD").
    Entries that begin with "*" are file-wide or table-wide and yield to what the labels say.
    """
    return NO_UNIT
