"""The rows of a statement: sections, their totals, and totals that have no label."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from tieout.facts.cells import CellReader, is_figure
from tieout.facts.columns import YEAR
from tieout.facts.headers import Row, clean_label, is_unit_note, table_wide_units

_TOTAL = re.compile(r"(?i)(?:sub-?)?total\b|net cash\b|summe\b|gesamt|celkem\b")
_RATIO = re.compile(r"(?i)%|percent|change|growth|margin")
_PROSE = re.compile(r"^\W|:|\.$|(?: \S+){3}")
_LONGEST_SUM = 40
_COLUMNS_SUMMED = 4
_DEEPEST = 3


def is_section(row: Row) -> bool:
    return bool(row.cells[0]) and row.filled == 1


def is_footnote(row: Row) -> bool:
    """In a table without sections, as against a record whose values are all missing."""
    return is_section(row) and _PROSE.search(row.cells[0]) is not None


def has_sections(body: Sequence[Row], corner: str) -> bool:
    """A row with a label alone may also be a record whose values are missing."""
    last = max(index for index, row in enumerate(body) if not is_section(row))
    bare = [row.cells[0] for row in body[:last] if is_section(row)]
    if not bare:
        return False
    labels = [row.cells[0] for row in body]
    totals = sum(_TOTAL.match(label) is not None for label in labels)
    return (
        not corner
        or bool(table_wide_units([corner]))
        or any(label.endswith(":") or is_unit_note(label) for label in bare)
        or (is_section(body[0]) and len(bare) + totals > 1)
        or (len(bare) > 1 and (totals > 1 or len(set(labels)) < len(labels)))
    )


def under_sections(body: Sequence[Row]) -> Iterator[tuple[Row, tuple[str, ...], tuple[str, ...]]]:
    """Each row of values, with the sections that it stands in and the unit that they state."""
    sections: list[str] = []
    opened: list[str] = []
    stated: tuple[str, ...] = ()
    closed = False
    for row in body:
        label = row.cells[0]
        if is_section(row):
            if is_unit_note(label):
                stated = ("*" + label,)
            else:
                opened.append(clean_label(label))
            continue
        if opened:
            outer = sections if closed else sections[:-1]
            sections = [*outer, *opened] if len(opened) == 1 else opened[-_DEEPEST:]
            opened, closed = [], False
        yield row, tuple(sections), stated
        if sections and (not label or _TOTAL.match(label)) and (not closed or sections[-1].lower() in label.lower()):
            sections, closed = sections[:-1], True


def parents_of_repeats(body: Sequence[Row], sectioned: bool) -> dict[int, tuple[str]]:
    """By row number, what tells apart rows that have one label.

    "% of revenue" belongs to the row above it, and "Granted" to the year of the balance that closes its run.
    """
    rows = [(row, sections) for row, sections, _ in under_sections(body)] if sectioned else [(row, ()) for row in body]
    counts = Counter((row.cells[0], sections) for row, sections in rows)
    parents: dict[int, tuple[str]] = {}
    above = ""
    waiting: list[int] = []
    for row, sections in rows:
        label = row.cells[0]
        if counts[label, sections] == 1:
            above = label
            if waiting and (year := YEAR.search(label)):
                parents |= dict.fromkeys(waiting, (year[0],))
                waiting = []
        elif above and _RATIO.search(label):
            parents[row.number] = (clean_label(above),)
        elif label and not YEAR.search(label) and (waiting or YEAR.search(above)):
            waiting.append(row.number)
    return parents


def is_total(body: Sequence[Row], index: int, cells: CellReader) -> bool:
    """Whether, in one of its first columns, the row is the sum of the rows just above it."""
    above = body[max(index - _LONGEST_SUM, 0) : index]
    figures = ((column, cells.read(text)) for column, text in enumerate(body[index].cells) if is_figure(text))
    for column, total in islice(figures, _COLUMNS_SUMMED):
        if not isinstance(total.value, float) or not total.value:
            continue
        running, rounding = 0.0, min(1.01 * 10**-total.decimals, abs(total.value) / 100)
        for count, row in enumerate(reversed(above), 1):
            value = cells.read(row.cells[column]).value
            running += value if isinstance(value, float) else 0
            if count > 1 and abs(running - total.value) <= rounding:
                return True
    return False
