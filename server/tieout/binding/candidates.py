"""What a mention may mean: a fact, a derivation over two, a comparison, or nothing in the data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.binding.index import UNNAMED_COST, FactIndex
from tieout.binding.operands import COUNTING_UNIT, Operand
from tieout.binding.reading import Weights
from tieout.claims.expressions import Binary, Constant, Expression
from tieout.language.conversion import Conversion, conversion
from tieout.language.figures import Figure
from tieout.language.units import FRACTION, NO_UNIT, PROPORTIONS, Unit

NOTHING = ("absent", "beyond")  # the data does not hold it; the data may yield it in a way that we do not try
DERIVATIONS = ("remainder", "difference", "change", "ratio", "addition", "product")
OPERATIONS = (*NOTHING, "value", *DERIVATIONS, "comparison", "sign", "rank", "state")
SYMBOLS = {"difference": "-", "change": "/", "ratio": "/", "addition": "+", "product": "*"}
NO_OPERAND = -1
BEST_PAIRS = 40
WIDEST_MISS = 12  # a derivation that is further off than this factor is not what was meant
DIFFERENCE_COST = 0.15
SIBLING_BONUS = 0.4


class Candidate(NamedTuple):
    operation: str
    first: int = NO_OPERAND
    second: int = NO_OPERAND
    value: float = 0  # in the writer's unit; for a worded claim, 1 where it holds
    factor: float = 1  # from the data's number to the writer's
    route: Conversion = Conversion((1.0,))


@dataclass
class Field:
    """The operands of one mention, over the descriptors that any of them has or that the context names."""

    operands: Sequence[Operand]
    descriptors: list[int]
    membership: NDArray[np.float32]  # a last row of zeros stands for NO_OPERAND
    scores: NDArray[np.float32]
    weights: NDArray[np.float32]

    @classmethod
    def of(cls, operands: Sequence[Operand], salience: Weights, index: FactIndex) -> Field:
        descriptors = sorted(set(salience).union(*(operand.descriptors for operand in operands)))
        column = {descriptor: number for number, descriptor in enumerate(descriptors)}
        membership = np.zeros((len(operands) + 1, len(descriptors)), np.float32)
        rows = [row for row, operand in enumerate(operands) for _ in operand.descriptors]
        membership[rows, [column[each] for operand in operands for each in operand.descriptors]] = 1
        named = np.array([salience.get(descriptor, 0) for descriptor in descriptors])
        weights = (named - UNNAMED_COST * index.required[descriptors]).astype(np.float32)
        return cls(operands, descriptors, membership, membership @ weights, weights)


def unit_of_operand(operand: Operand, index: FactIndex) -> Unit:
    return NO_UNIT if operand.unit_id == COUNTING_UNIT else index.units[operand.unit_id]


def likely_pairs(field: Field, index: FactIndex) -> list[tuple[int, int]]:
    """Pairs that are well named together and differ little; the better named comes first in each."""
    membership, scores = field.membership[:-1], field.scores[:-1]
    required = membership * index.required[field.descriptors]
    sizes = required.sum(axis=1)
    own = sizes[:, None] - required @ required.T
    together = scores[:, None] + scores - (membership * field.weights) @ membership.T
    merit = (together + np.maximum(scores[:, None], scores)) / 2 - DIFFERENCE_COST * (own + own.T)
    merit += SIBLING_BONUS * (np.maximum(own, own.T) <= 1)
    costs = np.array([{"fact": 0, "sum": 0.4, "mean": 0.8}.get(operand.kind, 9) for operand in field.operands])
    merit -= costs[:, None] + costs
    merit[np.tril_indices(len(scores))] = -np.inf
    best = np.argsort(-merit, axis=None, kind="stable")[: min(BEST_PAIRS, len(scores) * (len(scores) - 1) // 2)]
    pairs = zip(*(side.tolist() for side in np.divmod(best, len(scores))), strict=True)
    return [(a, b) if scores[a] >= scores[b] else (b, a) for a, b in pairs]


def are_comparable(first: Unit, second: Unit) -> bool:
    return first.dimension == second.dimension or not (first.firm and second.firm)


@lru_cache(maxsize=1 << 14)
def _derivations(first: Unit, second: Unit, written: Unit, scale: float) -> list[tuple[str, float, Conversion]]:
    """The derivations that can give the written unit: each with its rescaling of the second operand."""
    names = ["ratio"] if written.dimension != "points" else []
    if are_comparable(first, second):
        names += ["difference", "addition"] if written.dimension != "multiple" else []
        names += ["change"] if written.dimension in ("percent", "points") or written == NO_UNIT else []
    if written.dimension not in (*PROPORTIONS, "multiple"):
        names.append("product")
    found = []
    for name in names:
        rescale, unit = first.combine(SYMBOLS[name], second)
        route = conversion(FRACTION if name == "change" else unit, written, scale)
        if route.clash != "dimension" or name == "difference" and written.dimension not in PROPORTIONS:
            found.append((name, rescale, route))
    return found


def _derive(name: str, first: float, second: float) -> float:
    if name in ("ratio", "change"):
        return first / second - (name == "change") if second else 0
    return first - second if name == "difference" else first + second if name == "addition" else first * second


def figure_candidates(figure: Figure, field: Field, index: FactIndex, scale: float) -> Iterator[Candidate]:
    units = [unit_of_operand(operand, index) for operand in field.operands]
    written = abs(figure.value)

    def candidate(name: str, first: int, second: int, value: float, route: Conversion) -> Candidate:
        factor = route.factor_for(value, written)
        return Candidate(name, first, second, value * factor, factor, route)

    for number, (operand, unit) in enumerate(zip(field.operands, units, strict=True)):
        if operand.kind != "count" or (figure.unit == NO_UNIT and not figure.decimals):
            route = conversion(unit, figure.unit, scale)
            yield candidate("value", number, NO_OPERAND, operand.value, route)
            if number < 6 and figure.unit.dimension == "percent" and 0 < operand.value < _whole(unit):
                yield candidate("remainder", number, NO_OPERAND, _whole(unit) - operand.value, route)
    for pair in likely_pairs(field, index):
        for first, second in (pair, pair[::-1]):
            for name, rescale, route in _derivations(units[first], units[second], figure.unit, scale):
                is_ordered = name in ("ratio", "change") or (name == "difference" and figure.signed)
                if first == pair[0] or is_ordered:
                    value = _derive(name, field.operands[first].value, field.operands[second].value * rescale)
                    found = candidate(name, first, second, value, route)
                    if _is_in_reach(abs(found.value), figure, name):
                        yield found


def _is_in_reach(value: float, figure: Figure, name: str) -> bool:
    written = abs(figure.value)
    slips = (1, 1e3, 1e-3) if name == "difference" and figure.unit.scale != 1 else (1,)
    return any(written / WIDEST_MISS <= value * slip <= written * WIDEST_MISS for slip in slips)


def _whole(unit: Unit) -> int:
    return 100 if unit.dimension == "percent" else 1


def figure_expression(candidate: Candidate, field: Field, index: FactIndex) -> Expression:
    operand = field.operands[candidate.first]
    first = operand.expression(index)
    if candidate.operation == "value":
        return first
    if candidate.operation == "remainder":
        return Binary("-", Constant(Decimal(_whole(unit_of_operand(operand, index)))), first)
    derived = Binary(SYMBOLS[candidate.operation], first, field.operands[candidate.second].expression(index))
    return Binary("-", derived, Constant(Decimal(1))) if candidate.operation == "change" else derived
