"""A column of a table, or a field of a list of records, and what kind of values it holds."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from tieout.facts import vocabulary as words
from tieout.facts.cells import is_blank, is_figure
from tieout.language.units import NO_UNIT, unit_of

LONGEST_NOTE = 60
LONGEST_LABEL = 400
YEAR = re.compile(r"(?:19|20)\d\d")
_SAMPLE_SIZE = 60


class Kind(Enum):
    TEXT = auto()
    YEARS = auto()
    INTEGERS = auto()
    FIGURES = auto()
    OTHER = auto()  # empty, true or false, or very long texts


@dataclass(eq=False)
class Column:
    name: str
    cells: Sequence[str]

    @cached_property
    def role(self) -> str:
        return words.role_name(self.name)

    @cached_property
    def distinct(self) -> set[str]:
        return set(self.cells)

    @cached_property
    def sample(self) -> list[str]:
        distinct = sorted(self.distinct)
        return [cell for cell in distinct[:: len(distinct) // _SAMPLE_SIZE + 1] if not is_blank(cell)]

    @cached_property
    def kind(self) -> Kind:
        sample = self.sample
        if all(cell.lower() in words.TRUTH for cell in sample) or any(len(cell) > LONGEST_LABEL for cell in sample):
            return Kind.OTHER
        if all(YEAR.fullmatch(cell.removesuffix(".0")) for cell in sample):
            return Kind.YEARS
        if all(cell.removesuffix(".0").isdigit() for cell in sample):
            return Kind.INTEGERS
        return Kind.FIGURES if 2 * sum(map(is_figure, sample)) >= len(sample) else Kind.TEXT

    def has_role(self, roles: frozenset[str]) -> bool:
        """By its whole name or its last word: `site_name`."""
        return self.role in roles or self.role.rpartition("_")[2] in roles


def is_unit(text: str) -> bool:
    return len(text) <= LONGEST_NOTE and unit_of((), (text,)) != NO_UNIT


def is_note(text: str) -> bool:
    """Whether a text beside a value says something about it, as a team or a city does."""
    return 1 < len(text) <= LONGEST_NOTE and text.lower() not in words.TRUTH and not (is_blank(text) or is_figure(text))


def counts_rows(labels: Sequence[str]) -> bool:
    """Whether the labels are only row numbers, from 0 or from 1."""
    if not labels or not labels[0].isdigit():
        return False
    first = 0 if "0" in labels else 1
    return set(labels) == set(map(str, range(first, first + len(labels))))
