"""Facts and sources in words."""

from __future__ import annotations

from decimal import Decimal

from tieout.claims.evaluator import Quantity, quantity_of
from tieout.edits.figures import write_exact
from tieout.facts.model import Fact, Source
from tieout.language.units import Unit


def unit_name(unit: Unit) -> str:
    """With its scale: "million EUR"."""
    return " ".join(write_exact(Quantity(Decimal(1), unit, 0)).replace("1", "", 1).split())


def value_text(fact: Fact) -> str:
    return "no value" if fact.value is None else write_exact(quantity_of(fact))


def source_text(source: Source) -> str:
    return ", ".join(filter(None, (source.title or source.id, source.year, source.url)))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
