"""What a mention may mean: a fact, a derivation over two, a comparison, or nothing in the data."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.binding.arrays import Floats, Ints, best_first, finite
from tieout.binding.index import UNNAMED_COST, FactIndex
from tieout.binding.operands import COUNTING_UNIT, Operand
from tieout.binding.reading import Weights
from tieout.claims.agreement import accepted_range
from tieout.claims.expressions import Binary, Constant, Expression
from tieout.language.conversion import Conversion, conversion
from tieout.language.figures import Figure
from tieout.language.units import FRACTION, NO_UNIT, PROPORTIONS, Unit

NOTHING = ("absent", "beyond")  # the data does not hold it; the data may yield it in a way that we do not try
DERIVATIONS = ("remainder", "difference", "change", "ratio", "addition", "product")
OPERATIONS = (*NOTHING, "value", *DERIVATIONS, "comparison", "sign", "rank", "state")
SYMBOLS = {"difference": "-", "change": "/", "ratio": "/", "addition": "+", "product": "*"}
ORDERED = ("ratio", "change")  # the derivations that are tried both ways round
NO_OPERAND = -1
BEST_PAIRS = 40
WIDEST_MISS = 12  # a derivation that is further off than this factor is not what was meant
MOST_PARTNERS = 12
TELLING_REACH = 2.0
SIBLING_BONUS = 0.5
ANCHOR_BONUS = 0.6
UNIT_BONUS = 0.25
KIND_MERIT = {"fact": 0, "sum": -0.4, "mean": -0.9, "count": -9, "rivals": -9}
YARDSTICKS = frozenset({"earlier", "current", "target", "limit", "total", "high", "low"})


class Candidate(NamedTuple):
    operation: str
    first: int = NO_OPERAND
    second: int = NO_OPERAND
    value: float = 0  # in the writer's unit; for a worded claim, 1 where it holds
    factor: float = 1  # from the data's number to the writer's; for a comparison, how far apart its sides are
    route: Conversion = Conversion((1.0,))


@dataclass
class Field:
    """The operands of one mention, over the descriptors that any of them has or that the context names."""

    operands: Sequence[Operand]
    descriptors: list[int]
    membership: NDArray[np.float32]  # a last row of zeros stands for NO_OPERAND
    scores: NDArray[np.float32]
    weights: NDArray[np.float32]
    anchored: Weights  # the facts that the sentence's other figures are about
    values: Floats
    unit_ids: Ints

    @classmethod
    def of(cls, operands: Sequence[Operand], salience: Weights, anchored: Weights, index: FactIndex) -> Field:
        descriptors = sorted(set(salience).union(*(operand.descriptors for operand in operands)))
        membership = _incidence([*(operand.descriptors for operand in operands), ()], descriptors)
        named = np.array([salience.get(descriptor, 0) for descriptor in descriptors])
        weights = (named - UNNAMED_COST * index.required[descriptors]).astype(np.float32)
        values, unit_ids = np.array([each.value for each in operands]), np.array([each.unit_id for each in operands])
        return cls(operands, descriptors, membership, membership @ weights, weights, anchored, values, unit_ids)


def _incidence(bags: Sequence[Collection[int]], items: Collection[int]) -> NDArray[np.float32]:
    """A row for each bag and a column for each item, with 1 where the bag holds it."""
    column, width = {item: number for number, item in enumerate(items)}, len(items)
    matrix = np.zeros((len(bags), width), np.float32)
    matrix.put([row * width + column[item] for row, bag in enumerate(bags) for item in bag], 1)
    return matrix


def unit_of_operand(operand: Operand, index: FactIndex) -> Unit:
    return NO_UNIT if operand.unit_id == COUNTING_UNIT else index.units[operand.unit_id]


def pair_merits(field: Field, index: FactIndex) -> NDArray[np.float32]:
    """High for two operands that are well named together and differ little. Each pair is scored once."""
    operands, membership, scores = field.operands, field.membership[:-1], field.scores[:-1]
    # Prose seldom names the period or the target that it compares with.
    costs = [
        0.1 if each.period or each.roles & YARDSTICKS else 0.3 * (not each.is_optional)
        for each in map(index.descriptors.__getitem__, field.descriptors)
    ]
    named = field.weights + UNNAMED_COST * index.required[field.descriptors]
    gains = (0.55 * named - costs * (named < 0.5) - 0.12 * index.required[field.descriptors]).astype(np.float32)
    own = (membership @ gains) - (membership * gains) @ membership.T
    groups, units = [operand.groups for operand in operands], field.unit_ids
    belongs = _incidence(groups, frozenset[int]().union(*groups))
    extras = np.array(
        [
            KIND_MERIT[operand.kind] + ANCHOR_BONUS * field.anchored.get(operand.facts[0], 0) * (operand.kind == "fact")
            for operand in operands
        ]
    )
    merit = scores[:, None] + own + extras[:, None] + extras
    merit = (
        np.maximum(merit, merit.T) + SIBLING_BONUS * (belongs @ belongs.T > 0) + UNIT_BONUS * (units[:, None] == units)
    )
    merits: NDArray[np.float32] = np.where(np.tri(len(operands), dtype=bool), -np.inf, merit)
    return merits


def best_pairs(merits: NDArray[np.float32], field: Field, count: int) -> list[tuple[int, int]]:
    """The better named comes first in each pair. No one operand may fill the list."""
    uses, pairs, scores = [0] * len(merits), [], field.scores.tolist()
    best = best_first(merits.ravel(), min(4 * count, int(np.count_nonzero(np.isfinite(merits)))))
    for pair in map(divmod, best.tolist(), repeat(len(merits))):
        first, second = pair if scores[pair[0]] >= scores[pair[1]] else pair[::-1]
        uses[first] += 1
        if uses[first] <= MOST_PARTNERS:
            pairs.append((first, second))
        if len(pairs) == count:
            break
    return pairs


def _telling_pairs(merits: NDArray[np.float32], field: Field, figure: Figure) -> list[tuple[int, int]]:
    """Fairly likely pairs whose arithmetic gives the written digits, lest a right figure be taken for a wrong one."""
    if figure.significant_digits < 2:
        return []
    is_telling = merits > merits.max() - TELLING_REACH
    left, right = np.where(field.values == 0, np.nan, field.values)[np.array(is_telling.nonzero())]
    ratio, inverse = left / right, right / left
    derived = finite(np.array([left - right, left + right, ratio, ratio - 1, inverse, inverse - 1]))
    is_telling[is_telling.copy()] = has_digits_of(figure, derived).any(axis=0)
    return best_pairs(np.where(is_telling, merits, -np.inf), field, 3)


def has_digits_of(figure: Figure, values: Floats) -> NDArray[np.bool_]:
    """Whether the values round to the figure under some power of ten."""
    low, high = accepted_range(figure)
    if not figure.value or figure.hedge in ("over", "under"):
        return np.zeros(values.shape, bool)
    sizes = np.abs(values) + 1e-12
    shifted = sizes / 10 ** np.round(np.log10(sizes / abs(figure.value)))
    return (low <= shifted) & (shifted <= high)


def are_comparable(first: Unit, second: Unit) -> bool:
    return first.dimension == second.dimension or not (first.firm and second.firm)


@lru_cache(maxsize=1 << 14)
def _derivations(
    first: Unit, second: Unit, written: Unit, scale: float, is_reversed: bool
) -> list[tuple[str, float, Conversion]]:
    """The derivations that can give the written unit: each with its rescaling of the second operand."""
    names = ["ratio"] if written.dimension != "points" else []
    if are_comparable(first, second):
        names += ["difference", "addition"] if written.dimension != "multiple" else []
        names += ["change"] if written.dimension in ("percent", "points") or written == NO_UNIT else []
    if written.dimension not in (*PROPORTIONS, "multiple"):
        names.append("product")
    found = []
    for name in [name for name in names if name in ORDERED or not is_reversed]:
        rescale, unit = first.combine(SYMBOLS[name], second)
        route = conversion(FRACTION if name == "change" else unit, written, scale)
        if route.clash != "dimension" or (name == "difference" and written.dimension not in PROPORTIONS):
            found.append((name, rescale, route))
    return found


def _derive(name: str, first: float, second: float) -> float:
    if name in ORDERED:
        return first / second - (name == "change") if second else 0
    return abs(first - second) if name == "difference" else first + second if name == "addition" else first * second


def figure_candidates(figure: Figure, field: Field, index: FactIndex, scale: float) -> Iterator[Candidate]:
    units = [unit_of_operand(operand, index) for operand in field.operands]

    def candidate(name: str, number: int, value: float, route: Conversion) -> Candidate:
        factor = route.factor_for(value, figure.value)
        return Candidate(name, number, NO_OPERAND, value * factor, factor, route)

    for number, (operand, unit) in enumerate(zip(field.operands, units, strict=True)):
        if operand.kind != "count" or (figure.unit == NO_UNIT and not figure.decimals):
            route = conversion(unit, figure.unit, scale)
            yield candidate("value", number, operand.value, route)
            if number < 6 and figure.unit.dimension == "percent" and 0 < operand.value < _whole(unit):
                yield candidate("remainder", number, _whole(unit) - operand.value, route)
    merits = pair_merits(field, index)
    pairs = dict.fromkeys(best_pairs(merits, field, BEST_PAIRS) + _telling_pairs(merits, field, figure))
    yield from _derived(figure, pairs, field.values.tolist(), units, scale)


def _derived(
    figure: Figure, pairs: Iterable[tuple[int, int]], values: Sequence[float], units: Sequence[Unit], scale: float
) -> Iterator[Candidate]:
    """Those that come within reach of the figure; a difference may also be off by a scale word."""
    written = abs(figure.value)
    low, high, is_scaled = written / WIDEST_MISS, written * WIDEST_MISS, figure.unit.scale != 1
    for pair in pairs:
        for first, second, is_reversed in ((*pair, False), (*pair[::-1], True)):
            for name, rescale, route in _derivations(units[first], units[second], figure.unit, scale, is_reversed):
                value = _derive(name, values[first], values[second] * rescale)
                factor = route.factor_for(value, written)
                size, may_slip = abs(value * factor), is_scaled and name == "difference"
                if low <= size <= high or (may_slip and (low <= size * 1e3 <= high or low <= size * 1e-3 <= high)):
                    yield Candidate(name, first, second, value * factor, factor, route)


def _whole(unit: Unit) -> int:
    return 100 if unit.dimension == "percent" else 1


def figure_expression(candidate: Candidate, figure: Figure, field: Field, index: FactIndex) -> Expression:
    operand = field.operands[candidate.first]
    first = operand.expression(index)
    if candidate.operation == "value":
        return first
    if candidate.operation == "remainder":
        return Binary("-", Constant(Decimal(_whole(unit_of_operand(operand, index)))), first)
    other = field.operands[candidate.second]
    sides = [first, other.expression(index)]
    if candidate.operation == "difference" and (operand.value < other.value) != (figure.value < 0):
        sides.reverse()
    derived = Binary(SYMBOLS[candidate.operation], *sides)
    return Binary("-", derived, Constant(Decimal(1))) if candidate.operation == "change" else derived
