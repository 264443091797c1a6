"""Linked files of the same shape, and the names that tell files apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from tieout.facts.datafile import DataFile


def same_shapes(files: Sequence[DataFile]) -> list[list[DataFile]]:
    """Files are alike if they share most of their keys, or have the same columns over other rows."""
    if len(files) < 2:
        return [list(files)]
    groups: list[tuple[set[str], list[DataFile]]] = []
    for file in files:
        leaves = {fact.labels[-1] for fact in file.facts if fact.labels}
        for known, group in groups:
            if leaves == known or _share_most_keys(file, group[0]):
                group.append(file)
                break
        else:
            groups.append((leaves, [file]))
    return [group for _, group in groups]


def _share_most_keys(one: DataFile, other: DataFile) -> bool:
    shared = len(one.by_key.keys() & other.by_key.keys())
    return 2 * shared > len(one.by_key) + len(other.by_key) - shared


def short_paths(names: Sequence[str]) -> dict[str, str]:
    """For each path, its shortest ending that no other has."""
    endings = {name: _endings(name) for name in names}
    counts = Counter(ending for options in endings.values() for ending in options)
    return {name: next((end for end in options if counts[end] == 1), name) for name, options in endings.items()}


def _endings(name: str) -> list[str]:
    parts = PurePath(name).parts
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]


def distinct_names(names: Sequence[str]) -> dict[str, str]:
    """The stem of each file, with the folders that differ: `run1/metrics.json` beside `run2/metrics.json` is run1."""
    parts = {name: PurePath(name).with_suffix("").parts for name in names}
    common = set.intersection(*map(set, parts.values()))
    return {name: " ".join(part for part in own if part not in common) or own[-1] for name, own in parts.items()}
