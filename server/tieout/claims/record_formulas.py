"""The formulas of calculation records, which are written for people: "11,500 teachers × 5,000 CZK/month"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from tieout.claims.expressions import Constant, Expression, Ref, keys_of, with_keys
from tieout.claims.formulas import (
    FUNCTIONS,
    LONGEST_FORMULA,
    SPELLINGS,
    FormulaError,
    Token,
    parse_formula,
    parse_tokens,
)
from tieout.language.lexicon import languages, lexicon
from tieout.language.numerals import read_numeral
from tieout.language.phrases import fold
from tieout.language.tokens import NUMBER
from tieout.language.units import FRACTION

KeyOf = Callable[[str], str | None]  # the fact that a name in the formula stands for

NUMERAL = re.compile(rf"(?<![\w.])(?:{NUMBER})")
_OPERATOR = re.compile(
    r"(\*\*|[*×·÷^+()]|,(?=\s)|(?<=\s)[x/](?=\s)|(?<=\d)x(?=\d)|(?<=%)\s(?:of|von|ze?)\s"
    r"|(?<=[\d)])/|/(?=\s?[\d(])|(?<![^\W\d])[-−–]|[-−–](?=\s))"
)
# "(monthly)" or "teachers (11,500)", as opposed to a bracket that groups or follows a function.
_ASIDE = re.compile(rf"(?<=[\w%]){''.join(f'(?<!{name})' for name in FUNCTIONS)}(?<!\sx)\s?\(([^()*×·÷^+/]*)\)")
_YEARS = re.compile(r"\b(?:19|20)\d\d[-–/](?:19|20)?\d\d\b(?=\s*(?:[^\W\dx]|\)|$))")
_SUFFIX = re.compile(r"\s?(%|[^\W\d_]+)")


class Reading(NamedTuple):
    expression: Expression
    decimal_mark: str


def read_record_formula(text: str, key_of: KeyOf) -> list[Reading]:
    """Every way to read it, since 1,500 may be either of two numbers; none where it is only a description."""
    sides = [side for side in re.split("[=≈]", _YEARS.sub("", text)) if _OPERATOR.search(side) or "/" in side]
    readings = []
    for side in sides[:2] if len(text) <= LONGEST_FORMULA else ():
        with suppress(FormulaError):
            expression = parse_formula(side)
            if all(map(key_of, keys_of(expression))):
                readings.append(Reading(with_keys(expression, lambda name: key_of(name) or name), "."))
        for mark in ".,":
            with suppress(FormulaError):
                readings.append(Reading(parse_tokens(_tokens(side, mark, key_of), len(side)), mark))
    return [reading for reading in dict.fromkeys(readings) if not isinstance(reading.expression, Constant | Ref)]


def _tokens(text: str, decimal_mark: str, key_of: KeyOf) -> Iterator[Token]:
    for position, piece in enumerate(_OPERATOR.split(_ASIDE.sub(r" \1 ", text))):
        piece = piece.strip()
        if position % 2:
            yield Token("*" if piece.isalpha() else SPELLINGS.get(piece, piece), 0)
        elif piece:
            yield Token(piece, 0, (_operand(piece, decimal_mark, key_of),))


def _operand(words: str, decimal_mark: str, key_of: KeyOf) -> Expression:
    """One number with any words around it, or the name of an input."""
    if words.lower() in FUNCTIONS:
        return Ref(words)
    if not NUMERAL.fullmatch(words) and (key := key_of(words)):
        return Ref(key)
    found = list(NUMERAL.finditer(words))
    numeral = read_numeral(found[0][0], decimal_mark) if len(found) == 1 else None
    if not numeral:
        raise FormulaError(f"{words} is neither one number nor an input")
    value = Decimal(f"{numeral.value:.{max(numeral.decimals, 0)}f}")
    suffix = _SUFFIX.match(words, found[0].end())
    if suffix and suffix[1] == "%":
        return Constant(value.scaleb(-2), FRACTION)
    return Constant(value.scaleb(_power_of(suffix[1], suffix[0] == suffix[1])) if suffix else value)


def _power_of(word: str, touches: bool) -> int:
    if word.islower() and len(word) == 1 and not touches:
        return 0  # "5 m" is a length
    scales = (lexicon(code).scales.get(fold(word)) for code in languages())
    return next((len(f"{scale.size:.0f}") - 1 for scale in scales if scale), 0)
