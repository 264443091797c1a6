"""Calculation results: whether a formula gives its value, and how a fact shows its working."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal

from tieout.checks.data_findings import DataFinding
from tieout.checks.outcome import facts_of
from tieout.claims.agreement import SLACK, data_rounding
from tieout.claims.evaluator import EvaluationError, Quantity, evaluate, quantity_of
from tieout.claims.expressions import Constant, Expression, Ref, with_leaves
from tieout.claims.record_formulas import NUMERAL, KeyOf, Reading, read_record_formula
from tieout.edits.figures import write_exact
from tieout.facts import keys
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact, Source
from tieout.facts.vocabulary import role_name
from tieout.language.lexicon import languages, lexicon
from tieout.language.numerals import read_numeral, write_numeral
from tieout.language.tokens import Tokens
from tieout.language.units import PROPORTIONS, Unit, same_currency, unit_words

MOST_ROUNDED_INPUTS = 50
CONVERSIONS = (1, 3.6, 4, 7, 12, 24, 52, 60, 365, 8760)  # with powers of ten, what a change of unit may hide
LONGEST_NOTE = 300
_TERM = re.compile(rf"(?P<numeral>{NUMERAL.pattern})|{keys.KEY_PATTERN}|\*\*?")


def enclosing_keys(fact: Fact) -> list[str]:
    """The fact's key and the two above it, one of which is its record's; "" stands for the whole file."""
    file, parts = keys.split(fact.key)
    prefixes = [keys.join(parts[:end]) if end else "" for end in range(len(parts), max(len(parts) - 3, -1), -1)]
    return [keys.qualify(file, prefix) if file else prefix for prefix in prefixes]


def key_within(record: str, name: str) -> str:
    return f"{record}.{name}" if record and record[-1] != "#" else record + name


def _key_finder(fact: Fact, facts: FactSet) -> KeyOf:
    """A name in a formula is one of the inputs, else a field of the record, else any key."""
    inputs = (
        {role_name(parts[-1]): key for key in fact.working.inputs if (parts := keys.split(key)[1])}
        if fact.working
        else {}
    )

    def key_of(name: str) -> str | None:
        nearby = (key_within(record, name) for record in enclosing_keys(fact)) if fact.file else ()
        found = map(facts.get, (inputs.get(role_name(name), "") if fact.file else "", *nearby, name))
        return next((each.key for each in found if each and each is not fact and isinstance(each.value, float)), None)

    return key_of


def _readings(fact: Fact, facts: FactSet) -> list[Reading]:
    return read_record_formula(fact.working.formula, _key_finder(fact, facts)) if fact.working else []


def check_record(fact: Fact, facts: FactSet) -> Iterator[DataFinding]:
    """A finding only where no way of reading the formula gives the value."""
    assert fact.working
    results: list[tuple[Reading, float]] = []
    for reading in _readings(fact, facts):
        with suppress(EvaluationError):
            if _gives(reading.expression, fact, facts):
                return
            results.append((reading, _number(_plain(reading.expression, facts), facts)))
    units = _units_in(fact.working.formula)
    currencies = [unit.currency for unit in units if unit.currency]
    if not results or (currencies and not any(same_currency(each, fact.unit.currency) for each in currencies)):
        return
    value = float(fact.value or 0)
    reading, result = min(results, key=lambda each: abs(math.log((abs(each[1]) or 1) / (abs(value) or 1))))
    inputs = facts_of(reading.expression, facts)
    message = f"{fact.key} is {write_exact(quantity_of(fact))}, but {fact.working.formula} gives "
    yield DataFinding("contradiction", "error", fact, message + write_exact(Quantity(Decimal(result))), inputs)


def _gives(expression: Expression, fact: Fact, facts: FactSet) -> bool:
    assert fact.working
    plain, value = _plain(expression, facts), float(fact.value or 0)
    result, with_units = _number(plain, facts), evaluate(expression, facts.get)
    whole = f"{abs(value):.0f}"
    zeros = 0 if fact.decimals else min(len(whole) - len(whole.rstrip("0")), max(len(whole) - 2, 0))
    own_rounding, spread = 10.0 ** (zeros - min(fact.decimals, 20)) / 2 * SLACK, _spread(plain, result, facts)
    factors = {1, 1 / fact.unit.scale, *((100, 0.01) if fact.unit.dimension in PROPORTIONS else ())}
    if result and isinstance(with_units.value, Decimal):
        factors.add(float(with_units.value) / result * with_units.unit.size / fact.unit.size)
    units = [*_units_in(fact.working.formula), *(each.unit for each in facts_of(expression, facts))]
    has_measures = any(unit.per or unit.dimension not in ("", "money", *PROPORTIONS) for unit in units)
    if result * value > 0 and (has_measures or not fact.unit.firm):
        for step in CONVERSIONS if has_measures else (1,):
            for factor in (step, 1 / step):
                power = round(math.log10(value / result / factor))
                hides_a_scale = not fact.unit.firm or any(unit.dimension not in ("", "money", "time") for unit in units)
                factors.add(factor * 10.0**power if hides_a_scale and abs(power) < 20 else factor)
    return any(abs(result * factor - value) <= own_rounding + spread * factor + abs(value) * 1e-9 for factor in factors)


def _plain(expression: Expression, facts: FactSet) -> Expression:
    """With each input's number, as the file writes it, in the place of its key."""

    def constant(leaf: Ref | Constant) -> Constant:
        quantity = evaluate(leaf, facts.get)
        is_whole = quantity.decimals == 0 and isinstance(quantity.value, Decimal)
        return Constant(Decimal(quantity.value).to_integral_value() if is_whole else quantity.value)

    return with_leaves(expression, constant)


