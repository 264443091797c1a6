"""Finds the tables in a grid of cells: a CSV file or a sheet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tieout.facts import limits
from tieout.facts.cells import CellReader, is_blank, is_figure
from tieout.facts.collector import Collector, Scope
from tieout.facts.columns import counts_rows
from tieout.facts.headers import Row, clean_label, has_values, is_unit_note, is_year, split_top, table_wide_units
from tieout.facts.model import Address, DataError
from tieout.facts.tables import Table


def read_grid(grid: list[list[str]], cells: CellReader, out: Collector, scope: Scope, origin: Address = ()) -> None:
    """Add the facts of every table in the grid. Their addresses are `origin`, row, column."""
    rows = [Row(number, texts) for number, row in enumerate(grid) if any(texts := list(map(str.strip, row)))]
    if not rows:
        return
    width = max(len(row.cells) for row in rows)
    if width * len(rows) > limits.MAX_CELLS:
        raise DataError(f"the table has more than {limits.MAX_CELLS:,} cells, which is the limit")
    for row in rows:
        if len(row.cells) < width:
            row.cells.extend([""] * (width - len(row.cells)))
    margin = next(column for column in range(width) if any(row.cells[column] for row in rows))
    blocks = list(_blocks(_only(rows, range(margin, width))))
    earlier: Sequence[Row] = ()
    stated: list[str] = []
    for block in blocks:
        kept = [column for column in range(width - margin) if any(row.cells[column] for row in block)]
        title_rows, header, body = split_top(_only(block, kept))
        header = earlier = _with_earlier_heads(header, earlier)
        body = [row for row in body if not header or row.cells != header[-1].cells]
        if not body:
            continue
        if header and len(kept) > 1 and _is_numbered(header, body):
            header, body, kept = _only(header, range(1, len(kept))), _only(body, range(1, len(kept))), kept[1:]
        titles = [" ".join(filter(None, row.cells)) for row in title_rows]
        names = [clean_label(title) for title in titles if not is_unit_note(title)][-1:] if len(blocks) > 1 else []
        table = Table(titles, header, body, cells)
        stated = table.stated or stated
        table.emit(out, scope.named(*names).told(table.notes, stated), origin, [margin + column for column in kept])


def _only(rows: Sequence[Row], columns: Sequence[int]) -> Sequence[Row]:
    if len(columns) == len(rows[0].cells):
        return rows
    return [Row(row.number, [row.cells[column] for column in columns]) for row in rows]


def _is_numbered(header: Sequence[Row], body: Sequence[Row]) -> bool:
    """Whether the first column holds the row numbers that pandas and R write."""
    numbers = [row.cells[0] for row in body]
    if any(row.cells[0] not in ("", "Unnamed: 0") for row in header) or not counts_rows(numbers):
        return False
    second = body[0].cells[1]
    return "0" in numbers or is_year(second) or not is_figure(second)  # else 1, 2, 3 may be all that names the rows


def _with_earlier_heads(header: Sequence[Row], earlier: Sequence[Row]) -> Sequence[Row]:
    """Further down a statement, "Year ended 2018" alone starts a table with the same columns."""
    if not header or not earlier or len(header[0].cells) != len(earlier[0].cells) or any(h.filled > 1 for h in header):
        return header
    return [*header, *(row for row in earlier if row.filled > 1)]


def _blocks(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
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
    corner = row.cells[0]
    after_gap = row.number - above.number > index - last_values
    if all(is_year(cell) for cell, _ in heads):
        years = [int(cell[:4]) for cell, _ in heads]
        set_apart = not corner or (len(years) > 1 and (after_gap or bool(table_wide_units([corner]))))
        return set_apart and max(years) - min(years) <= len(years)
    over_figures = sum(is_figure(value) and not is_figure(cell) for cell, value in heads)
    if not corner:
        return over_figures > 0 and all(is_figure(value) or is_blank(value) for _, value in heads)
    return after_gap and (over_figures > 1 or (over_figures > 0 and row.filled > above.filled))
