"""Every claim is a small expression over facts. This file holds its forms and prints them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from tieout.language.units import NO_UNIT, Unit


@dataclass(frozen=True, slots=True)
class Ref:
    key: str


@dataclass(frozen=True, slots=True)
class Constant:
    value: Decimal | bool | str
    unit: Unit = NO_UNIT


@dataclass(frozen=True, slots=True)
class Binary:
    operator: str  # a key of PRECEDENCE
    left: Expression
    right: Expression


@dataclass(frozen=True, slots=True)
class Call:
    function: str  # sum, mean, min, max, count, abs, not
    arguments: tuple[Expression, ...]


Expression = Ref | Constant | Binary | Call
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
PRECEDENCE = {"or": 1, "and": 2, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
NOT_PRECEDENCE = 3
MOST_ARGUMENTS_SHOWN = 6


def keys_of(expression: Expression) -> Iterator[str]:
    match expression:
        case Ref(key):
            yield key
        case Binary(_, left, right):
            yield from keys_of(left)
            yield from keys_of(right)
        case Call(_, arguments):
            for argument in arguments:
                yield from keys_of(argument)


def with_leaves(expression: Expression, change: Callable[[Ref | Constant], Expression]) -> Expression:
    match expression:
        case Binary(operator, left, right):
            return Binary(operator, with_leaves(left, change), with_leaves(right, change))
        case Call(function, arguments):
            return Call(function, tuple(with_leaves(argument, change) for argument in arguments))
    return change(expression)


def with_keys(expression: Expression, change: Callable[[str], str]) -> Expression:
    return with_leaves(expression, lambda leaf: Ref(change(leaf.key)) if isinstance(leaf, Ref) else leaf)


def show(expression: Expression, name: Callable[[str], str] = str, context: int = 0) -> str:
    """The expression as a formula. `name` writes each key, so that it can put values in their place."""
    match expression:
        case Ref(key):
            return name(key)
        case Constant(bool(value)):
            return str(value).lower()
        case Constant(str(value)):
            return f"'{value}'" if '"' in value else f'"{value}"'
        case Constant(value, unit):
            text = f"{(Decimal(value) * 100).normalize():f}%" if unit.dimension == "fraction" else f"{value:f}"
            binding = PRECEDENCE["^"] if text[0] == "-" else context
        case Call("not", (argument,)):
            text, binding = f"not {show(argument, name, NOT_PRECEDENCE)}", NOT_PRECEDENCE
        case Call(function, arguments):
            shown = [show(argument, name) for argument in arguments[:MOST_ARGUMENTS_SHOWN]]
            return f"{function}({', '.join(shown)}{', …' if len(arguments) > len(shown) else ''})"
        case Binary(operator, left, right):
            binding = PRECEDENCE[operator]
            groups_left = operator != "^" and operator not in COMPARISONS
            text = f"{show(left, name, binding + (not groups_left))} {operator} {show(right, name, binding + 1)}"
    return f"({text})" if binding < context else text