def _number(expression: Expression, facts: FactSet) -> float:
    value = evaluate(expression, facts.get).value
    if not isinstance(value, Decimal):
        raise EvaluationError("the formula gives no number")
    return float(value)


def _spread(plain: Expression, result: float, facts: FactSet) -> float:
    """How far the result may move if the inputs with decimals were rounded."""
    moved: list[tuple[Constant, Constant]] = []

    def note(leaf: Ref | Constant) -> Expression:
        if isinstance(leaf, Constant) and isinstance(leaf.value, Decimal):
            power = int(leaf.value.as_tuple().exponent)
            if power and (rounding := data_rounding(float(leaf.value), -power)):
                moved.append((leaf, Constant(leaf.value + Decimal(rounding))))
        return leaf

    def shift(old: Constant, new: Constant) -> float:
        return abs(_number(with_leaves(plain, lambda leaf: new if leaf is old else leaf), facts) - result)

    with_leaves(plain, note)
    return sum(shift(*pair) for pair in moved[:MOST_ROUNDED_INPUTS])


def _units_in(formula: str) -> list[Unit]:
    words, known = Tokens(formula, lexicon("en")).words, unit_words(*languages())
    found = (known.at(words, position) for position in range(len(words)))
    return [each[1] for each in found if each and each[1].dimension != "multiple"]


def describe_source(source: Source) -> str:
    return ", ".join(filter(None, (source.title or source.id, source.year, source.url)))


def describe_working(fact: Fact, facts: FactSet) -> str:
    """ "Formula: … Assumes: … Source: …", or nothing for a plain fact."""
    if not fact.working:
        return ""
    sources = [describe_source(facts.sources.get(name) or Source(name)) for name in fact.working.sources]
    parts = {"Formula": [fact.working.formula], "Assumes": fact.working.assumptions, "Source": sources}
    texts = {title: "; ".join(each.rstrip(".") for each in part) for title, part in parts.items()}
    return " ".join(f"{title}: {_shortened(text)}." for title, text in texts.items() if text)


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_NOTE else text[:LONGEST_NOTE] + "…"


def write_working(fact: Fact, facts: FactSet, language: str, decimal_mark: str) -> str:
    """The formula with values for names and the document's way with numbers; empty if it cannot be vouched for."""
    try:
        readings = [each for each in _readings(fact, facts) if not fact.file or _gives(each.expression, fact, facts)]
    except EvaluationError:
        readings = []
    if not readings or not fact.working:
        return ""
    key_of, group_mark = _key_finder(fact, facts), lexicon(language).group_mark
    group_mark = "\u00a0" if group_mark == decimal_mark else group_mark

    def rewrite(term: re.Match[str]) -> str:
        if term["numeral"]:
            numeral = read_numeral(term[0], readings[0].decimal_mark)
            return (
                write_numeral(numeral.value, max(numeral.decimals, 0), decimal_mark, group_mark) if numeral else term[0]
            )
        if term[0][0] == "*":
            return "×" if term[0] == "*" else "^"
        named = facts.get(key_of(term[0]) or "")
        if not named:
            return term[0]
        written = write_exact(Quantity(quantity_of(named).value, decimals=named.decimals))
        return written.translate({ord(","): group_mark, ord("."): decimal_mark})

    return _TERM.sub(rewrite, fact.working.formula)
