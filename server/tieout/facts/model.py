"""What a data file says."""

from __future__ import annotations

from dataclasses import dataclass

from tieout.language.units import NO_UNIT, Unit

Value = float | bool | str | None  # None is "no value": null, NaN, an empty cell


@dataclass(frozen=True, slots=True)
class Working:
    """How a calculation result came about."""

    formula: str = ""
    inputs: tuple[str, ...] = ()  # keys
    assumptions: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # ids in the source registry


@dataclass(slots=True, eq=False)
class Fact:
    """One value with the words that name it. Never changed once its FactSet is built."""

    key: str  # unique among the linked files
    labels: tuple[str, ...]  # the key's parts as the file writes them, outermost first; rows before columns
    value: Value
    unit: Unit = NO_UNIT
    decimals: int = 0  # as the file writes the number
    notes: tuple[str, ...] = ()  # other words about it: a `label` field, the other text cells of its row
    file: str = ""
    address: tuple[str | int, ...] = ()  # the raw path to the value, or (row, column) counted from 0
    positional: bool = False  # a part of the key is only a position
    working: Working | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """An entry of the source registry."""

    id: str
    title: str = ""
    year: str = ""
    url: str = ""
