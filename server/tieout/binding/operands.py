"""The few facts, and totals of facts, that a mention may be about."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tieout.binding.index import FactIndex, Ints
from tieout.binding.reading import Weights
from tieout.binding.siblings import Group, Siblings
from tieout.claims.expressions import Call, Expression, Ref

KINDS = ("fact", "sum", "mean", "count", "rivals")
BEST_NAMED = 20
NAMES_IN_SIGHT = 10
BEST_MATCHING = 6
SEEDS = 6  # the best named facts, whose siblings and totals join them
SUMMED_SEEDS = 4
BEST_SIBLINGS = 4
SUMMARY_ROLES = frozenset({"total", "average"})
COUNTING_UNIT = -1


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


class Operands:
    def __init__(self, index: FactIndex) -> None:
        self.index = index
        self.siblings = Siblings(index)
        self._facts: dict[int, Operand] = {}
        self._totals: dict[tuple[int, int], list[Operand]] = {}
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
        order = np.argsort(-self.index.scores(facts, salience), kind="stable")
        best: list[int] = facts[order[:count]].tolist()
        return best

    def near(self, salience: Weights, matching: Ints | None, anchored: Iterable[int]) -> list[Operand]:
        """Numbers only, the best named first."""
        index = self.index
        pool = index.pool(salience)
        pool = pool[index.is_number[pool]]
        ranked = pool[np.argsort(-index.scores(pool, salience), kind="stable")]
        facts: list[int] = ranked[:BEST_NAMED].tolist()
        # One much-used word must not crowd out the facts of the other names in sight.
        descriptors = index.matrix[ranked]
        for name in sorted(filter(index.required.__getitem__, salience), key=salience.__getitem__)[-NAMES_IN_SIGHT:]:
            facts += ranked[(descriptors == name).any(axis=1)][:BEST_SIBLINGS].tolist()
        anchored = [*dict.fromkeys(anchored)][:SEEDS]
        totals: dict[tuple[str, tuple[int, ...]], Operand] = {}
        for place, seed in enumerate(dict.fromkeys([*facts[:SEEDS], *anchored[:2]])):
            for group in self.siblings.groups_of(seed):
                facts += self.best(group.members[index.is_number[group.members]], salience, BEST_SIBLINGS)
                if place < SUMMED_SEEDS:
                    totals |= {(total.kind, total.facts): total for total in self.totals(group, seed)}
        if matching is not None and len(matching):
            facts += self.best(matching, salience, BEST_MATCHING)
        return [*map(self.of_fact, dict.fromkeys([*facts, *anchored])), *totals.values()]

    def peers(self, group: Group, seed: int) -> Ints:
        """The members that can be added to the seed or ranked against it: numbers in its unit, and no totals."""
        index, members = self.index, group.members
        unit = index.units[index.unit_ids[seed]]
        # Tables put the dollar sign on the first row only.
        alike = np.array(
            [each == unit or (not each.firm and not unit.firm and each.scale == unit.scale) for each in index.units]
        )
        members = members[index.is_number[members] & alike[index.unit_ids[members]]]
        peers: Ints = members[self._summary_words[members] == self._summary_words[members].min()]
        values = index.values[peers]
        is_total = np.isclose(2 * values, values.sum(), rtol=1e-3) & (len(peers) > 2) & (values != 0)
        if is_total.sum() == 1:
            peers = peers[~is_total]
        return peers

    def totals(self, group: Group, seed: int) -> list[Operand]:
        unit_id = int(self.index.unit_ids[seed])
        if (group.identity, unit_id) not in self._totals:
            peers = self.peers(group, seed)
            total, count, facts = float(self.index.values[peers].sum()), len(peers), tuple(peers.tolist())
            kinds = (("sum", total, unit_id), ("mean", total / count, unit_id), ("count", count, COUNTING_UNIT))
            made = [
                Operand(kind, facts, value, unit, group.common, group, frozenset({group.identity}))
                for kind, value, unit in kinds
            ]
            self._totals[group.identity, unit_id] = made if count > 1 and not group.has_base else []
        return self._totals[group.identity, unit_id]
