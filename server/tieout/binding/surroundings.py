"""What each passage may know of the others. A passage's result depends on its reading and on this alone."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, repeat
from typing import NamedTuple

from tieout.binding.reading import SURE, Ending, Reading

COLUMN_REACH = 3  # rows above and below
ROW_REACH = 6
THEME_FIGURES = 20
MOST_TEACHERS = 4


class Surroundings(NamedTuple):
    previous: Ending | None = None
    row: tuple[Reading, ...] = ()
    column: tuple[Reading, ...] = ()
    implied_scale: float = 0  # of data that states none, as the document's figures show it
    theme: frozenset[int] = frozenset()  # descriptors that most of the document's first figures share
    lessons: tuple[tuple[str, frozenset[int]], ...] = ()  # what other passages show its unknown words to mean


def surroundings_of(readings: Sequence[Reading]) -> Iterator[Surroundings]:
    scale, theme, lessons = _implied_scale(readings), _theme(readings), _Lessons(readings)
    previous = None
    for is_table, group in groupby(readings, key=lambda reading: reading.passage.cell is not None):
        run = list(group)
        for reading, (row, column) in zip(run, _neighbours(run) if is_table else repeat(((), ())), strict=False):
            yield Surroundings(previous, row, column, scale, theme, lessons.for_reading(reading))
            if not is_table and reading.passage.kind != "heading":
                previous = reading.ending


def _implied_scale(readings: Sequence[Reading]) -> float:
    votes = Counter[float]()
    for reading in readings:
        if reading.scale_votes:
            votes.update(reading.scale_votes)
    return next((scale for scale, count in votes.items() if count > votes.total() / 2), 0)


def _theme(readings: Sequence[Reading]) -> frozenset[int]:
    anchors = (
        figure.anchor.descriptors for reading in readings if not reading.passage.cell for figure in reading.figures
    )
    sure = ([each for each, share in anchor.items() if share > SURE] for anchor in anchors)
    first = list(islice(filter(None, sure), THEME_FIGURES))
    counts = Counter(each for descriptors in first for each in descriptors)
    return frozenset(each for each, count in counts.items() if count > max(2, len(first) * 0.45))


class _Lessons:
    def __init__(self, readings: Sequence[Reading]) -> None:
        self._teachers: dict[str, list[Reading]] = defaultdict(list)
        for reading in readings:
            for word in reading.lessons:
                if len(self._teachers[word]) < MOST_TEACHERS:
                    self._teachers[word].append(reading)
        self._common = {word: self._agreed(word, None) for word in self._teachers}
        self._taught = {word for word, lesson in self._common.items() if lesson}

    def _agreed(self, word: str, pupil: Reading | None) -> frozenset[int]:
        taught = [teacher.lessons[word] for teacher in self._teachers[word] if teacher is not pupil]
        return frozenset.intersection(*taught) if taught else frozenset()

    def for_reading(self, reading: Reading) -> tuple[tuple[str, frozenset[int]], ...]:
        # Where its teachers disagree, a word can still be taught to one of them by the others.
        words = sorted((reading.unknown & self._taught).union(reading.lessons))
        if not words:
            return ()
        found = (
            (word, self._agreed(word, reading) if reading in self._teachers[word] else self._common[word])
            for word in words
        )
        return tuple(lesson for lesson in found if lesson[1])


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
