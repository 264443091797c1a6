"""Groups of facts that differ in one label or one descriptor: the dimensions of the data."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.binding.index import FactIndex, Ints

Hashes = NDArray[np.uint64]
DEEPEST_LABEL = 6


class Group(NamedTuple):
    identity: int
    members: Ints
    common: frozenset[int]  # descriptors
    is_last_label: bool  # its members are the fields of one record, so they may measure different things
    has_base: bool  # the others qualify one member, as "offensive rebounds" does "rebounds"


def _scramble(numbers: Ints) -> Hashes:
    mixed = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    hashes: Hashes = mixed ^ (mixed >> np.uint64(29))
    return hashes


class Siblings:
    """Each fact gets a hash for every way of leaving one part out; equal hashes are siblings."""

    def __init__(self, index: FactIndex) -> None:
        self.index = index
        self._groups: dict[int, Group] = {}

    @cached_property
    def _hashes(self) -> Hashes:
        facts, numbers = self.index.facts, dict[tuple[str, int], int]()
        depth = min(DEEPEST_LABEL, max(len(fact.labels) for fact in facts))
        padding = [0] * depth
        labels = np.array(
            [
                [
                    *(
                        numbers.setdefault(part, len(numbers) + 1)
                        for part in zip(fact.labels[::-1], range(depth), strict=False)
                    ),
                    *padding,
                ][:depth]
                for fact in facts
            ]
        )
        descriptors = np.where(self.index.required[self.index.matrix], self.index.matrix + len(numbers), 0)
        blocks = []
        for parts in (labels, descriptors):
            scrambled = _scramble(parts)
            whole = scrambled.sum(axis=1, keepdims=True)
            blocks.append(np.where(parts > 0, whole - scrambled, 0))
        return np.hstack([*blocks, whole])  # the whole bag too, so that mrr finds mrr_prev

    @cached_property
    def _sorted(self) -> tuple[Hashes, Ints]:
        owners, columns = np.nonzero(self._hashes)
        hashes = self._hashes[owners, columns]
        order = np.argsort(hashes, kind="stable")
        return hashes[order], owners[order]

    def groups_of(self, fact: int) -> list[Group]:
        groups: dict[bytes, Group] = {}
        for column, identity in enumerate(self._hashes[fact].tolist()):
            if identity:
                group = self._groups.get(identity) or self._group(identity, column == 0)
                if len(group.members) > 1:
                    groups.setdefault(group.members.tobytes(), group)
        return list(groups.values())

    def identities(self, fact: int) -> frozenset[int]:
        return frozenset(self._hashes[fact].tolist()) - {0}

    def _group(self, identity: int, is_last_label: bool) -> Group:
        hashes, owners = self._sorted
        key = np.uint64(identity)
        members = owners[hashes.searchsorted(key) : hashes.searchsorted(key, "right")]
        numbers, counts = np.unique(self.index.matrix[members], return_counts=True)
        common = frozenset(numbers[counts == len(members)].tolist()) - {0}
        self._groups[identity] = Group(
            identity, members, common, is_last_label, bool((self._hashes[members, -1] == key).any())
        )
        return self._groups[identity]
