"""Works out which cells of a table label which."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tieout.language.spans import Span
from tieout.prose.builder import Text
from tieout.prose.draft import Table
from tieout.prose.model import OPAQUE, Block, Cell, DocumentError, Passage

CONTEXT_LENGTH = 400  # of one heading, label or lead-in, which every block under it repeats
MAX_COLUMNS = 1000
_MAX_HEADER_ROWS = 6
_MAX_LABEL_COLUMNS = 3
_FIGURE = re.compile(r"\W*(?:[A-Z]{2,3}[$ \xa0])?\d++(?![^\W\d]{4}|-[^\W\d])")
_PERIOD = re.compile(r"(?:19|20)\d\d(?:[-–/](?:\d\d){1,2}){0,2}(?:[AEF]|\s\D.*|\s?Q\d)?")

_Labels = dict[int, str]  # a row's text by column, merged cells repeated


def table_blocks(table: Table, headings: tuple[str, ...], lead_in: str) -> Iterator[Block]:
    placed, grid = _lay_out(table)
    header_rows = _count_header_rows(grid, table.header_rows)
    filled = [content.runs for row in placed for _, content in row]
    extent = Span(filled[0][0][1], filled[-1][-1][2]) if filled else None
    headers = _column_headers(grid[:header_rows])
    for row in placed[:header_rows]:
        for _, content in row:
            yield Block(Passage("heading", content.text, headings, lead_in), content.runs, content.wrappers, 0, extent)

    label_columns = _count_label_columns(grid[header_rows:])
    has_columns = any(len(row) > 1 for row in placed)
    section = ""
    labels = [""] * label_columns
    for number in range(header_rows, len(placed)):
        row, texts = placed[number], grid[number]
        is_section = has_columns and len(row) == 1 and row[0][0] == 0 and not _is_figure(texts[0])
        if is_section or not row:
            section = ""
        # A label left empty repeats the one above, if a finer label follows it.
        finest = max((column for column in range(label_columns) if column in texts), default=-1)
        labels = [texts.get(column, labels[column] if column < finest else "") for column in range(label_columns)]
        row_headers = [_join([section, *labels[:count]]) for count in range(label_columns + 1)]
        for column, content in row:
            row_header = row_headers[min(column, label_columns)]
            cell = Cell(number, column, row_header, headers.get(column, ""), headers.get(0, ""))
            yield Block(
                Passage("cell", content.text, headings, lead_in, cell), content.runs, content.wrappers, 0, extent
            )
        if is_section:
            section = texts[0]


def _lay_out(table: Table) -> tuple[list[list[tuple[int, Text]]], list[_Labels]]:
    """Each row's filled cells with their columns, and each row's labels."""
    placed: list[list[tuple[int, Text]]] = []
    grid: list[_Labels] = []
    hanging: dict[int, tuple[str, int]] = {}  # column: the text that reaches down into it, and its last row
    for number, cells in enumerate(table.rows):
        hanging = {column: above for column, above in hanging.items() if above[1] >= number}
        texts = {column: text for column, (text, _) in hanging.items()}
        row = []
        column = 0
        for content, columns, rows in cells:
            while column in hanging:
                column += 1
            if column + columns > MAX_COLUMNS:
                raise DocumentError(f"a table has more than {MAX_COLUMNS:,} columns")
            label = content.text[:CONTEXT_LENGTH].replace(OPAQUE, "").strip()
            if label and content.runs:  # a cell that repeats the one above has no place of its own
                row.append((column, content))
            for covered in range(column, column + columns):
                texts[covered] = label
                if rows > 1:
                    hanging[covered] = (label, number + rows - 1)
            column += columns
        placed.append(row)
        grid.append({column: text for column, text in texts.items() if text})
    return placed, grid


def _is_figure(text: str) -> bool:
    return bool(_FIGURE.match(text)) and not _PERIOD.fullmatch(text)


def _count_header_rows(grid: list[_Labels], declared: int) -> int:
    """Rows of words or years right under the header, with no label of their own, continue it."""
    count = min(declared, _MAX_HEADER_ROWS)
    while count < min(len(grid) - 1, _MAX_HEADER_ROWS):
        row = grid[count]
        if any(_is_figure(text) for column, text in row.items() if column):
            break
        label = row.get(0, "")
        unlabelled = not label or (label[0] == "(" and len(row) > 1) or (count and label == grid[count - 1].get(0))
        if any(grid[:count]) and not unlabelled:
            break
        count += 1
    return count


def _column_headers(rows: list[_Labels]) -> _Labels:
    width = max((max(row, default=0) for row in rows), default=0) + 1
    stacks: list[list[str]] = [[] for _ in range(width)]
    for number, row in enumerate(rows):
        group = ""
        for column in range(width):
            # Where cells cannot be merged, a group's name stands over its first column only.
            inherits = column > 1 and any(column in below for below in rows[number + 1 :])
            group = row.get(column, group if inherits else "")
            stacks[column].append(group)
    return {column: _join(stack) for column, stack in enumerate(stacks)}


def _count_label_columns(body: list[_Labels]) -> int:
    """The first column, and the columns of words between it and the first column of figures."""
    for column in range(1, _MAX_LABEL_COLUMNS + 1):
        texts = [row[column] for row in body if column in row and row[column] != row.get(0)]
        if texts and 2 * sum(map(_is_figure, texts)) >= len(texts):
            return column
    return 1


def _join(labels: list[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, labels)))
