"""Facts as bags of descriptors, with an inverted index.

A descriptor is a set of words that always occur together in the data ("Isaiah Thomas", "lcoh", "2025"), so flat,
nested, wide and long forms of the same data give the same descriptors.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from tieout.binding.arrays import Flags, Floats, Ints, distinct, numbered, places_in_runs
from tieout.binding.labels import Label, LabelWord, read_label
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.periods import is_period

MOST_TERMS = 24  # of one fact
LARGEST_POOL = 1500  # facts that are scored for one mention
LARGEST = 1e60  # beyond which no prose writes a value, and products would overflow
UNNAMED_COST = 0.25


@dataclass(slots=True)
class Descriptor:
    words: list[LabelWord]
    facts: Ints
    is_note: bool = False
    is_optional: bool = False  # prose need not name it: a note, a unit, or something true of all facts
    period: str = ""
    age: int = -1  # of a period among those of its grain: 0 for the latest
    is_earliest: bool = False
    roles: frozenset[str] = frozenset()


class Texts(NamedTuple):
    """The labels or the notes of all facts, one after the other."""

    distinct: list[str]
    numbers: Ints  # among the distinct ones
    owners: Ints

    @classmethod
    def of(cls, by_fact: Sequence[tuple[str, ...]]) -> Texts:
        numbers, owners = numbered([*chain.from_iterable(by_fact)]), np.arange(len(by_fact))
        return cls(*numbers, owners.repeat(np.fromiter(map(len, by_fact), np.intp)))


class FactIndex:
    def __init__(self, facts: FactSet, language: str) -> None:
        self.language = language
        self.facts = [fact for fact in facts.facts if fact.value is not None]
        self.labels: dict[tuple[str, bool], Label] = {}
        self._words: list[LabelWord] = []
        self._terms: dict[tuple[str, bool], int] = {}
        self.descriptors = [Descriptor([], np.empty(0, np.intp), is_optional=True)]  # 0 pads the matrix
        self.label_texts = Texts.of([fact.labels for fact in self.facts])
        self._describe()
        self._date_descriptors()
        self.values: Floats = np.array([f.value if type(f.value) is float else np.nan for f in self.facts], np.float64)
        self.is_number = (np.abs(self.values) < LARGEST) & ((np.abs(self.values) > 1 / LARGEST) | (self.values == 0))
        self.units, self.unit_ids = numbered([fact.unit for fact in self.facts])
        self.required = np.array([not each.is_optional for each in self.descriptors])
        self._columns = self.matrix.T.copy()  # NumPy sums long rows far quicker than short ones
        self.unnamed_cost: Floats = UNNAMED_COST * self.required[self._columns].sum(axis=0)

    @cached_property
    def number_of(self) -> dict[Fact, int]:
        return {fact: number for number, fact in enumerate(self.facts)}

    def _term_ids(self, text: str, is_note: bool) -> list[int]:
        label = self.labels[text, is_note] = read_label(text, self.language)
        for word in label.words:
            if self._terms.setdefault((word.term, is_note), len(self._words)) == len(self._words):
                self._words.append(word)
        return [self._terms[word.term, is_note] for word in label.words]

    def _terms_of(self, texts: Texts, is_note: bool) -> Ints:
        """Two rows, with a column for each word of each fact's texts: the fact, and the term."""
        spelled = [self._term_ids(text, is_note)[:MOST_TERMS] for text in texts.distinct]
        lengths = np.array([*map(len, spelled)], np.intp)
        starts, every = lengths.cumsum() - lengths, np.array([*chain.from_iterable(spelled)], np.intp)
        uses = np.arange(len(texts.numbers)).repeat(lengths[texts.numbers])
        return np.array([texts.owners[uses], every[starts[texts.numbers[uses]] + places_in_runs(uses)]])

    def _describe(self) -> None:
        notes = Texts.of([fact.notes for fact in self.facts])
        owners, terms = np.hstack([self._terms_of(self.label_texts, False), self._terms_of(notes, True)])
        order, count = owners.argsort(kind="stable"), max(len(self.facts), 1)
        kept = order[places_in_runs(owners[order]) < MOST_TERMS]
        terms, owners = np.divmod(distinct(terms[kept] * count + owners[kept]), count)
        starts = np.searchsorted(terms, np.arange(len(self._words) + 1)).tolist()
        by_extent: dict[tuple[bytes, bool, str], int] = {}
        self.of_term: dict[tuple[str, bool], int] = {}
        for (term, is_note), number in self._terms.items():
            extent = owners[starts[number] : starts[number + 1]]
            identity = (extent.tobytes(), is_note, term if is_period(term) else "")
            if by_extent.setdefault(identity, len(self.descriptors)) == len(self.descriptors):
                self.descriptors.append(Descriptor([], extent, is_note, period=identity[2]))
            self.of_term[term, is_note] = by_extent[identity]
            self.descriptors[by_extent[identity]].words.append(self._words[number])
        for each in self.descriptors[1:]:
            each.roles = each.roles.union(*(word.roles for word in each.words))
            is_universal = len(each.facts) == len(self.facts) > 1
            each.is_optional = each.is_note or is_universal or all(word.is_unit for word in each.words)
        self._fill_matrix()

    def _fill_matrix(self) -> None:
        owners = np.concatenate([each.facts for each in self.descriptors])
        numbers = np.repeat(np.arange(len(self.descriptors)), [len(each.facts) for each in self.descriptors])
        order = np.argsort(owners, kind="stable")
        owners, numbers = owners[order], numbers[order]
        columns = places_in_runs(owners)
        self.matrix: Ints = np.zeros((len(self.facts), columns.max(initial=0) + 1), np.intp)
        self.matrix[owners, columns] = numbers

    def _date_descriptors(self) -> None:
        """Order the periods of each grain in time. A month's age goes by the latest year that it occurs in."""
        dated = [each for each in self.descriptors if each.period]
        years = np.zeros(len(self.facts), np.intp)
        for each in dated:
            if each.period[1] == "y":
                years[each.facts] = np.maximum(years[each.facts], int(each.period[2:]))
        for grain in "yhqmd":
            times = {id(d): (years[d.facts].max(initial=0), d.period) for d in dated if d.period[1] == grain}
            ages = {time: age for age, time in enumerate(sorted(set(times.values()), reverse=True))}
            for each in dated:
                if each.period[1] == grain:
                    each.age = ages[times[id(each)]]
                    each.is_earliest = each.age == len(ages) - 1 > 0

    def with_role(self, role: str) -> Ints:
        """The facts whose key has a word in this role."""
        return distinct(
            np.concatenate(
                [each.facts for each in self.descriptors if not each.words or (role in each.roles and not each.is_note)]
            )
        )

    def have(self, facts: Ints, descriptors: Sequence[int]) -> Flags:
        """A row for each descriptor: which of the facts have it."""
        found: Flags = (self._columns.take(facts, axis=1)[:, None] == np.array(descriptors)[:, None]).any(axis=0)
        return found

    def roles_of(self, descriptors: Iterable[int]) -> frozenset[str]:
        return frozenset[str]().union(*(self.descriptors[each].roles for each in descriptors))

    def descriptors_of(self, fact: int) -> frozenset[int]:
        return frozenset(filter(None, self.matrix[fact].tolist()))

    @cached_property
    def everything(self) -> Ints:
        return np.arange(len(self.facts))

    def pool(self, salience: dict[int, float]) -> Ints:
        """The facts worth scoring: all of a small file, else those of the rarest descriptors in sight."""
        if len(self.facts) <= LARGEST_POOL:
            return self.everything
        extents, size = [self.everything[:0]], 0
        for number in sorted(salience, key=lambda number: len(self.descriptors[number].facts) / salience[number] ** 3):
            extent = self.descriptors[number].facts
            if size and size + len(extent) > LARGEST_POOL:
                break
            extents.append(extent)
            size += len(extent)
        return extents[1] if len(extents) == 2 else distinct(np.concatenate(extents))

    def scores(self, facts: Ints, salience: dict[int, float]) -> Floats:
        """A rough measure of how well each fact is named. It only picks what the model gets to see."""
        weights = np.zeros(len(self.descriptors))
        weights.put(list(salience), list(salience.values()))
        scores: Floats = weights.take(self._columns.take(facts, axis=1)).sum(axis=0) - self.unnamed_cost.take(facts)
        return scores
