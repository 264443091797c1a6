"""Quicker forms of a few of NumPy's functions, for the small arrays that each mention needs dozens of."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
T = TypeVar("T", bound=Hashable)
SORTED_WHOLE = 200  # up to this length, picking the best first is no quicker


def distinct(numbers: Ints) -> Ints:
    """In rising order. `np.unique` takes several times as long, and imports `numpy.ma`."""
    ordered = np.sort(numbers, axis=None)
    is_new = np.ones(len(ordered), bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_new]


def numbered(items: Sequence[T]) -> tuple[list[T], Ints]:
    """The distinct items in the order in which they first occur, and the number of each item among those."""
    numbers = {item: number for number, item in enumerate(dict.fromkeys(items))}
    return list(numbers), np.fromiter(map(numbers.__getitem__, items), np.intp, len(items))


def best_first(scores: NDArray[np.floating[Any]], count: int) -> Ints:
    """The positions of the highest scores; of equal ones, the earlier."""
    if not 0 < count < len(scores) > SORTED_WHOLE:
        return (-scores).argsort(kind="stable")[:count]
    contenders: Ints = (scores >= np.partition(scores, -count)[-count]).nonzero()[0]
    return contenders.take((-scores[contenders]).argsort(kind="stable")[:count])


def places_in_runs(ordered: Ints) -> Ints:
    """For each of some sorted numbers, how many equal ones come before it."""
    lengths = np.bincount(ordered)
    places: Ints = np.arange(len(ordered)) - (lengths.cumsum() - lengths).take(ordered)
    return places


def finite(values: Floats) -> Floats:
    return values if np.isfinite(values).all() else np.nan_to_num(values)
