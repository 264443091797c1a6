"""Which columns of a table, or fields of a list of records, name its rows. The order of the rows plays no part."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat

from tieout.facts import vocabulary as words
from tieout.facts.cells import is_figure
from tieout.facts.columns import YEAR, Column, Kind, is_unit
from tieout.facts.dates import iso_dates

_BARE_NUMBER = re.compile(r"-?[\d.]+")
_MOST_SETTINGS = 3
_LONGEST_SETTING = 6  # 0.0001 is a setting, 0.83417 a result
_MOST_CANDIDATES = 16
_NO_DIMENSION = (words.DESCRIPTION - {"name"}) | words.ATTRIBUTE
_IDENTIFYING = words.ORDINAL | words.ID | words.NAME


def naming_columns(columns: Sequence[Column]) -> list[Column]:
    """The columns that label the rows, in their own order."""
    if not columns or _is_flat_object(columns):
        return []
    usable = [
        column
        for column in columns
        if column.role not in words.VALUE
        and (column is columns[0] or column.role not in words.CURRENCY_OR_SCALE)
        and not is_unit_column(column, columns)
    ]
    candidates = [column for column in usable if _can_name(column, column is columns[0])][:_MOST_CANDIDATES]
    candidates = [
        column for column in candidates if column.role not in words.REMARK or column is columns[0]
    ] or candidates[:1]
    chosen = _from_candidates(candidates, _is_long(columns)) if candidates else []
    if _distinct(chosen) < len(columns[0].cells):
        chosen += _settings(usable, chosen, len(columns))
    return [column for column in columns if column in chosen]


def row_names(
    naming: Sequence[Column], date_order: str | None, clean: Callable[[str], str] = str
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    """For each row a label per column, and the names of the columns whose label is a bare number ("decile")."""
    if not naming:
        return repeat(((), ()))
    labels, notes = [], []
    for column in naming:
        spell = _without_point if column.kind in (Kind.YEARS, Kind.INTEGERS) else clean
        spelled = {text: spell(text) for text in column.distinct}
        spelled |= iso_dates(dict.fromkeys(column.cells), date_order, serials=column.has_role(words.DATE))
        labels.append(map(spelled.__getitem__, column.cells))
        if column.name and any(_BARE_NUMBER.fullmatch(text) and not YEAR.fullmatch(text) for text in spelled.values()):
            notes.append(column.name)
    return zip(zip(*labels, strict=True), repeat(tuple(notes)))


def is_unit_column(column: Column, columns: Sequence[Column]) -> bool:
    """A column called "unit" may also hold wards or business units."""
    if not column.has_role(words.UNIT) or column.kind is not Kind.TEXT:
        return False
    if column.role not in words.UNIT:
        return any(column.role == f"{other.role}_unit" for other in columns)
    return any(map(is_unit, column.sample)) or (column is not columns[0] and _is_long(columns))


def is_also_measured(column: Column) -> bool:
    """Whether a column that names the rows holds quantities too, as a batch size does."""
    if column.has_role(_IDENTIFYING) or not column.name:
        return False
    return column.kind in (Kind.INTEGERS, Kind.FIGURES) and all(map(is_figure, column.sample))


def _without_point(whole_number: str) -> str:
    """One missing value makes pandas write 2025.0."""
    return whole_number.removesuffix(".0")


def _is_long(columns: Sequence[Column]) -> bool:
    return any(column.role in words.VALUE for column in columns)


def _is_flat_object(columns: Sequence[Column]) -> bool:
    """A single row that gives a run's id or its decision is that run's results, not one row of several."""
    if len(columns[0].cells) != 1 or _is_long(columns):
        return False
    return columns[0].role.endswith("_id") or any(column.role in words.DECISION for column in columns)


def _can_name(column: Column, leading: bool) -> bool:
    if column.kind is Kind.TEXT:
        return True
    if column.kind is Kind.YEARS:
        return leading or column.has_role(words.PERIOD)
    if column.kind is Kind.OTHER or len(column.cells) == 1:
        return False
    if leading and any(not is_figure(cell) or cell[-1].isalpha() for cell in column.sample):
        return True
    return column.role in _IDENTIFYING and (leading or column.kind is Kind.INTEGERS)


def _from_candidates(candidates: Sequence[Column], long: bool) -> list[Column]:
    subject = _subject(candidates, long)
    chosen = [column for column in candidates if column is subject or column.role in words.PERIOD]
    distinct = _distinct(chosen)
    for column in candidates:
        is_dimension = long and not column.has_role(words.ID) and column.role not in _NO_DIMENSION
        if column in chosen:
            continue
        more = _distinct([*chosen, column]) if distinct < len(column.cells) else distinct
        if is_dimension or more > distinct or (len(chosen) == 1 and _continues(column, subject)):
            chosen.append(column)
            distinct = more
    return chosen


def _continues(inner: Column, outer: Column) -> bool:
    """Whether the outer label is written once for several inner ones."""
    return "" in outer.distinct and "" not in inner.distinct and bool(outer.cells[0])


def _subject(candidates: Sequence[Column], long: bool) -> Column:
    """The column that best says what a row is about."""
    first = candidates[0]
    texts = [column for column in candidates if column.kind is Kind.TEXT and column.role not in words.PERIOD]
    texts = [column for column in texts if column is first or column.role not in words.ATTRIBUTE]
    readable_ids = [column for column in texts if column.role in words.ID and all(map(_is_readable, column.sample))]
    names = [column for column in texts if column.role in words.NAME - {"title"} or column.role.endswith("_name")]
    if names and not texts[0].has_role(words.ID | words.REMARK):  # "player" comes before "team_name"
        names = [column for column in names if column is texts[0] or len(column.distinct) > len(texts[0].distinct)]
    if readable_ids or names:
        return (readable_ids or names)[0]
    if first.has_role(words.ID):
        others = (column for column in texts if column is not first)
        return next((column for column in others if len(column.distinct) >= len(first.distinct)), first)
    is_step = first.role in words.ORDINAL and first.role not in words.DATE and first.kind is not Kind.YEARS
    is_series = is_step and not long and len(first.distinct) == len(first.cells) > 1
    return first if is_series or not texts else texts[0]


def _is_readable(identifier: str) -> bool:
    return re.search("[a-z]{3}", identifier) is not None and not identifier[-1].isdigit()


def _settings(usable: Sequence[Column], chosen: list[Column], width: int) -> list[Column]:
    """The leading numeric columns (threads, batch size) that tell the rows apart, if a few do."""
    numeric = [column for column in usable if column not in chosen and column.kind not in (Kind.TEXT, Kind.OTHER)]
    added: list[Column] = []
    for column in numeric[: min(_MOST_SETTINGS, width - len(chosen) - 1)]:
        rows = len(column.cells)
        is_result = max(map(len, column.sample)) > _LONGEST_SETTING or (chosen and 3 * len(column.distinct) > 2 * rows)
        if is_result or rows == 1 or words.PERIOD_NAME.search(column.name):
            break
        added.append(column)
        if _distinct(chosen + added) == rows:
            return added
    return []


def _distinct(columns: Sequence[Column]) -> int:
    return len(set(zip(*(column.cells for column in columns), strict=True)))
