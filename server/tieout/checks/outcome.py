"""What the prose checks share: a mention's outcome, and how a claim shows its working."""

from __future__ import annotations

from typing import NamedTuple

from tieout.claims.evaluator import evaluate, quantity_of
from tieout.claims.expressions import Expression, Ref, keys_of, show
from tieout.claims.results import Claim, Finding
from tieout.edits.figures import write_exact
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.units import NO_UNIT


class Outcome(NamedTuple):
    """Spans are offsets in the passage's text."""

    claim: Claim
    finding: Finding | None = None


def facts_of(expression: Expression, facts: FactSet) -> tuple[Fact, ...]:
    return tuple(fact for key in dict.fromkeys(keys_of(expression)) if (fact := facts.get(key)))


def working(expression: Expression, facts: FactSet) -> str:
    """ "a = 5" for a fact, and "a - b = 5 - 3 = 2" for a derivation."""
    result = write_exact(evaluate(expression, facts.get))
    if isinstance(expression, Ref):
        return f"{expression.key} = {result}"
    values = {fact.key: write_exact(quantity_of(fact)._replace(unit=NO_UNIT)) for fact in facts_of(expression, facts)}
    return f"{show(expression)} = {show(expression, values.__getitem__)} = {result}"


def values_of(facts: tuple[Fact, ...], most: int = 4) -> str:
    shown = [f"{fact.key} is {write_exact(quantity_of(fact))}" for fact in facts[:most]]
    return "; ".join(shown) + ("; …" if len(facts) > most else "")


def in_case_of(written: str, replacement: str) -> str:
    return replacement[:1].upper() + replacement[1:] if written[:1].isupper() else replacement
