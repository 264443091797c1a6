"""What each passage may know of the others. A passage's result depends on its reading and on this alone."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tieout.binding.reading import Reading

COLUMN_REACH = 3  # rows above and below
ROW_REACH = 6


class Surroundings(NamedTuple):
    previous: Reading | None = None
    row: tuple[Reading, ...] = ()
    column: tuple[Reading, ...] = ()
    implied_scale: float = 0  # of data that states none, as the document's figures show it


def surroundings_of(readings: Sequence[Reading]) -> Iterator[Surroundings]:
    votes = Counter[float]()
    for reading in readings:
        if reading.scale_votes:
            votes.update(reading.scale_votes)
    scale, count = votes.most_common(1)[0] if votes else (0, 0)
    implied_scale = scale if count > votes.total() / 2 else 0
    previous = None
    for is_table, run in groupby(readings, key=lambda reading: reading.passage.cell is not None):
        if is_table:
            for row, column in _neighbours(list(run)):
                yield Surroundings(previous, row, column, implied_scale)
            continue
        for reading in run:
            yield Surroundings(previous, (), (), implied_scale)
            if reading.passage.kind != "heading":
                previous = reading


def _neighbours(cells: Sequence[Reading]) -> Iterator[tuple[tuple[Reading, ...], tuple[Reading, ...]]]:
    rows, columns = defaultdict[int, list[Reading]](list), defaultdict[int, list[Reading]](list)
    places = []
    for reading in cells:
        assert reading.passage.cell
        row, column = rows[reading.passage.cell.row], columns[reading.passage.cell.column]
        places.append((row, len(row), column, len(column)))
        row.append(reading)
        column.append(reading)
    for row, across, column, down in places:
        yield _around(row, across, ROW_REACH), _around(column, down, COLUMN_REACH)


def _around(line: list[Reading], position: int, reach: int) -> tuple[Reading, ...]:
    return (*line[max(0, position - reach) : position], *line[position + 1 : position + 1 + reach])
