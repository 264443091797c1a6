"""Formulas as people type them, to expressions. Nothing in them is ever executed."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator
from decimal import Decimal
from functools import reduce
from typing import NamedTuple

from tieout.claims.expressions import COMPARISONS, NOT_PRECEDENCE, PRECEDENCE, Binary, Call, Constant, Expression, Ref
from tieout.facts import keys
from tieout.language.units import FRACTION

LONGEST_FORMULA = 10_000
DEEPEST = 100  # brackets within brackets, or operations on the results of operations
LARGEST_POWER_OF_TEN = 100
FUNCTIONS = ("sum", "mean", "min", "max", "count", "abs")
SPELLINGS = {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "**": "^", "≤": "<=", "≥": ">=", "≠": "!=", "=": "=="}
SIGN_PRECEDENCE = 7

_STARRED_PART = r"(?:\*|\w++|\[(?:[^\]]|\]\])*+\])"
_TOKEN = re.compile(
    rf"""(?P<space>\s++)
    |(?P<pattern>(?:(?:\w++|\[[^\]]*+\])\.){{0,20}}+\*(?:\.{_STARRED_PART})*+(?=\s*+[,)]))
    |(?P<key>{keys.KEY_PATTERN.replace("#", "[#]")})
    |(?P<number>(?:\d[\d_]*+(?:\.\d++)?|\.\d++)(?:[eE][-+]?\d++)?(?:\s?%)?)
    |(?P<text>"[^"]*+"|'[^']*+')
    |(?P<mark>\*\*|[<>=!]=|.)""",
    re.VERBOSE | re.DOTALL,
)


class FormulaError(ValueError):
    """`offset` is where in the formula the fault lies, counted from 0."""

    def __init__(self, cause: str, offset: int = 0) -> None:
        super().__init__(cause)
        self.offset = offset


class Token(NamedTuple):
    text: str
    offset: int
    operands: tuple[Expression, ...] = ()  # none for a mark or keyword; several for a key with a star


def parse_formula(text: str, known_keys: Collection[str] = ()) -> Expression:
    """`known_keys` are those that a star may stand for, as in `sum(*.revenue)`. Raises only FormulaError."""
    if len(text) > LONGEST_FORMULA:
        raise FormulaError(f"the formula has {len(text):,} characters; the limit is {LONGEST_FORMULA:,}")
    return parse_tokens(_tokens(text, known_keys), len(text))


def parse_tokens(tokens: Iterable[Token], length: int) -> Expression:
    parser = _Parser([*tokens, Token("", length)])
    expression = parser.expression(0, 0)
    parser.expect("", "an operator")
    if _height(expression) > DEEPEST:
        raise FormulaError(f"the formula chains more than {DEEPEST} operations, which is the limit; use sum(…)")
    return expression


def _tokens(text: str, known_keys: Collection[str]) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        word, offset = found[0], found.start()
        match found.lastgroup:
            case "key" if word.lower() in ("and", "or", "not"):
                yield Token(word.lower(), offset)
            case "key" if word.lower() in ("true", "false"):
                yield Token(word, offset, (Constant(word.lower() == "true"),))
            case "key":
                yield Token(word, offset, (Ref(word),))
            case "pattern":
                yield Token(word, offset, _matching(word, known_keys, offset))
            case "number":
                yield Token(word, offset, (_number(word, offset),))
            case "text":
                yield Token(word, offset, (Constant(word[1:-1]),))
            case "mark":
                yield Token(SPELLINGS.get(word, word), offset)


def _number(text: str, offset: int) -> Constant:
    digits = text.rstrip("%").strip().replace("_", "")
    power = digits.lower().partition("e")[2].lstrip("+-0")
    if len(power) > 3 or abs(Decimal(digits).adjusted()) > LARGEST_POWER_OF_TEN:
        raise FormulaError(f"a number is beyond the limit of 1e±{LARGEST_POWER_OF_TEN}", offset)
    return Constant(Decimal(digits) / 100, FRACTION) if text[-1] == "%" else Constant(Decimal(digits))


def _matching(pattern: str, known_keys: Collection[str], offset: int) -> tuple[Expression, ...]:
    wanted = keys.split(pattern)[1]
    named = [part for part in wanted if part != "*"]
    telling = max((part for part in named if part.isalnum()), key=len, default="")
    found = tuple(
        Ref(key)
        for key in known_keys
        if telling in key
        and len(parts := keys.split(key)[1]) == len(wanted)
        and all(want in ("*", part) for want, part in zip(wanted, parts, strict=True))
    )
    if not found:
        raise FormulaError(f"no key matches {pattern}", offset)
    return found


def _height(expression: Expression) -> int:
    height, level = 0, [expression]
    while level:
        height += 1
        level = [
            child
            for node in level
            if isinstance(node, Binary | Call)
            for child in (node.arguments if isinstance(node, Call) else (node.left, node.right))
        ]
    return height


class _Parser:
    """Precedence climbing. The last token is the end of the formula."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.position = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.position]

    def accept(self, mark: str) -> bool:
        found = self.next.text == mark and not self.next.operands
        self.position += found
        return found

    def expect(self, mark: str, wanted: str) -> None:
        if not self.accept(mark):
            raise self.unexpected(wanted)

    def unexpected(self, wanted: str) -> FormulaError:
        text, offset, _ = self.next
        if not text:
            return FormulaError(f"the formula ends where {wanted} should follow", offset)
        hint = "; write numbers as 11500.5, with no commas" if text == "," else ""
        return FormulaError(f"expected {wanted} at character {offset + 1}, but found {text[:40]!r}{hint}", offset)

    def expression(self, weakest: int, depth: int) -> Expression:
        if depth > DEEPEST:
            raise FormulaError(f"the formula is nested more than {DEEPEST} deep, which is the limit", self.next.offset)
        left = self.operand(depth)
        while PRECEDENCE.get(symbol := self.next.text, -1) >= weakest and not self.next.operands:
            if symbol in COMPARISONS:
                left = self.comparisons(left, depth)
            else:
                self.position += 1
                left = Binary(symbol, left, self.expression(PRECEDENCE[symbol] + (symbol != "^"), depth + 1))
        return left

    def comparisons(self, left: Expression, depth: int) -> Expression:
        """`a <= x < b` is `a <= x and x < b`."""
        links: list[Expression] = []
        while (symbol := self.next.text) in COMPARISONS:
            if links and _height(left) > 4:  # it is held twice, so nesting would double the work at each level
                raise FormulaError("join these comparisons with `and`", self.next.offset)
            self.position += 1
            right = self.expression(PRECEDENCE[symbol] + 1, depth + 1)
            links.append(Binary(symbol, left, right))
            left = right
        return reduce(lambda first, second: Binary("and", first, second), links)

    def operand(self, depth: int) -> Expression:
        if self.accept("not"):
            return Call("not", (self.expression(NOT_PRECEDENCE, depth + 1),))
        if self.accept("+"):
            return self.expression(SIGN_PRECEDENCE, depth + 1)
        if self.accept("-"):
            inner = self.expression(SIGN_PRECEDENCE, depth + 1)
            if isinstance(inner, Constant) and isinstance(inner.value, Decimal):
                return Constant(-inner.value, inner.unit)
            return Binary("-", Constant(Decimal(0)), inner)
        if self.accept("("):
            inner = self.expression(0, depth + 1)
            self.expect(")", "a closing bracket")
            return inner
        token = self.next
        if not token.operands:
            raise self.unexpected("a key or a number")
        if len(token.operands) > 1:
            raise FormulaError(f"{token.text} names several facts; put it inside sum, mean, min or max", token.offset)
        self.position += 1
        return self.call(token, depth) if isinstance(token.operands[0], Ref) and self.accept("(") else token.operands[0]

    def call(self, name: Token, depth: int) -> Expression:
        function = name.text.lower()
        if function not in FUNCTIONS:
            raise FormulaError(f"{name.text} is no function; there are {', '.join(FUNCTIONS)}", name.offset)
        arguments: list[Expression] = []
        while not arguments or self.accept(","):
            if len(self.next.operands) > 1:
                arguments += self.next.operands
                self.position += 1
            else:
                arguments.append(self.expression(0, depth + 1))
        self.expect(")", "a comma or a closing bracket")
        if function == "abs" and len(arguments) > 1:
            raise FormulaError("abs takes one value", name.offset)
        return Call(function, tuple(arguments))
