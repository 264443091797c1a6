"""What the `source` of a citation names."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from tieout.checks.calculations import missing_key
from tieout.checks.records import enclosing_keys, key_within
from tieout.claims.expressions import Expression, Ref, keys_of, with_keys
from tieout.claims.formulas import FormulaError, parse_formula
from tieout.facts import keys
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact, Source
from tieout.facts.vocabulary import FORMULA

NEAR_MISS = 85  # of 100
MOST_MEMBERS = 200
_ADDRESS = re.compile(r"://|^www\.|^doi:|^10\.\d{4,}/", re.IGNORECASE)
_IDENTIFIER = re.compile(r"[^\W\d_]_|_[^\W_]|[^\W\d]#|\w\.[\w\[]|[^\W\d]-?\d")


class Value(NamedTuple):
    """A fact, a calculation or a formula."""

    expression: Expression
    inputs: tuple[Fact, ...] = ()  # the other figures of a record that is cited by its id


class Registered(NamedTuple):
    source: Source
    facts: tuple[Fact, ...]  # those that the data attributes to it


class Unknown(NamedTuple):
    message: str
    nearest: tuple[str, ...]


Target = Value | Registered | Unknown | None  # None for a free label


class Targets:
    def __init__(self, facts: FactSet) -> None:
        self.facts = facts
        self.resolve = lru_cache(maxsize=1 << 14)(self._resolve)

    def _resolve(self, name: str) -> Target:
        name, facts = name.strip(), self.facts
        fact, record = facts.get(name), self._records.get(name)
        if record and (fact is None or fact is record[0]):
            return Value(Ref(record[0].key), self._members(*record))
        if fact and (isinstance(fact.value, float) or name not in facts.sources):
            return Value(Ref(fact.key))
        if source := facts.sources.get(name) or self._sources_by_name.get(name.casefold()):
            return Registered(source, tuple(self._attributed.get(source.id, ())))
        if facts.is_ambiguous(name):
            return Unknown(missing_key(name, facts), tuple(facts.nearest_keys(name)))
        return self._formula(name) or self._unknown(name)

    def _formula(self, text: str) -> Value | Unknown | None:
        try:
            expression = parse_formula(text, self.facts.keys)
        except FormulaError:
            return None
        found = {key: self.facts.get(key) for key in keys_of(expression)}
        missing = [key for key, fact in found.items() if not fact]
        if len(missing) == len(found) or not all(map(_is_identifier, missing)):
            return None  # "Cost-Benefit"
        if missing:
            return Unknown(missing_key(missing[0], self.facts), ())
        known = {key: fact.key for key, fact in found.items() if fact}
        return Value(with_keys(expression, known.__getitem__))

    def _unknown(self, name: str) -> Unknown | None:
        from rapidfuzz import fuzz

        if _ADDRESS.search(name) or (" " in name and "." not in name and "[" not in name):
            return None
        known = dict.fromkeys([*self.facts.nearest_keys(name), *self.facts.sources, *self._records])
        likeness = {
            each: fuzz.ratio(name.casefold(), each.casefold()) + 30 * each.endswith(f".{name}") for each in known
        }
        nearest = tuple(each for each in sorted(known, key=lambda each: -likeness[each])[:3] if likeness[each] >= 55)
        is_misspelled_key = nearest and likeness[nearest[0]] >= NEAR_MISS
        if name and not _is_identifier(name) and not is_misspelled_key:
            return None
        message = f"{name} is no key, calculation or source" if name else "this citation names nothing"
        return Unknown(message + (f"; did you mean {nearest[0]}?" if nearest else ""), nearest)

    @cached_property
    def _results(self) -> list[Fact]:
        return [fact for fact in self.facts.facts if fact.working and fact.file]

    @cached_property
    def _records(self) -> dict[str, tuple[Fact, str]]:
        """The result and the key of each record, by that key and by its id."""
        found: dict[str, dict[Fact, str]] = defaultdict(dict)
        for fact in self._results:
            record = self._record_of(fact)
            own_id = self.facts.get(key_within(record, "id"))
            for name in filter(None, (record, *keys.split(record)[1][-1:], str(own_id.value) if own_id else "")):
                found[name][fact] = record
        return {
            name: next(iter(each.items())) for name, each in found.items() if len(each) == 1 and not name.isdecimal()
        }

    def _record_of(self, result: Fact) -> str:
        own, *above = enclosing_keys(result)
        holders = (key for key in (own, *above) if any(self.facts.get(key_within(key, name)) for name in FORMULA))
        return next(holders, above[0] if above and result.labels[-1:] == result.address[-1:] else own)

    @cached_property
    def _sorted_keys(self) -> list[str]:
        return sorted(self.facts.keys)

    def _members(self, result: Fact, record: str) -> tuple[Fact, ...]:
        prefix = key_within(record, "")
        first = bisect_left(self._sorted_keys, prefix)
        inside = takewhile(lambda key: key.startswith(prefix), self._sorted_keys[first : first + MOST_MEMBERS])
        found = map(self.facts.get, inside)
        return tuple(fact for fact in found if fact and fact is not result and isinstance(fact.value, float))

    @cached_property
    def _sources_by_name(self) -> dict[str, Source]:
        return {name.casefold(): each for each in self.facts.sources.values() for name in (each.title, each.id) if name}

    @cached_property
    def _attributed(self) -> dict[str, list[Fact]]:
        found: dict[str, list[Fact]] = defaultdict(list)
        for fact in self.facts.facts:
            if isinstance(fact.value, float):
                for name in self.facts.sources.keys() & fact.notes:
                    found[name].append(fact)
        for fact in self._results:
            for name in fact.working.sources if fact.working else ():
                found[name] += [fact, *self._members(fact, self._record_of(fact))]
        return found


def _is_identifier(name: str) -> bool:
    """`lcoh_dh`, `North.2025`, `MF2024` and `revenue`, but not "Model calculation" or "Eurostat"."""
    outside_brackets = re.sub(r"\[[^\]]*\]", "x", name)
    return " " not in outside_brackets and (name.islower() or "[" in name or bool(_IDENTIFIER.search(name)))
