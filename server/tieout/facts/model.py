"""What a data file says."""

from __future__ import annotations

from dataclasses import dataclass

from tieout.language.units import NO_UNIT, Unit

Value = float | bool | str | None  # None is "no value": null, NaN, an empty cell
Address = tuple[str | int, ...]


class DataError(Exception):
    """A data file that cannot be read. `line` starts at 1, and is 1 where the fault is the whole file's."""

    def __init__(self, cause: str, line: int = 1, file: str = "") -> None:
        super().__init__(cause, line, file)
        self.cause = cause
        self.line = line
        self.file = file

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Place:
    """Where a value is written. Lines and columns start at 1 and count code points; the end is exclusive."""

    file: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    sheet: str = ""  # in a workbook, which has no lines
    cell: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.sheet}!{self.cell}" if self.cell else f"{self.file}:{self.line}:{self.column}"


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
    labels: tuple[str, ...]  # as the file writes them, outermost first, rows before columns; no filler or positions
    value: Value
    unit: Unit = NO_UNIT
    decimals: int = 0  # as the file writes the number
    notes: tuple[str, ...] = ()  # other words about it: a `label` field, the other text cells of its row
    file: str = ""
    address: Address = ()  # the raw path to the value, or (row, column) counted from 0
    positional: bool = False  # a part of the key is only a position
    working: Working | None = None

    def renamed(self, key: str, labels: tuple[str, ...], notes: tuple[str, ...]) -> Fact:
        """Several times faster than `dataclasses.replace`."""
        return Fact(
            key,
            labels,
            self.value,
            self.unit,
            self.decimals,
            notes,
            self.file,
            self.address,
            self.positional,
            self.working,
        )


@dataclass(frozen=True, slots=True)
class Source:
    """An entry of the source registry."""

    id: str
    title: str = ""
    year: str = ""
    url: str = ""
