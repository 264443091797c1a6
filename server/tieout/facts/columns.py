"""Which columns of a table, or fields of a list of records, name its rows."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from tieout.facts import vocabulary as words
from tieout.facts.cells import is_blank, is_figure
from tieout.language.units import NO_UNIT, unit_of

LONGEST_NOTE = 60
LONGEST_LABEL = 400
YEAR = re.compile(r"(?:19|20)\d\d")
_SAMPLE_SIZE = 60
_BARE_NUMBER = re.compile(r"-?[\d.]+")


class Kind(Enum):
    TEXT = auto()
    YEARS = auto()
    INTEGERS = auto()
    FIGURES = auto()
    OTHER = auto()  # empty, true or false, or very long texts


@dataclass(eq=False)
class Column:
    name: str
    cells: Sequence[str]

    @cached_property
    def role(self) -> str:
        return words.role_name(self.name)

    @cached_property
    def sample(self) -> list[str]:
        distinct = list(dict.fromkeys(self.cells))
        return [cell for cell in distinct[:: len(distinct) // _SAMPLE_SIZE + 1] if not is_blank(cell)]

    @cached_property
    def kind(self) -> Kind:
        sample = self.sample
        if all(cell.lower() in words.TRUTH for cell in sample) or any(len(cell) > LONGEST_LABEL for cell in sample):
            return Kind.OTHER
        if all(map(YEAR.fullmatch, sample)):
            return Kind.YEARS
        if all(cell.isdigit() for cell in sample):
            return Kind.INTEGERS
        return Kind.FIGURES if 2 * sum(map(is_figure, sample)) >= len(sample) else Kind.TEXT

    def has_role(self, roles: frozenset[str]) -> bool:
        """By its whole name or its last word: `site_name`."""
        return self.role in roles or self.role.rpartition("_")[2] in roles


def is_unit(text: str) -> bool:
    return len(text) <= LONGEST_NOTE and unit_of((), (text,)) != NO_UNIT


def is_unit_column(column: Column, columns: Sequence[Column]) -> bool:
    """A column called "unit" may also hold wards or business units."""
    if column.role not in words.UNIT or column.kind is not Kind.TEXT:
        return False
    return any(map(is_unit, column.sample)) or (column is not columns[0] and _is_long(columns))


def needs_column_name(label: str) -> bool:
    """A bare "3" says nothing without "decile"."""
    return _BARE_NUMBER.fullmatch(label) is not None and not YEAR.fullmatch(label)


def is_also_measured(column: Column) -> bool:
    """Whether a column that names the rows holds quantities too, as a batch size does."""
    if column.has_role(words.ORDINAL | words.ID | words.NAME) or not column.name:
        return False
    return column.kind in (Kind.INTEGERS, Kind.FIGURES) and all(map(is_figure, column.sample))


def naming_columns(columns: Sequence[Column]) -> list[Column]:
    """The columns that label the rows, in their own order. The order of the rows plays no part."""
    usable = [
        column
        for column in columns
        if column.role not in words.VALUE | words.CURRENCY_OR_SCALE
        and not column.role.endswith("_unit" if column.kind is Kind.TEXT and any(map(is_unit, column.sample)) else " ")
        and not is_unit_column(column, columns)
    ]
    candidates = [column for column in usable if _can_name(column, column is columns[0])]
    candidates = [column for column in candidates if column.role not in words.REMARK] or candidates[:1]
    if not candidates:
        return _settings(usable, [], len(columns))
    subject = _subject(candidates)
    chosen = [column for column in candidates if column is subject or column.role in words.PERIOD]
    distinct = _distinct(chosen)
    for column in candidates:
        if column in chosen:
            continue
        if _is_long(columns) and not column.has_role(words.ID) and column.role not in words.DESCRIPTION:
            chosen.append(column)
            distinct = _distinct(chosen)
        elif distinct < len(column.cells) and (more := _distinct([*chosen, column])) > distinct:
            chosen.append(column)
            distinct = more
    if distinct < len(subject.cells):
        chosen += _settings(usable, chosen, len(columns))
    return [column for column in columns if column in chosen]


def _is_long(columns: Sequence[Column]) -> bool:
    return any(column.role in words.VALUE for column in columns)


def _can_name(column: Column, leading: bool) -> bool:
    if column.kind is Kind.TEXT:
        return True
    if column.kind is Kind.YEARS:
        return leading or column.has_role(words.PERIOD)
    if column.kind is Kind.OTHER or len(column.cells) == 1:
        return False
    if leading and not all(map(is_figure, column.sample)):
        return True
    return column.role in words.ORDINAL | words.NAME and (leading or column.kind is Kind.INTEGERS)


def _subject(candidates: Sequence[Column]) -> Column:
    """The column that best says what a row is about: a readable id, else a name, else the first text."""
    texts = [column for column in candidates if column.kind is Kind.TEXT and column.role not in words.PERIOD]
    ids = [column for column in texts if column.has_role(words.ID)]
    readable = [column for column in ids if column.role in words.ID and all(map(_is_readable, column.sample))]
    names = [column for column in texts if column.role in words.NAME - {"title"} or column.role.endswith("_name")]
    return (readable or names or [column for column in texts if column not in ids] or texts or candidates)[0]


def _is_readable(identifier: str) -> bool:
    return re.search("[a-z]{3}", identifier) is not None and not identifier[-1].isdigit()


def _settings(usable: Sequence[Column], chosen: list[Column], width: int) -> list[Column]:
    """The leading numeric columns (threads, batch size) that tell the rows apart, if a few do."""
    numeric = [column for column in usable if column not in chosen and column.kind not in (Kind.TEXT, Kind.OTHER)]
    added: list[Column] = []
    for column in numeric[: min(3, width - len(chosen) - 1)]:
        measured = column.kind is Kind.FIGURES and max(map(len, column.sample)) > 6
        if measured or len(column.cells) == 1 or (chosen and len(set(column.cells)) == len(column.cells)):
            break
        added.append(column)
        if _distinct(chosen + added) == len(column.cells):
            return added
    return []


def _distinct(columns: Sequence[Column]) -> int:
    return len(set(zip(*(column.cells for column in columns), strict=True)))
