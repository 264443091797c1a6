"""What a mention may mean: a fact, a derivation over two, a comparison, or nothing in the data."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.binding.index import UNNAMED_COST, FactIndex, Floats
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
    anchored: Weights  # the facts that the sentence's other figures are about

    @classmethod
    def of(cls, operands: Sequence[Operand], salience: Weights, anchored: Weights, index: FactIndex) -> Field:
        descriptors = sorted(set(salience).union(*(operand.descriptors for operand in operands)))
        column = {descriptor: number for number, descriptor in enumerate(descriptors)}
        membership = np.zeros((len(operands) + 1, len(descriptors)), np.float32)
        rows = [row for row, operand in enumerate(operands) for _ in operand.descriptors]
        membership[rows, [column[each] for operand in operands for each in operand.descriptors]] = 1
        named = np.array([salience.get(descriptor, 0) for descriptor in descriptors])
        weights = (named - UNNAMED_COST * index.required[descriptors]).astype(np.float32)
        return cls(operands, descriptors, membership, membership @ weights, weights, anchored)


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
    columns = {
        identity: number for number, identity in enumerate({each for operand in operands for each in operand.groups})
    }
    belongs = np.zeros((len(operands), len(columns)), np.float32)
    for row, operand in enumerate(operands):
        belongs[row, [columns[identity] for identity in operand.groups]] = 1
    units = np.array([operand.unit_id for operand in operands])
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
    uses, pairs = Counter[int](), []
    best = np.argsort(-merits, axis=None, kind="stable")[: min(4 * count, int(np.isfinite(merits).sum()))]
    for pair in zip(*(side.tolist() for side in np.divmod(best, len(merits))), strict=True):
        first, second = pair if field.scores[pair[0]] >= field.scores[pair[1]] else pair[::-1]
        uses[first] += 1
        if uses[first] <= MOST_PARTNERS:
            pairs.append((first, second))
    return pairs[:count]


def _telling_pairs(merits: NDArray[np.float32], field: Field, figure: Figure) -> list[tuple[int, int]]:
    """Fairly likely pairs whose arithmetic gives the written digits, lest a right figure be taken for a wrong one."""
    if figure.significant_digits < 2:
        return []
    values = np.array([operand.value or np.nan for operand in field.operands])
    ratios = values[:, None] / values
    derived = np.nan_to_num(np.stack([values[:, None] - values, values[:, None] + values, ratios, ratios - 1]))
    fits = has_digits_of(figure, derived).any(axis=0)
    return best_pairs(np.where((fits | fits.T) & (merits > merits.max() - TELLING_REACH), merits, -np.inf), field, 3)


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
        if route.clash != "dimension" or (name == "difference" and written.dimension not in PROPORTIONS):
            found.append((name, rescale, route))
    return found


def _derive(name: str, first: float, second: float) -> float:
    if name in ("ratio", "change"):
        return first / second - (name == "change") if second else 0
    return abs(first - second) if name == "difference" else first + second if name == "addition" else first * second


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
    merits = pair_merits(field, index)
    for pair in dict.fromkeys(best_pairs(merits, field, BEST_PAIRS) + _telling_pairs(merits, field, figure)):
        for first, second in (pair, pair[::-1]):
            for name, rescale, route in _derivations(units[first], units[second], figure.unit, scale):
                if first == pair[0] or name in ("ratio", "change"):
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
