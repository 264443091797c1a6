"""The few facts, and totals of facts, that a mention may be about."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tieout.binding.arrays import Ints, best_first, distinct, places_in_runs
from tieout.binding.index import FactIndex
from tieout.binding.reading import Weights
from tieout.binding.siblings import Group, Siblings
from tieout.claims.expressions import Call, Expression, Ref
from tieout.language.units import Unit

KINDS = ("fact", "sum", "mean", "count", "rivals")
BEST_NAMED = 20
NAMES_IN_SIGHT = 10
BEST_MATCHING = 6
SEEDS = 6  # the best named facts, whose siblings and totals join them
SUMMED_SEEDS = 4
BEST_SIBLINGS = 4
SUMMARY_ROLES = frozenset({"total", "average"})
COUNTING_UNIT = -1
FURTHEST_RANK = 20  # no word file has an ordinal beyond it
CROWD = 200  # members, from which on a group is searched and not scored whole


class Operand(NamedTuple):
    kind: str
    facts: tuple[int, ...]
    value: float
    unit_id: int
    descriptors: frozenset[int]
    group: Group | None = None  # that it sums up
    groups: frozenset[int] = frozenset()  # the identities of those that it belongs to, or sums up

    def expression(self, index: FactIndex) -> Expression:
        refs = tuple(Ref(index.facts[fact].key) for fact in self.facts)
        return refs[0] if self.kind == "fact" else Call(self.kind, refs)


class _Contenders:
    """The numbers of a group that may be its best named. Of a crowd, that is a few, whatever its size."""

    def __init__(self, group: Group, index: FactIndex) -> None:
        numbers = group.members[index.is_number[group.members]]
        self._always: Ints = numbers
        self._is_crowd = len(numbers) >= CROWD
        if self._is_crowd:
            self._always = numbers[best_first(-index.unnamed_cost[numbers], BEST_SIBLINGS)]
            descriptors = index.matrix[numbers]
            rows, columns = np.isin(descriptors, [0, *group.common], invert=True).nonzero()
            order = descriptors[rows, columns].argsort()
            self._descriptors, self._holders = descriptors[rows, columns][order], numbers[rows[order]]

    def under(self, salience: Weights) -> Ints:
        if not self._is_crowd:
            return self._always
        named = np.fromiter(salience, np.intp)
        starts, ends = self._descriptors.searchsorted((named, named + 1)).tolist()
        holders = (self._holders[start:end] for start, end in zip(starts, ends, strict=True) if start < end)
        return distinct(np.concatenate([self._always, *holders]))


class Operands:
    def __init__(self, index: FactIndex) -> None:
        self.index = index
        self.siblings = Siblings(index)
        self._facts: dict[int, Operand] = {}
        self._contenders: dict[int, _Contenders] = {}
        self._peers: dict[tuple[int, int], Ints] = {}
        self._ends: dict[tuple[int, int], list[int]] = {}
        self._totals: dict[tuple[int, int], dict[tuple[str, bytes], Operand]] = {}
        is_summary = np.array([bool(each.roles & SUMMARY_ROLES) for each in index.descriptors])
        self._summary_words = is_summary[index.matrix].sum(axis=1)

    def of_fact(self, fact: int) -> Operand:
        if fact not in self._facts:
            index = self.index
            self._facts[fact] = Operand(
                "fact",
                (fact,),
                float(index.values[fact]),
                int(index.unit_ids[fact]),
                index.descriptors_of(fact),
                None,
                self.siblings.identities(fact),
            )
        return self._facts[fact]

    def best(self, facts: Ints, salience: Weights, count: int) -> list[int]:
        best: list[int] = facts[best_first(self.index.scores(facts, salience), count)].tolist()
        return best

    def _best_of_each(self, groups: Sequence[Group], salience: Weights) -> list[int]:
        for group in groups:
            if group.identity not in self._contenders:
                self._contenders[group.identity] = _Contenders(group, self.index)
        contenders = [self._contenders[group.identity].under(salience) for group in groups]
        facts, owners = np.concatenate(contenders), np.arange(len(groups)).repeat([*map(len, contenders)])
        order = np.lexsort((-self.index.scores(facts, salience), owners))
        best: list[int] = facts[order[places_in_runs(owners) < BEST_SIBLINGS]].tolist()
        return best

    def near(self, salience: Weights, matching: Ints | None, anchored: Iterable[int]) -> list[Operand]:
        """Numbers only, the best named first."""
        index = self.index
        pool = index.pool(salience)
        pool = pool[index.is_number[pool]]
        ranked = pool[np.argsort(-index.scores(pool, salience), kind="stable")]
        facts: list[int] = ranked[:BEST_NAMED].tolist()
        # One much-used word must not crowd out the facts of the other names in sight.
        names = sorted(filter(index.required.__getitem__, salience), key=salience.__getitem__)[-NAMES_IN_SIGHT:]
        for has_name in index.have(ranked, names):
            facts += ranked[has_name][:BEST_SIBLINGS].tolist()
        anchored = [*dict.fromkeys(anchored)][:SEEDS]
        groups: dict[bytes, Group] = {}
        totals: dict[tuple[str, bytes], Operand] = {}
        for place, seed in enumerate(dict.fromkeys([*facts[:SEEDS], *anchored[:2]])):
            for group in self.siblings.groups_of(seed):
                groups[group.roll] = group
                if place < SUMMED_SEEDS:
                    totals |= self._totals_of(group, seed)
        facts += self._best_of_each([*groups.values()], salience) if groups else []
        if matching is not None and len(matching):
            facts += self.best(matching, salience, BEST_MATCHING)
        return [*map(self.of_fact, dict.fromkeys([*facts, *anchored])), *totals.values()]

    def peers(self, group: Group, seed: int) -> Ints:
        """The members that can be added to the seed or ranked against it: numbers in its unit, and no totals."""
        key = group.identity, int(self.index.unit_ids[seed])
        if key not in self._peers:
            self._peers[key] = self._peers_in(group.members, self.index.units[key[1]])
        return self._peers[key]

    def rivals(self, group: Group, subject: int) -> tuple[int, ...]:
        """The subject's peers, if it is one of them. Of many, only the first and those at either end of a ranking."""
        peers, key = self.peers(group, subject), (group.identity, int(self.index.unit_ids[subject]))
        if subject not in peers[peers.searchsorted(subject) :][:1]:
            return ()
        if key not in self._ends:
            values = self.index.values[peers]
            ends = [best_first(sign * values, FURTHEST_RANK + 1) for sign in (1, -1)]
            self._ends[key] = distinct(np.concatenate([peers[:2], *map(peers.take, ends)])).tolist()
        return tuple(each for each in self._ends[key] if each != subject)

    def _peers_in(self, members: Ints, unit: Unit) -> Ints:
        index = self.index
        # Tables put the dollar sign on the first row only.
        alike = np.array(
            [each == unit or (not each.firm and not unit.firm and each.scale == unit.scale) for each in index.units]
        )
        members = members[index.is_number[members] & alike[index.unit_ids[members]]]
        peers: Ints = members[self._summary_words[members] == self._summary_words[members].min()]
        if len(peers) <= 2:
            return peers
        values = index.values[peers]
        is_total = (np.abs(2 * values - values.sum()) <= 1e-8 + 1e-3 * abs(values.sum())) & (values != 0)
        return peers[~is_total] if np.count_nonzero(is_total) == 1 else peers

    def _totals_of(self, group: Group, seed: int) -> dict[tuple[str, bytes], Operand]:
        """By their kind and their facts, which other groups may share."""
        unit_id = int(self.index.unit_ids[seed])
        if (group.identity, unit_id) not in self._totals:
            peers = self.peers(group, seed)
            total, count, facts = float(self.index.values[peers].sum()), len(peers), tuple(peers.tolist())
            kinds = (("sum", total, unit_id), ("mean", total / count, unit_id), ("count", count, COUNTING_UNIT))
            roll, identities = peers.tobytes(), frozenset({group.identity})
            made = {
                (kind, roll): Operand(kind, facts, value, unit, group.common, group, identities)
                for kind, value, unit in kinds
            }
            self._totals[group.identity, unit_id] = made if count > 1 and not group.has_base else {}
        return self._totals[group.identity, unit_id]
