"""Finds the titles and the header of a table, and what the header says of each column."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tieout.facts import vocabulary as words
from tieout.facts.cells import FOOTNOTE, is_blank, is_figure
from tieout.facts.columns import LONGEST_LABEL, is_unit
from tieout.facts.dates import iso_dates

_MOST_HEADER_ROWS = 8
_MOST_TITLE_ROWS = 50
_YEAR = re.compile(rf"(?:19|20)\d\d ?(?:[A-Z]{{1,3}}|[a-z]|{FOOTNOTE}|[A-Za-z][A-Za-z ]{{3,}}|{words.CURRENCY}.*)?")
_KEY_LIKE = re.compile(r"[a-z][a-z0-9_]*")
_THOUSANDS = r"(?<![\d,.])['’]?000['’]?s?\b"
_UNIT_NOTE = re.compile(
    rf"""\(?(?:(?i:(?:(?:all|dollars?|amounts?|figures|shares|euros?|u\.?s\.?|table|unaudited|expressed|and),?\s)*)
        (?:{words.CURRENCY}\s?)?(?i:in|v)\s(?:{words.CURRENCY}\s?)?(?:(?i:{words.SCALE})|{_THOUSANDS}).*
      |{words.CURRENCY}\s?(?:(?i:{words.SCALE}|['’]?(?:m|mn|mm|k|bn?))|{_THOUSANDS})\.?
      |(?:(?i:{words.SCALE})|{_THOUSANDS})\.?(?:\s(?:of\s.*|{words.CURRENCY}))?)\)?:?""",
    re.VERBOSE,
)
_UNIT_HINT = re.compile(rf"{words.CURRENCY}|(?i:\b{words.SCALE}|\bin (?:percent|dollars|euros))|{_THOUSANDS}|%|\(.+\)")
_CAPTION = re.compile(rf"(?i)\b(?:end(?:ed|ing)|as (?:of|at)|fiscal|years?|{words.MONTH})|^(?:19|20)\d\d$")
_LABEL_END = re.compile(r"(?:\s?\(\d(?:, ?\d)*\)|(?<=\S)\([a-f]\)|\s?\[\d\]|[*†‡]|\s?\.(?: ?\.)+|…|[:\s])++$")


class Row(NamedTuple):
    number: int  # in the file, from 0
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


class Heading(NamedTuple):
    """What stands above one column."""

    labels: tuple[str, ...] = ()
    stated: tuple[str, ...] = ()


def clean_label(text: str) -> str:
    """Without footnote marks, dot leaders, a closing colon and line breaks."""
    if text.isalnum() or len(text) > LONGEST_LABEL:
        return text
    return " ".join(_LABEL_END.sub("", text.lstrip("*")).split()) or text


def is_unit_note(text: str) -> bool:
    """Whether the text gives a unit and nothing else: "(in thousands)", "£m"."""
    return len(text) <= LONGEST_LABEL and _UNIT_NOTE.fullmatch(text) is not None


def table_wide_units(texts: Sequence[str]) -> list[str]:
    return ["*" + text for text in texts if len(text) <= LONGEST_LABEL and _UNIT_HINT.search(text)]


def is_year(text: str) -> bool:
    return _YEAR.fullmatch(text) is not None


def has_values(row: Row) -> bool:
    return any(map(_is_value, filter(None, row.cells[:0:-1])))


def _is_value(cell: str) -> bool:
    if is_figure(cell):
        return not is_year(cell) and (cell[-1] in "123456789" or not is_unit_note(cell))
    return is_blank(cell) or cell.lower() in words.TRUTH


def split_top(rows: Sequence[Row]) -> tuple[Sequence[Row], Sequence[Row], Sequence[Row]]:
    """The title rows, the header rows and the body."""
    start = _count_titles(rows)
    end = start + _count_header_rows(rows[start : start + 50])
    return rows[:start], rows[start:end], rows[end:]


def _count_titles(rows: Sequence[Row]) -> int:
    """A title fills the first cell; above a wide table, "Exported:, 3 May" fills two."""
    top = rows[:_MOST_TITLE_ROWS]
    widest = max(row.filled for row in top)
    full = next(row for row in top if row.filled == widest)
    under_remarks = widest > 3 and bool(full.cells[0]) and not has_values(full)
    for count, row in enumerate(top):
        first = row.cells[0]
        is_remark = row.filled == 2 < widest and row.cells[1] and (first.endswith(":") or under_remarks)
        if not (first and (is_remark or row.filled == 1 < widest)):
            return count
    return 0


def _count_header_rows(rows: Sequence[Row]) -> int:
    if _lacks_header(rows):
        return 0
    count = 1
    for index, row in enumerate(rows[1 : _MOST_HEADER_ROWS + 1], 1):
        first = row.cells[0]
        if _gives_units(row, rows[:count]):
            return index + 1
        if has_values(row) and not _is_numbered_header(row, rows[:index]):
            return count
        if first and not is_unit_note(first) and _is_complete(rows[:count]):
            return count
        if count == 1 and all(rows[0].cells[1:]) and _KEY_LIKE.fullmatch(first) and not any(map(is_year, row.cells)):
            return count  # "fuel, gas, power" under ", DH, HP"
        if row.filled > bool(first):
            count = index + 1
    return 1


def _lacks_header(rows: Sequence[Row]) -> bool:
    first = rows[0].cells
    if len(first) == 2 and first[0] and words.role_name(first[1]) not in words.VALUE:
        if has_values(rows[0]):
            return True
        keys = [row.cells[0] for row in rows]
        mixed = any(row.cells[1] and not is_figure(row.cells[1]) and not is_blank(row.cells[1]) for row in rows[1:])
        named = words.role_name(first[0]) in words.NAME | words.ID
        return mixed and not named and all(key.islower() for key in keys) and first[1].isupper()
    values = [cell for cell in first[1:] if cell]
    return bool(first[0] and values) and all(map(_is_value, values)) and (is_figure(first[0]) or not _is_scale(values))


def _is_scale(cells: Sequence[str]) -> bool:
    """Column heads such as 1, 5, 10 or 25%, 50%, 75% are short and in order."""
    if not all(re.fullmatch(r"\d{1,6}(?:\.\d\d?)?\s?[%A-Za-z]*", cell) for cell in cells):
        return False
    numbers = [float(re.sub(r"[^\d.]", "", cell)) for cell in cells]
    return sorted(set(numbers)) in (numbers, numbers[::-1]) or not any(cell[-1].isdigit() for cell in cells)


def _is_numbered_header(row: Row, above: Sequence[Row]) -> bool:
    """Whether the row holds the heads under a spanning cell, though some look like values ("1 year", "52 weeks")."""
    is_labelled = row.cells[0] and not is_unit_note(row.cells[0])
    if is_labelled and any(header.filled >= row.filled - 1 and header.filled > 1 for header in above):
        return False
    cells = [cell for cell in row.cells[1:] if cell.strip("$€£¥%)")]
    return sum(_is_value(cell) and not re.search("[A-Za-z]{4}", cell) for cell in cells) * 2 < len(cells)


def _gives_units(row: Row, above: Sequence[Row]) -> bool:
    """Whether the row, under a header that needs no more, holds a unit or a dash for each column."""
    first, *cells = row.cells
    if not above or not _is_complete(above) or not (is_blank(first) or words.role_name(first) in words.UNIT):
        return False
    units = [cell.strip("[]()") for cell in cells if not is_blank(cell)]
    return (
        not any(map(is_figure, units))
        and all(len(unit) < 16 for unit in units)
        and (not units or 2 * sum(map(is_unit, units)) >= len(units))
    )


def _is_complete(header: Sequence[Row]) -> bool:
    """Whether every column has a name of its own."""
    last = header[-1].cells
    if words.role_name(last[-1]) in words.VALUE:
        return True
    return all(last) and len(set(zip(*(row.cells for row in header), strict=True))) == len(last)


def read_headings(header: Sequence[Row], used: Sequence[int], date_order: str | None) -> dict[int, Heading]:
    """The heading of each column in use. The first column's cells span nothing."""
    first, *others = used
    labels: dict[int, list[str]] = {column: [] for column in used}
    stated: dict[int, list[str]] = {column: [] for column in used}
    if len(header) > 1 and _gives_units(header[-1], header[:-1]):
        *header, units = header
        stated |= {column: [units.cells[column]] for column in others if not is_blank(units.cells[column])}
    for index, row in enumerate(header):
        below = next((lower for lower in header[index + 1 :] if _names_columns(lower)), None)
        dates = iso_dates(row.cells, date_order)
        for column, text in {first: row.cells[first], **_spread(row, below, first, others)}.items():
            if is_unit_note(text):
                if not row.cells[column] and _is_for_first_only(row, others, labels):
                    continue
                stated[column].insert(0, "*" + text)
            elif below and words.role_name(text) in words.FILLER:
                continue
            elif text and (label := dates.get(text) or clean_label(text)) not in labels[column]:
                labels[column].append(label)
    return {column: Heading(tuple(labels[column]), tuple(stated[column])) for column in used}


def _is_for_first_only(row: Row, columns: Sequence[int], labels: dict[int, list[str]]) -> bool:
    """A note under "Shares" says nothing of the "Price" beside it; under "2019" it holds for "2018" too."""
    heads = labels[columns[0]]
    return bool(row.cells[columns[0]] and heads) and not any(map(words.PERIOD_NAME.search, heads))


def _names_columns(row: Row) -> bool:
    return any(cell and not is_unit_note(cell) for cell in row.cells[1:])


def _spread(row: Row, below: Row | None, first: int, columns: Sequence[int]) -> dict[int, str]:
    """The text over each column, given that a spanning cell is saved in only one of its columns."""
    texts = [cell for cell in row.cells[first + 1 :] if cell]
    under = [below.cells[column] for column in columns] if below else []
    # Over "2019, 2018, Change" a lone "2019" starts a group of columns; it is no caption for them all.
    is_caption = bool(under) and len(texts) == 1 and not (is_year(texts[0]) and any(map(is_year, under)))
    if len(texts) == 1 and (is_unit_note(texts[0]) or (is_caption and _CAPTION.search(texts[0]))):
        return dict.fromkeys(columns, texts[0])
    if under and len(texts) > 1 and (size := len(columns) // len(texts)) and under == under[:size] * len(texts):
        return {column: texts[index // size] for index, column in enumerate(columns)}
    spread, previous, text = {}, first, ""
    for column in columns:
        own = next((cell for cell in reversed(row.cells[previous + 1 : column + 1]) if cell), "")
        text = own or (text if below and below.cells[column] else "")
        spread[column], previous = text, column
    if under and len(texts) > 1 and is_year(under[0]) and _CAPTION.search(texts[0]) and not is_year(texts[0]):
        spread |= dict.fromkeys(
            takewhile(lambda column: not spread[column], columns), texts[0]
        )  # centred over its years
    return spread
