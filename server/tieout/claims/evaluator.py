"""The one evaluator: exact decimals, with units carried along."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from decimal import Decimal, DecimalException
from typing import Any, NamedTuple

from tieout.claims.expressions import COMPARISONS, Binary, Call, Constant, Expression, Ref
from tieout.facts.model import Fact
from tieout.language.units import FRACTION, NO_UNIT, Unit

Lookup = Callable[[str], Fact | None]
LARGEST_EXPONENT = 1000
LARGEST_VALUE = Decimal("1e200")
OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class EvaluationError(ValueError):
    """The message names the cause."""


class Quantity(NamedTuple):
    value: Decimal | bool | str
    unit: Unit = NO_UNIT
    decimals: int | None = None  # known only for a fact as the file writes it


def quantity_of(fact: Fact) -> Quantity:
    if fact.value is None:
        raise EvaluationError(f"{fact.key} has no value")
    if isinstance(fact.value, bool | str):
        return Quantity(fact.value)
    return Quantity(Decimal(repr(fact.value)), fact.unit, fact.decimals)


def evaluate(expression: Expression, lookup: Lookup) -> Quantity:
    match expression:
        case Constant(value, unit):
            return Quantity(value, unit)
        case Ref(key):
            fact = lookup(key)
            if fact is None:
                raise EvaluationError(f"the data has no {key}")
            return quantity_of(fact)
        case Call(function, arguments):
            return _call(function, [evaluate(argument, lookup) for argument in arguments])
        case Binary("and" | "or" as connective, left, right):
            truths = [_truth(evaluate(side, lookup)) for side in (left, right)]
            return Quantity(all(truths) if connective == "and" else any(truths))
        case Binary(symbol, left, right):
            if _converts_units(expression):
                return _as_written(expression, lookup)
            return _apply(symbol, evaluate(left, lookup), evaluate(right, lookup))


def _converts_units(expression: Expression) -> bool:
    """True for a product such as `cost * rate_pct / 100`, whose writer has seen to the units already."""
    if not isinstance(expression, Binary) or expression.operator not in "*/":
        return False
    return any(_is_conversion(side) or _converts_units(side) for side in (expression.left, expression.right))


def _is_conversion(factor: Expression) -> bool:
    if not isinstance(factor, Constant) or not isinstance(factor.value, Decimal) or factor.unit != NO_UNIT:
        return False
    _, digits, power = factor.value.normalize().as_tuple()
    return digits == (1,) and abs(int(power)) > 1


def _as_written(product: Expression, lookup: Lookup) -> Quantity:
    if isinstance(product, Binary) and product.operator in "*/":
        sides = (_as_written(side, lookup) for side in (product.left, product.right))
        return Quantity(_apply(product.operator, *sides).value)
    return Quantity(evaluate(product, lookup).value)


def _truth(quantity: Quantity) -> bool:
    if not isinstance(quantity.value, bool):
        raise EvaluationError(f"{quantity.value} is neither true nor false")
    return quantity.value


def _number(quantity: Quantity) -> Decimal:
    if not isinstance(quantity.value, Decimal):
        raise EvaluationError(f"{quantity.value} is not a number")
    return quantity.value


def _apply(symbol: str, left: Quantity, right: Quantity) -> Quantity:
    if symbol in ("==", "!=") and not isinstance(left.value, Decimal):
        return Quantity(OPERATIONS[symbol](str(left.value).casefold(), str(right.value).casefold()))
    first, second = _number(left), _number(right)
    if symbol == "^" and abs(second) > LARGEST_EXPONENT:
        raise EvaluationError(f"the exponent {second} is above the limit of {LARGEST_EXPONENT}")
    if symbol == "/" and not second:
        raise EvaluationError("division by zero")
    if symbol not in "*/^" and FRACTION in (left.unit, right.unit):  # 5% or a ratio, beside a value in per cent
        if right.unit.dimension == "percent":
            return _apply(symbol, Quantity(first * 100, right.unit), right)
        if left.unit.dimension == "percent":
            return _apply(symbol, left, Quantity(second * 100, left.unit))
    rescale, unit = left.unit.combine(symbol, right.unit)
    try:
        value = OPERATIONS[symbol](first, second * Decimal(f"{rescale:.12g}"))
    except DecimalException as error:
        raise EvaluationError(f"{first} {symbol} {second} has no value that can be held") from error
    if abs(value) > LARGEST_VALUE:
        raise EvaluationError(f"{first} {symbol} {second} is above the limit of {LARGEST_VALUE:e}")
    return Quantity(value, NO_UNIT if symbol in COMPARISONS else unit)


def _call(function: str, arguments: Sequence[Quantity]) -> Quantity:
    if not arguments:
        raise EvaluationError(f"{function} needs a value")
    if function == "not":
        return Quantity(not _truth(arguments[0]))
    if function == "count":
        return Quantity(Decimal(sum(argument.value is not False for argument in arguments)))
    unit = arguments[0].unit
    numbers = [_number(each) * Decimal(f"{unit.combine('+', each.unit)[0]:.12g}") for each in arguments]
    results = {"sum": sum(numbers, Decimal()), "min": min(numbers), "max": max(numbers), "abs": abs(numbers[0])}
    return Quantity(results["sum"] / len(numbers) if function == "mean" else results[function], unit)
