"""Looking facts up by value. This finds anchors and suspects; it never decides which fact is meant."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.binding.arrays import Floats, Ints
from tieout.binding.index import FactIndex
from tieout.claims.agreement import accepted_range
from tieout.language.conversion import conversion
from tieout.language.figures import Figure
from tieout.language.units import Unit

IMPLIED_SCALES = (1e3, 1e6)
LONGEST_ARRAY = 50
MOST_MATCHES = 200
BOUND_REACH = 1.25  # how far past "more than 100" a value is still what the writer had in mind


class Matches(NamedTuple):
    facts: Ints
    factors: Floats  # from each fact's number to the writer's


class ValueIndex:
    def __init__(self, index: FactIndex) -> None:
        self.index = index
        # Among a long array of unnamed values, any figure would find a match.
        lengths = Counter(fact.labels for fact in index.facts if fact.positional)
        is_named = (
            [not fact.positional or lengths[fact.labels] <= LONGEST_ARRAY for fact in index.facts] if lengths else True
        )
        numbers = np.flatnonzero(index.is_number & is_named)
        self._order = numbers[np.argsort(np.abs(index.values[numbers]))]
        self._sizes = np.abs(index.values[self._order])
        self._routes = lru_cache(maxsize=1024)(self._routes_to)

    def _routes_to(self, written: Unit) -> dict[float, NDArray[np.bool_]]:
        """For each factor, the units of the data that it may apply to."""
        routes: dict[float, NDArray[np.bool_]] = {}
        for number, unit in enumerate(self.index.units):
            for scale in (0, *IMPLIED_SCALES) if written.scale != 1 else (0,):
                route = conversion(unit, written, scale)
                for factor in {*route.factors, *route.if_fraction} if route.clash != "dimension" else ():
                    routes.setdefault(factor, np.zeros(len(self.index.units), bool))[number] = True
        return routes

    def matching(self, figure: Figure) -> Matches:
        low, high = accepted_range(figure)
        if figure.hedge in ("over", "under"):
            low, high = max(low, abs(figure.value) / BOUND_REACH), min(high, abs(figure.value) * BOUND_REACH)
        facts: list[int] = []
        factors: list[float] = []
        for factor, units in self._routes(figure.unit).items():
            start, end = self._sizes.searchsorted((low / factor, high / factor * (1 + 1e-12) + 1e-300)).tolist()
            if start < end:
                found = self._order[start : min(end, start + MOST_MATCHES)]
                facts += found[units[self.index.unit_ids[found]]].tolist()
                factors += [factor] * (len(facts) - len(factors))
        return Matches(np.array(facts, np.intp), np.array(factors))
