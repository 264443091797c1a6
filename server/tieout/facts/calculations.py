"""Calculation results: records that give a value with its formula, inputs, assumptions and sources."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence

from tieout.facts import vocabulary as words
from tieout.facts.cells import DIGITS, Cell, CellReader, is_figure
from tieout.facts.collector import Collector, Scope
from tieout.facts.columns import YEAR, is_unit
from tieout.facts.model import Address, Fact, Source, Working
from tieout.facts.nodes import Node, Record, text_of
from tieout.facts.registry import read_sources
from tieout.facts.vocabulary import role_name

_PARTS = words.FORMULA | words.INPUTS | words.ASSUMPTIONS | words.SOURCES
_NUMBER = re.compile(rf"(?<![\w.,])(?P<currency>[$€£])?(?P<digits>{DIGITS})(?!\d)")
_OPERATOR = re.compile(r"[*×·+=÷;()^]|\s[-−x/]\s|/(?=\s*\d)|(?<=\d)/")
_RESULT = words.VALUE | {"result"}
_MOST_WORDS = 6


def is_record(fields: Record) -> bool:
    """Whether there is a result beside the formula or inputs. A model's `inputs` and `outputs` are plain data."""
    if any(role_name(name) in words.FORMULA and isinstance(value, str) for name, value in fields.items()):
        return True
    has_inputs = any(role_name(name) in words.INPUTS and isinstance(part, dict | list) for name, part in fields.items())
    figures = [role_name(name) for name, value in fields.items() if is_figure(text_of(value))]
    return has_inputs and (len(figures) == 1 or not _RESULT.isdisjoint(figures))


def separate(fields: Record) -> tuple[Record, Record]:
    """The fields that give the working, and the others."""
    working = {name: value for name, value in fields.items() if role_name(name) in _PARTS}
    return working, {name: value for name, value in fields.items() if name not in working}


def add_working(
    parts: Record,
    fields: Sequence[Fact],
    scope: Scope,
    address: Address,
    out: Collector,
    cells: CellReader,
    walk: Callable[[Node, Scope, Address], None],
) -> None:
    """Add the inputs and the numbers in the texts as facts, and give the result among `fields` its working."""
    formula = ""
    inputs: list[str] = []
    assumptions: list[str] = []
    sources: list[str] = []
    texts: list[tuple[str, Scope, Address]] = []
    first = len(out.facts)
    for name, part in parts.items():
        role, inner, at = role_name(name), scope.through(name), (*address, name)
        listed = _listed(part, at)
        if role in words.SOURCES:
            sources += [text for text, _ in listed] or _register(part, out)
        elif role in words.FORMULA:
            formula = text_of(part)
            texts.insert(0, (formula, inner, at))
            out.add(scope, (name,), Cell(formula), at)
        elif listed:
            (inputs if role in words.INPUTS else assumptions).extend(text for text, _ in listed)
            texts += [(text, inner, where) for text, where in listed]
        else:
            start = len(out.facts)
            walk(part, inner, at)
            if role in words.INPUTS:
                inputs += [fact.key for fact in out.facts[start:] if not isinstance(fact.value, str)]
            elif isinstance(part, dict):
                assumptions += [f"{key}: {text_of(value)}" for key, value in part.items()]
    results = _results(fields)
    known = {fact.value for fact in (*results, *out.facts[first:]) if isinstance(fact.value, float)}
    for text, inner, at in texts:
        for position, (name, cell) in enumerate(_numbers_in(text, cells)):
            if isinstance(cell.value, float) and cell.value not in known:
                known.add(cell.value)
                own = Scope(inner.prefix, inner.labels, inner.notes, (), inner.positional)
                out.add(own.named(name) if name else own.at(position), (), cell, at)
    for fact in results:
        fact.working = Working(formula, tuple(inputs), tuple(assumptions), tuple(sources))


def _listed(part: Node, address: Address) -> list[tuple[str, Address]]:
    if isinstance(part, list):
        plain = all(isinstance(item, str) for item in part)
        return [(item, (*address, index)) for index, item in enumerate(part)] if plain else []
    return [(text_of(part), address)] if text_of(part) else []


def _register(part: Node, out: Collector) -> list[str]:
    """A record may spell its sources out."""
    found: dict[str, Source] = {}
    read_sources([part] if isinstance(part, dict) and ("id" in part or "title" in part) else part, found)
    for identifier, source in found.items():
        out.sources.setdefault(identifier, source)
    return list(found)


def _results(fields: Sequence[Fact]) -> list[Fact]:
    """The field called value or result; else the first number that is not a year, a confidence or the like."""
    numbers = [fact for fact in fields if isinstance(fact.value, float)]
    named = [fact for fact in numbers if role_name(str(fact.address[-1])) in _RESULT]
    aside = words.ORDINAL | {"confidence"}
    return named[:1] or [fact for fact in numbers if role_name(str(fact.address[-1])) not in aside][:1]


def _numbers_in(text: str, cells: CellReader) -> Iterator[tuple[str, Cell]]:
    """Each number with the words beside it: "11,500 teachers * 5,000 CZK"."""
    for term in _OPERATOR.split(text):
        numbers = [found for found in _NUMBER.finditer(term) if is_figure(found["digits"])]
        for index, found in enumerate(numbers):
            before = term[numbers[index - 1].end() if index else 0 : found.start()].split()[-_MOST_WORDS:]
            end = numbers[index + 1].start() if index + 1 < len(numbers) else len(term)
            after = term[found.end() : end].split()[:_MOST_WORDS]
            units = (" ".join(after[:count]).rstrip(",.") for count in (2, 1) if after)
            unit = next((unit for unit in units if all(map(is_unit, unit.split())) and unit), "")
            if YEAR.fullmatch(found["digits"]) and not unit and (before or not after):
                continue
            marks = f"{found['currency'] or ''} {unit}".strip()
            name = " ".join(before + after).strip(" ,.:%")
            yield name, cells.number(found["digits"], (marks,) if marks else ())
