"""CSV and TSV, as programs write them and as spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

from tieout.facts import limits
from tieout.facts.cells import POINT_IS_USUAL, CellReader, is_figure
from tieout.facts.collector import Collector, Scope
from tieout.facts.datafile import DataFile
from tieout.facts.grids import read_grid
from tieout.facts.headers import Row, has_values
from tieout.facts.model import Address, DataError, Place
from tieout.facts.spelling import Spelling
from tieout.facts.text import Lines, decode_data

# The decimal mark to assume for "1.234" and for "1,234", by delimiter, where no other figure shows it.
_USUAL_MARKS: dict[str, dict[str, str]] = {"\t": {".": "."}, ";": {}, "|": {".": "."}, ",": POINT_IS_USUAL}
_EXCEL_HINT = re.compile(r"sep=([,;\t|])\s*[\r\n]")

csv.field_size_limit(limits.MAX_FILE_BYTES)


def read_csv(name: str, content: bytes, spelling: Spelling) -> DataFile:
    text = decode_data(content)
    hint = _EXCEL_HINT.match(text)
    delimiter = hint[1] if hint else _delimiter(text)
    grid = [[] if _is_comment(row) else row for row, _ in _rows(text, delimiter)]
    if hint:
        grid[0] = []
    if (overlong := _first_overlong(grid)) is not None:
        raise DataError(
            f"this row has more cells than the header; put a value that holds {delimiter!r} in quotation marks, "
            "or add the missing heading",
            next(islice(_rows(text, delimiter), overlong, None))[1],
        )
    cells = CellReader(lambda: chain.from_iterable(grid), spelling, _USUAL_MARKS[delimiter])
    out = Collector(name)
    read_grid(grid, cells, out, Scope())
    if not out.facts:
        raise DataError("the table has no rows of values")
    return out.finish(partial(_Locator, name, text, delimiter))


def _first_overlong(grid: list[list[str]]) -> int | None:
    """A row with a figure beyond the header, as from an unquoted "1,234": its cells stand under the wrong headings."""
    width = 0  # of the widest header so far
    for number, row in enumerate(grid):
        if len(row) > width and any(cells := [*map(str.strip, row)]):
            if width < 2 or not has_values(Row(number, cells)) or not any(grid[number - 1]):
                width = len(row)
            elif any(map(is_figure, cells[width:])):
                return number
    return None


def _is_comment(row: list[str]) -> bool:
    return bool(row) and row[0].startswith("# ") and not row[0].startswith("# of ")


def _rows(text: str, delimiter: str) -> Iterator[tuple[list[str], int]]:
    """Each row with the line that it starts on."""
    reader = csv.reader(io.StringIO(text + "\n\n", newline=""), delimiter=delimiter, skipinitialspace=True)
    line, row, start = 1, [], 1
    for row in reader:
        start = line
        yield row, start
        line = reader.line_num + 1
    if row:  # only an open quote swallows the empty line at the end
        raise DataError("a quotation mark is opened and never closed", start)


def _delimiter(text: str) -> str:
    """The one that splits most rows alike. A comma, which is also a decimal mark, loses a tie."""

    def regularity(delimiter: str) -> int:
        rows = csv.reader(io.StringIO(text[:200_000], newline=""), delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(row) for row in islice(rows, 100) if len(row) > 1)
        return max(widths.values(), default=0) + widths.total()

    return max(_USUAL_MARKS, key=regularity) if any(mark in text for mark in "\t;|") else ","


class _Locator:
    def __init__(self, name: str, text: str, delimiter: str) -> None:
        self._text = text
        self._lines = Lines(name, text)
        self._first_lines = [line for _, line in _rows(text, delimiter)]
        mark = re.escape(delimiter)
        self._cell = re.compile(rf' *((?:"(?:[^"]|"")*+")?[^{mark}\r\n]*)({mark})?')
        self._extents: dict[int, list[tuple[int, int]]] = {}

    def __call__(self, address: Address) -> Place:
        row, column = map(int, address)
        if row not in self._extents:
            self._extents[row] = list(self._cells(self._lines.starts[self._first_lines[row] - 1]))
        extents = self._extents[row]
        return self._lines.place(*extents[column] if column < len(extents) else (extents[-1][1],) * 2)

    def _cells(self, position: int) -> Iterator[tuple[int, int]]:
        while found := self._cell.match(self._text, position):
            yield found.start(1), found.start(1) + len(found[1].rstrip())
            if not found[2]:
                return
            position = found.end()
