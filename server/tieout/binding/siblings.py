"""Groups of facts that differ in one label or one descriptor: the dimensions of the data."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.binding.arrays import Ints, places_in_runs
from tieout.binding.index import FactIndex

Hashes = NDArray[np.uint64]
DEEPEST_LABEL = 6


class Group(NamedTuple):
    identity: int
    members: Ints
    common: frozenset[int]  # descriptors
    is_last_label: bool  # its members are the fields of one record, so they may measure different things
    has_base: bool  # the others qualify one member, as "offensive rebounds" does "rebounds"
    roll: bytes  # equal for groups of the same members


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
        self.groups_of = lru_cache(maxsize=1 << 14)(self._groups_of)

    @cached_property
    def _hashes(self) -> Hashes:
        index, (texts, numbers, owners) = self.index, self.index.label_texts
        levels = np.bincount(owners)[owners] - 1 - places_in_runs(owners)  # 0 for a fact's last label
        depth = min(DEEPEST_LABEL, levels.max(initial=-1) + 1)
        labels, is_kept = np.zeros((len(index.facts), depth), np.intp), levels < depth
        labels[owners[is_kept], levels[is_kept]] = (numbers * depth + levels + 1)[is_kept]
        descriptors = np.where(index.required[index.matrix], index.matrix + len(texts) * depth, 0)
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
        order = hashes.argsort()
        return hashes[order], owners[order]

    def _groups_of(self, fact: int) -> list[Group]:
        groups: dict[bytes, Group] = {}
        for column, identity in enumerate(self._hashes[fact].tolist()):
            if identity:
                group = self._groups.get(identity) or self._group(identity, column == 0)
                if len(group.members) > 1:
                    groups.setdefault(group.roll, group)
        return list(groups.values())

    def identities(self, fact: int) -> frozenset[int]:
        return frozenset(self._hashes[fact].tolist()) - {0}

    def _group(self, identity: int, is_last_label: bool) -> Group:
        hashes, owners = self._sorted
        key = np.uint64(identity)
        members = np.sort(owners[hashes.searchsorted(key) : hashes.searchsorted(key, "right")])
        first = self.index.matrix[members[0]]
        common = frozenset(first[self.index.have(members, first.tolist()).all(axis=1)].tolist()) - {0}
        has_base = bool((self._hashes[members, -1] == key).any())
        self._groups[identity] = Group(identity, members, common, is_last_label, has_base, members.tobytes())
        return self._groups[identity]
