"""What a model's words must pass before they count for anything."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from tieout.claims.evaluator import EvaluationError, Quantity, evaluate, quantity_of
from tieout.claims.expressions import Binary, Call, Constant, Expression, keys_of
from tieout.claims.formulas import FormulaError, parse_formula
from tieout.edits.figures import write_exact
from tieout.evidence.statements import Locale, tokens_of
from tieout.facts.model import Fact, Value
from tieout.language.figure_reader import read_figures
from tieout.language.figures import Figure
from tieout.language.spans import Span

LONGEST_EXPRESSION = 1000
LONGEST_TEXT = 200  # of a fact's value or note, or of a model's reason
MOST_NOTES = 3


class Rejected(Exception):
    """A proposal that counts for nothing. The message says why."""


def fact_as_sent(fact: Fact) -> dict[str, object]:
    entry: dict[str, object] = {"key": fact.key, "value": write_exact(quantity_of(fact))[:LONGEST_TEXT]}
    if notes := [note[:LONGEST_TEXT] for note in fact.notes[:MOST_NOTES]]:
        entry["about"] = notes
    if fact.working and fact.working.formula:
        entry["formula"] = fact.working.formula[:LONGEST_TEXT]
    return entry


def read_proposal(text: str, offered: Mapping[str, Fact], literals: Collection[float], words: str = "") -> Expression:
    """An expression over the offered keys, whose numbers are among `literals` and whose texts are in `words`."""
    if len(text) > LONGEST_EXPRESSION:
        raise Rejected("the expression is too long")
    try:
        expression = parse_formula(text)
    except FormulaError:
        raise Rejected("the expression is not a formula") from None
    keys = set(keys_of(expression))
    if not keys or not keys <= offered.keys():
        raise Rejected("the expression must be over the keys that were offered")
    for constant in constants_of(expression):
        value = constant.value
        if isinstance(value, Decimal) and not any(math.isclose(abs(value), abs(each)) for each in literals):
            raise Rejected("the expression holds a number that was not given")
        if isinstance(value, str) and value.casefold() not in words.casefold():
            raise Rejected("the expression holds a text that was not given")
    return expression


def constants_of(expression: Expression) -> Iterator[Constant]:
    match expression:
        case Constant():
            yield expression
        case Binary("-", Constant(Decimal() as zero), negated) if not zero:  # how a minus sign is parsed
            yield from constants_of(negated)
        case Binary(_, left, right):
            yield from constants_of(left)
            yield from constants_of(right)
        case Call(_, arguments):
            for argument in arguments:
                yield from constants_of(argument)


def literals_of(figures: Iterable[Figure]) -> set[float]:
    """The ways that a formula may spell these figures: 5% is 5 or 0.05, and 2 million is 2000000."""
    values = set()
    for figure in figures:
        values.add(figure.value * figure.unit.scale)
        if figure.unit.dimension in ("percent", "points"):
            values.add(figure.value * figure.unit.factor / 100)
    return values


def value_of(expression: Expression, facts: Mapping[str, Fact]) -> Quantity:
    try:
        return evaluate(expression, facts.get)
    except EvaluationError as error:
        raise Rejected(str(error)) from None


def rests_on_data(
    expression: Expression, facts: Mapping[str, Fact], holds: Callable[[Quantity], bool], reach: float
) -> bool:
    """True if other data, up to `reach` times larger or smaller, would fail the claim. None fails `a / a`."""
    for key in set(keys_of(expression)):
        for value in _other_values(facts[key].value, reach):
            with suppress(EvaluationError):
                if not holds(evaluate(expression, {**facts, key: replace(facts[key], value=value)}.get)):
                    return True
    return False


def _other_values(value: Value, reach: float) -> Sequence[Value]:
    if isinstance(value, float):
        return [value * reach, value / reach, -value] if value else [reach, -reach]
    return [not value] if isinstance(value, bool) else [f"not {value}"]


def foreign_numbers(text: str, locale: Locale, known: str, own: Sequence[Span] = ()) -> list[str]:
    """The numbers in a text, in digits or words, that neither stand in an `own` span nor occur in `known`."""
    allowed = {word for _, word in _numbers(known, locale)}
    found = (span for span, word in _numbers(text, locale) if word not in allowed)
    return [text[slice(*span)] for span in found if not any(each.contains(span) for each in own)]


def _numbers(text: str, locale: Locale) -> Iterator[tuple[Span, str]]:
    """Each with its unit, so that a known 5,000 does not let 5,000% pass. Years and names such as CO2 count too."""
    tokens = tokens_of(text, locale[0])
    for figure, *_ in read_figures(tokens, locale[1]):
        if not (figure.form == "word" and figure.tentative and figure.value == 1):  # "one of them"
            yield figure.span, f"{figure.value} {figure.unit.scale} {figure.unit.dimension}"
    for token, word in zip(tokens.items, tokens.words, strict=True):
        is_scale = len(word) > 3 and word.removesuffix("s") in tokens.lexicon.scales
        if token.kind != "figure" and (is_scale or any(map(str.isnumeric, word))):
            yield Span(token.start, token.end), word


def plain_words(text: str, locale: Locale, known: str) -> str:
    """A model's remark on one short line; nothing if it brings a number of its own."""
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    line = line if len(line) <= LONGEST_TEXT else line[:LONGEST_TEXT].rpartition(" ")[0] + "…"
    return "" if foreign_numbers(line, locale, known) else line
