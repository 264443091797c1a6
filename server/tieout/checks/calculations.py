"""The config's `[calculations]`: further facts, by formula."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter

from tieout.checks.data_findings import DataFinding, Entry
from tieout.claims.evaluator import EvaluationError, Quantity, evaluate
from tieout.claims.expressions import Expression, keys_of
from tieout.claims.formulas import FormulaError, parse_formula
from tieout.facts import keys
from tieout.facts.factset import FactSet, matcher
from tieout.facts.model import Fact, Working
from tieout.language.units import NO_UNIT, PROPORTIONS, Unit, unit_of

EXACT_DECIMALS = 12  # a result was never rounded, so prose is held to its own precision
MOST_SHOWN = 8


def missing_key(key: str, facts: FactSet) -> str:
    """Says that a key names no one fact, and what may have been meant."""
    if facts.is_ambiguous(key):
        return f"{key} is ambiguous; it could be {' or '.join(facts.nearest_keys(key))}"
    return f"the data has no {key}" + "".join(f"; did you mean {near}?" for near in facts.nearest_keys(key, 1))


def calculate(
    facts: FactSet, formulas: Mapping[str, str], units: Mapping[str, str]
) -> tuple[FactSet, list[DataFinding]]:
    """The facts with every calculation that has a value, and a finding for each of the others."""
    if not formulas:
        return facts, []
    sheet = _Sheet(facts, formulas, units)
    for key in sheet.in_order():
        sheet.calculate(key)
    findings = [
        DataFinding("bad-formula", "error", Entry("calculations", name), f"{name}: {sheet.faults[name]}")
        for name in formulas
        if name in sheet.faults
    ]
    return facts.with_facts(sheet.results.values()), findings


def _key_of(name: str) -> str:
    return keys.join(keys.split(name)[1] or (name,))


class _Sheet:
    def __init__(self, facts: FactSet, formulas: Mapping[str, str], units: Mapping[str, str]) -> None:
        self.facts, self.formulas = facts, formulas
        self.units = [(matcher(glob), unit_of((), (text,))) for glob, text in units.items()]
        self.names = {_key_of(name): name for name in formulas}
        self.expressions: dict[str, Expression] = {}
        self.results: dict[str, Fact] = {}
        self.faults: dict[str, str] = {}  # by name
        for key, name in self.names.items():
            try:
                if facts.get(key):
                    raise FormulaError("the data already has this key; give the calculation another name")
                self.expressions[key] = parse_formula(formulas[name], facts.keys)
            except FormulaError as error:
                self.faults[name] = str(error)

    def in_order(self) -> list[str]:
        needs = {
            key: {*map(_key_of, keys_of(each))} & self.expressions.keys() for key, each in self.expressions.items()
        }
        while True:
            try:
                return [key for key in TopologicalSorter(needs).static_order() if key in needs]
            except CycleError as error:
                cycle: list[str] = error.args[1][::-1]
                shown = " → ".join(cycle if len(cycle) <= MOST_SHOWN else [*cycle[:MOST_SHOWN], "…"])
                for key in cycle[1:]:
                    self.faults[self.names[key]] = f"it depends on itself: {shown}"
                    del needs[key]

    def lookup(self, key: str) -> Fact:
        if fact := self.results.get(_key_of(key)) or self.facts.get(key):
            return fact
        if _key_of(key) in self.names:
            raise EvaluationError(f"it needs {key}, which could not be calculated")
        raise EvaluationError(missing_key(key, self.facts))

    def calculate(self, key: str) -> None:
        name, expression = self.names[key], self.expressions[key]
        try:
            quantity = evaluate(expression, self.lookup)
        except EvaluationError as error:
            self.faults[name] = str(error)
            return
        inputs = list(dict.fromkeys(map(self.lookup, keys_of(expression))))
        labels, formula = keys.split(key)[1], " ".join(self.formulas[name].split())
        fact = self.results[key] = Fact(
            key,
            labels,
            float(quantity.value) if isinstance(quantity.value, Decimal) else quantity.value,
            _unit(labels, quantity),
            EXACT_DECIMALS,
            # The sum of `sales.*` does not depend on the order of the sales, but `sales.0` does.
            positional=any(fact.positional and fact.key in formula for fact in inputs),
            working=Working(formula, tuple(fact.key for fact in inputs)),
        )
        declared = next((unit for matches, unit in self.units if matches(fact)), None)
        if declared and not _is_same_kind(declared, quantity.unit):  # else the formula knows the scale of its number
            fact.unit = declared


def _unit(labels: tuple[str, ...], quantity: Quantity) -> Unit:
    """The unit that the formula yields, unless the name knows better: `payback_years = capex_eur / saving_eur`."""
    if not isinstance(quantity.value, Decimal):
        return NO_UNIT
    named, yielded = unit_of(labels), quantity.unit
    if not yielded.dimension:
        return named if named != NO_UNIT or yielded.scale < 1 else yielded
    return named if named.firm and named.dimension and not _is_same_kind(named, yielded) else yielded


def _is_same_kind(one: Unit, other: Unit) -> bool:
    return one.dimension == other.dimension or {one.dimension, other.dimension} <= {*PROPORTIONS}
