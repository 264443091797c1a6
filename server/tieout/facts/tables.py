"""A grid of cells to facts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.facts import limits
from tieout.facts import vocabulary as words
from tieout.facts.cells import CellReader, is_figure
from tieout.facts.collector import Collector, Scope
from tieout.facts.columns import (
    LONGEST_NOTE,
    Column,
    Kind,
    is_also_measured,
    is_unit,
    is_unit_column,
    naming_columns,
    needs_column_name,
)
from tieout.facts.headers import (
    Heading,
    Row,
    clean_label,
    has_values,
    is_year,
    read_headings,
    split_top,
    table_wide_units,
)
from tieout.facts.model import Address, DataError
from tieout.facts.sections import has_sections, is_section, is_total, under_sections

_LEADING_SIGNS = frozenset("$€£¥")
_TRAILING_SIGNS = frozenset([")", "%", ")%", "%)"])
_PERIOD = re.compile(rf"(?i)(?:19|20)\d\d|\b(?:q[1-4]|fy ?\d\d|{words.MONTH})")
_GENERIC_CORNER = words.NAME | words.ID | words.PERIOD


def read_grid(grid: list[list[str]], cells: CellReader, out: Collector, scope: Scope, origin: Address = ()) -> None:
    """Add the facts of every table in the grid. Their addresses are `origin`, row, column."""
    rows = [Row(number, list(map(str.strip, row))) for number, row in enumerate(grid)]
    rows = [row for row in rows if any(row.cells)]
    if not rows:
        return
    width = max(len(row.cells) for row in rows)
    if width * len(rows) > limits.MAX_CELLS:
        raise DataError(f"the table has more than {limits.MAX_CELLS:,} cells, which is the limit")
    for row in rows:
        row.cells.extend([""] * (width - len(row.cells)))
    for block in _blocks(rows):
        kept = [column for column in range(width) if any(row.cells[column] for row in block)]
        if len(kept) < width:
            block = [Row(row.number, [row.cells[column] for column in kept]) for row in block]
        titles, header, body = split_top(block)
        if body:
            title_texts = [" ".join(filter(None, row.cells)) for row in titles]
            _Table(title_texts, header, body, cells).emit(out, scope, origin, kept)


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    """Tables one below the other: a new one starts with a header that follows rows of values."""
    start, last_values = 0, None
    for index, row in enumerate(rows):
        if has_values(row):
            last_values = index
        elif last_values is not None and _starts_table(rows, index, last_values):
            yield rows[start : last_values + 1]
            start, last_values = last_values + 1, None
    yield rows[start:]


def _starts_table(rows: Sequence[Row], index: int, last_values: int) -> bool:
    row, above = rows[index], rows[last_values]
    heads = [(cell, value) for cell, value in zip(row.cells[1:], above.cells[1:], strict=True) if cell]
    if not heads or not any(map(has_values, rows[index + 1 : index + 5])):
        return False
    after_gap = row.number - above.number > index - last_values
    if all(is_year(cell) for cell, _ in heads):
        years = [int(cell[:4]) for cell, _ in heads]
        return (
            (len(years) > 1 or not row.cells[0])
            and max(years) - min(years) <= len(years)
            and (not row.cells[0] or after_gap or bool(table_wide_units(row.cells[:1])))
        )
    over_figures = sum(is_figure(value) and not is_figure(cell) for cell, value in heads)
    if not row.cells[0]:
        return over_figures > 0
    return after_gap and (over_figures > 1 or (over_figures > 0 and row.filled != above.filled))


def _join_signs(cells: list[str]) -> None:
    """Tables copied from a filing keep "$" and ")" in cells of their own."""
    for index, cell in enumerate(cells):
        if cell in _LEADING_SIGNS and 0 < index < len(cells) - 1 and is_figure(cell + cells[index + 1]):
            cells[index : index + 2] = "", cell + cells[index + 1]
        elif cell in _TRAILING_SIGNS and index > 1 and is_figure(cells[index - 1] + cell):
            cells[index - 1 : index + 1] = cells[index - 1] + cell, ""


class _Measure(NamedTuple):
    """A column whose cells are facts."""

    column: int
    names: tuple[str, ...]
    stated: tuple[str, ...]
    unit_columns: tuple[tuple[str, int], ...]  # each with the "*" that makes it yield to the labels, or ""


class _Table:
    def __init__(self, titles: list[str], header: Sequence[Row], body: Sequence[Row], cells: CellReader) -> None:
        self.body, self.cells = body, cells
        names = header[-1].cells if header else [""] * len(body[0].cells)
        if not any(words.role_name(name) in words.UNIT for name in names):
            for row in body:
                if not (_LEADING_SIGNS.isdisjoint(row.cells) and _TRAILING_SIGNS.isdisjoint(row.cells)):
                    _join_signs(row.cells)
        used = [index for index in range(len(names)) if index == 0 or any(row.cells[index] for row in body)]
        self.headings = read_headings(header, used)
        corner = " ".join(self.headings[0].labels)
        self.sectioned = len(used) > 1 and has_sections(body, corner)
        self.rows = [row for row in body if not is_section(row)] if len(used) > 1 else list(body)
        self.columns = {
            index: Column(" ".join(self.headings[index].labels), [row.cells[index] for row in self.rows])
            for index in used
        }
        self.naming = self._naming()
        corners = [row.cells[0] for row in header] if 0 in self.naming else []
        self.stated = table_wide_units([*corners, *reversed(titles)])
        self.notes = [title for title in titles[:2] if len(title) <= 2 * LONGEST_NOTE]
        if corner and self._has_periods_across() and words.role_name(corner) not in _GENERIC_CORNER:
            self.notes.append(corner)

    def _has_periods_across(self) -> bool:
        return any(_PERIOD.match(column.name) for column in self.columns.values())

    def _naming(self) -> list[int]:
        columns = list(self.columns.values())
        if len(columns) == 1:
            return []
        if len(self.rows) == 1 and not self.sectioned and columns[0].name and not self._has_periods_across():
            columns = [column for column in columns if not column.has_role(frozenset(["choice", "decision"]))]
        if self.sectioned and columns[0].kind is not Kind.TEXT:
            return [0]
        chosen = naming_columns(columns[:1] if self.sectioned else columns)
        return [index for index, column in self.columns.items() if column in chosen]

    def _measures(self) -> tuple[list[_Measure], list[int]]:
        """The columns that hold facts, and those among them whose texts describe the row."""
        columns = list(self.columns.values())
        units = [index for index, column in self.columns.items() if is_unit_column(column, columns)]
        shared = [index for index, column in self.columns.items() if column.role in words.CURRENCY_OR_SCALE]
        shared = [index for index in shared if self.columns[index].kind is Kind.TEXT]
        by_role = {column.role: index for index, column in self.columns.items()}
        measures, describing = [], []
        for index, column in self.columns.items():
            if index in units or index in shared or (index in self.naming and not is_also_measured(column)):
                continue
            if index == 0 and not column.name and column.kind is Kind.INTEGERS and len(columns) > 1:
                continue  # the row numbers that pandas and R write
            heading: Heading = self.headings[index]
            names = tuple(label for label in heading.labels if words.role_name(label) not in words.VALUE)
            if not heading.labels and len(columns) - len(self.naming) > 1:
                names = (f"column {index + 1}",)
            own = [("", by_role[f"{column.role}_unit"])] if f"{column.role}_unit" in by_role else []
            star = "*" if units and names and is_unit(column.name) else ""
            sources = (*own, *((star, unit) for unit in units), *(("*", unit) for unit in shared))
            measures.append(_Measure(index, names, heading.stated, sources))
            if column.kind is Kind.TEXT and names:
                describing.append(index)
        return measures, describing

    def emit(self, out: Collector, scope: Scope, origin: Address, file_columns: Sequence[int]) -> None:
        measures, describing = self._measures()
        read = self.cells.read
        for row, row_scope in self._scopes(scope.told(self.notes, self.stated)):
            texts = row.cells
            if describing:
                notes = (texts[index] for index in describing)
                row_scope = row_scope.told([note for note in notes if 1 < len(note) <= LONGEST_NOTE])
            for column, names, stated, unit_columns in measures:
                if not texts[column] and (self.sectioned or column in describing):
                    continue
                if unit_columns:
                    stated = (*(star + texts[index] for star, index in unit_columns if texts[index]), *stated)
                cell_scope = row_scope.told(stated=stated) if stated else row_scope
                out.add(cell_scope, names, read(texts[column]), (*origin, row.number, file_columns[column]))

    def _scopes(self, scope: Scope) -> Iterator[tuple[Row, Scope]]:
        """Each row of values with what names it."""
        rows = under_sections(self.body) if self.sectioned else ((row, (), ()) for row in self.rows)
        previous: list[str] = []
        for position, (row, sections, stated) in enumerate(rows):
            labels = [row.cells[index] for index in self.naming]
            if previous and labels[-1]:
                labels = _fill_merged(labels, previous)
            previous = labels
            names = [clean_label(label) for label in labels if label]
            if not names and self.naming and is_total(self.rows, position, self.cells):
                names = ["Total"]
            row_scope = scope.named(*sections, *names)
            if not names and len(self.rows) > 1:
                row_scope = row_scope.at(position)
            numbered = zip(self.naming, labels, strict=True)
            notes = [self.columns[index].name for index, label in numbered if needs_column_name(label)]
            yield row, row_scope.told(filter(None, notes), stated) if notes or stated else row_scope


def _fill_merged(labels: list[str], previous: list[str]) -> list[str]:
    """An outer label that is written once holds for the rows below it."""
    blanks = next(index for index, label in enumerate(labels) if label)
    return previous[:blanks] + labels[blanks:]
