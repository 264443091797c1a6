"""One table to facts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.facts import limits
from tieout.facts import vocabulary as words
from tieout.facts.cells import CellReader, is_figure
from tieout.facts.collector import Collector, Scope, too_many_facts
from tieout.facts.columns import LONGEST_NOTE, Column, Kind, is_note, is_unit
from tieout.facts.headers import Row, clean_label, read_headings, table_wide_units
from tieout.facts.model import Address
from tieout.facts.naming import is_also_measured, is_unit_column, naming_columns, row_names
from tieout.facts.sections import has_sections, is_footnote, is_section, is_total, parents_of_repeats, under_sections

_LEADING_SIGNS = frozenset("$€£¥")
_TRAILING_SIGNS = frozenset([")", "%", ")%", "%)"])
_SIGNS = _LEADING_SIGNS | _TRAILING_SIGNS
_GENERIC_CORNER = words.NAME | words.ID | words.PERIOD


class _Measure(NamedTuple):
    """A column whose cells are facts."""

    column: int
    names: tuple[str, ...]
    stated: tuple[str, ...]
    unit_columns: tuple[tuple[str, int], ...]  # each after the "*" that makes it yield to the labels, or ""


class Table:
    def __init__(self, titles: list[str], header: Sequence[Row], body: Sequence[Row], cells: CellReader) -> None:
        self._body, self._cells = body, cells
        heads = [cell for row in header for cell in row.cells]
        if not any(words.role_name(head).rpartition("_")[2] in words.UNIT | words.CURRENCY_OR_SCALE for head in heads):
            for row in body:
                if not _SIGNS.isdisjoint(row.cells):
                    _join_signs(row.cells)
        used = [index for index in range(len(body[0].cells)) if index == 0 or any(row.cells[index] for row in body)]
        self._headings = read_headings(header, used, cells.spelling.date_order)
        corner = " ".join(self._headings[0].labels)
        self._sectioned = len(used) > 1 and has_sections(body, corner)
        is_text = is_section if self._sectioned else is_footnote
        self._rows = [row for row in body if not is_text(row)] if len(used) > 1 else body
        self._columns = {
            index: Column(_column_name(self._headings[index].labels), [row.cells[index] for row in self._rows])
            for index in used
        }
        self._naming = self._find_naming()
        corners = [row.cells[0] for row in header] if 0 in self._naming else []
        self.stated = table_wide_units([*corners, *reversed(titles)])
        self.notes = [title for title in titles[:2] if len(title) <= 2 * LONGEST_NOTE]
        periods_across = any(
            words.PERIOD_NAME.match(label) for heading in self._headings.values() for label in heading.labels
        )
        if corner and periods_across and not self._columns[0].has_role(_GENERIC_CORNER):
            self.notes.append(corner)  # it may be all that says what is measured

    def _find_naming(self) -> list[int]:
        columns = list(self._columns.values())
        if len(columns) == 1:
            return []
        first = columns[0]
        if (self._sectioned or not first.name) and first.sample and first.kind is not Kind.FIGURES:
            chosen = [first, *(column for column in naming_columns(columns) if not is_also_measured(column))]
        else:
            chosen = naming_columns(columns)
        return [index for index, column in self._columns.items() if column in chosen]

    def _measures(self) -> list[_Measure]:
        columns = list(self._columns.values())
        by_role = {column.role: index for index, column in self._columns.items()}
        units = [index for index, column in self._columns.items() if is_unit_column(column, columns)]
        shared = [by_role[role] for role in sorted(words.CURRENCY_OR_SCALE & by_role.keys())]
        shared = [index for index in shared if self._columns[index].kind is Kind.TEXT and index not in self._naming]
        measures = []
        for index, column in self._columns.items():
            if index in units or index in shared or (index in self._naming and not is_also_measured(column)):
                continue
            names, stated = self._headings[index]
            if column.role in words.VALUE:
                names = ()
            elif not names and len(columns) - len(self._naming) > 1:
                names = (f"column {index + 1}",)
            star = "*" if units and names and is_unit(column.name) else ""
            own = [unit for unit in units if self._columns[unit].role in (*words.UNIT, f"{column.role}_unit")]
            sources = (*((star, unit) for unit in own), *(("*", unit) for unit in shared))
            measures.append(_Measure(index, names, stated, sources))
        return measures

    def emit(self, out: Collector, scope: Scope, origin: Address, file_columns: Sequence[int]) -> None:
        measures = self._measures()
        if len(measures) * len(self._rows) > limits.MAX_FACTS:
            raise too_many_facts()
        describing = [each.column for each in measures if each.names and self._columns[each.column].kind is Kind.TEXT]
        may_be_empty = frozenset(self._columns if self._sectioned else describing)
        read, add = self._cells.read, out.add
        for (number, texts), row_scope in self._scopes(scope):
            if describing:
                row_scope = row_scope.told([texts[index] for index in describing if is_note(texts[index])])
            for column, names, stated, unit_columns in measures:
                if not texts[column] and column in may_be_empty:
                    continue
                if unit_columns:
                    stated = (*[star + texts[index] for star, index in unit_columns if texts[index]], *stated)
                cell_scope = row_scope.told(stated=stated) if stated else row_scope
                add(cell_scope, names, read(texts[column]), (*origin, number, file_columns[column]))

    def _scopes(self, scope: Scope) -> Iterator[tuple[Row, Scope]]:
        """Each row of values with what names it."""
        rows = under_sections(self._body) if self._sectioned else ((row, (), ()) for row in self._rows)
        naming = [self._columns[index] for index in self._naming]
        named = row_names(naming, self._cells.spelling.date_order, clean_label)
        parents = parents_of_repeats(self._body, self._sectioned) if self._naming == [0] else {}
        previous: tuple[str, ...] = ()
        for position, ((row, sections, stated), (labels, notes)) in enumerate(zip(rows, named, strict=False)):
            if "" in labels:
                labels = previous = _fill_merged(labels, previous)
                labels = tuple(filter(None, labels))
            else:
                previous = labels
            if not labels and naming and is_total(self._rows, position, self._cells):
                labels = ("Total",)
            row_scope = scope.named(*sections, *parents.get(row.number, ()), *labels)
            row_scope.positional |= row.number in parents
            if not labels and len(self._rows) > 1:
                row_scope = row_scope.at(position)
            yield row, row_scope.told(notes, stated) if notes or stated else row_scope


def _column_name(labels: tuple[str, ...]) -> str:
    """The lowest head says what a column is, but "Value" under "Fair" is no generic value column."""
    return labels[-1] if labels and words.role_name(labels[-1]) not in words.VALUE else " ".join(labels)


def _fill_merged(labels: tuple[str, ...], previous: tuple[str, ...]) -> tuple[str, ...]:
    """An outer label that is written once holds for the rows below it."""
    blanks = next((index for index, label in enumerate(labels) if label), 0)
    return previous[:blanks] + labels[blanks:] if previous else labels


def _join_signs(cells: list[str]) -> None:
    """Tables copied from a filing keep "$" and ")" in cells of their own."""
    for index, cell in enumerate(cells):
        if cell in _LEADING_SIGNS and 0 < index < len(cells) - 1 and cells[index + 1]:
            following = cells[index + 1]
            cells[index : index + 2] = "", cell + following if is_figure(cell + following) else following
        elif cell in _TRAILING_SIGNS and index > 1 and is_figure(cells[index - 1] + cell):
            cells[index - 1 : index + 1] = cells[index - 1] + cell, ""
