"""Gathers the facts of one file, whatever its format."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tieout.facts import limits
from tieout.facts.cells import Cell
from tieout.facts.datafile import DataFile, Locator
from tieout.facts.keys import quote, unlike_number
from tieout.facts.model import Address, DataError, Fact, Source
from tieout.facts.vocabulary import FILLER, role_name
from tieout.language.units import NO_UNIT, unit_of

MOST_NOTES = 12


def too_many_facts() -> DataError:
    return DataError(f"the file holds more than {limits.MAX_FACTS:,} facts, which is the limit")


@dataclass(slots=True)
class Scope:
    """What the enclosing objects, or the row, say of the values within."""

    prefix: str = ""  # the key so far, with a dot at its end
    labels: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    stated: tuple[str, ...] = ()  # units, as `unit_of` takes them
    positional: bool = False

    def named(self, *names: str) -> Scope:
        prefix = f"{self.prefix}{'.'.join(map(quote, names))}." if names else self.prefix
        return Scope(prefix, self.labels + names, self.notes, self.stated, self.positional)

    def within(self, name: str) -> Scope:
        """For a container, whose name may say nothing ("data", "results")."""
        return self.through(name) if role_name(name) in FILLER else self.named(name)

    def through(self, name: str) -> Scope:
        """With a part of the key that is no label."""
        return Scope(f"{self.prefix}{quote(name)}.", self.labels, self.notes, self.stated, self.positional)

    def at(self, position: int) -> Scope:
        return Scope(f"{self.prefix}{position}.", self.labels, self.notes, self.stated, True)

    def told(self, notes: Iterable[str] = (), stated: Iterable[str] = ()) -> Scope:
        """With further notes and units, which are more specific than those so far."""
        all_notes = (*notes, *self.notes)[:MOST_NOTES]
        return Scope(self.prefix, self.labels, all_notes, (*stated, *self.stated)[:MOST_NOTES], self.positional)


class Collector:
    def __init__(self, file: str) -> None:
        self.file = file
        self.facts: list[Fact] = []
        self.sources: dict[str, Source] = {}
        self._key_characters = 0

    def add(self, scope: Scope, names: tuple[str, ...], cell: Cell, address: Address) -> Fact:
        """Add the value that `names` lead to from the scope; without names, the scope's own value."""
        value, decimals, marks, second = cell
        if names:
            key = scope.prefix + (quote(names[0]) if len(names) == 1 else ".".join(map(quote, names)))
        else:
            key = scope.prefix[:-1] or "value"
        if key[0].isdigit():
            key = unlike_number(key)
        labels, notes, unit = scope.labels + names, scope.notes, NO_UNIT
        if value is None or type(value) is float:
            unit = unit_of(labels, marks + scope.stated)
        elif value in notes:
            notes = tuple(note for note in notes if note != value)
        fact = Fact(key, labels, value, unit, decimals, notes, self.file, address, scope.positional)
        self.facts.append(fact)
        self._key_characters += len(key)
        if len(self.facts) > limits.MAX_FACTS:
            raise too_many_facts()
        if self._key_characters > limits.MAX_KEY_CHARACTERS:
            raise DataError(f"the keys come to more than {limits.MAX_KEY_CHARACTERS:,} characters, which is the limit")
        if second:
            self.add(scope, (*names, second[0]), second[1], address)
        return fact

    def finish(self, make_locator: Callable[[], Locator]) -> DataFile:
        by_key = {fact.key: fact for fact in self.facts}
        ambiguous: frozenset[str] = frozenset()
        if len(by_key) < len(self.facts):
            ambiguous = frozenset(fact.key for fact in self.facts if by_key[fact.key] is not fact)
            self._number_repeats(ambiguous)
            by_key = {fact.key: fact for fact in self.facts}
        return DataFile(self.file, self.facts, by_key, ambiguous, self.sources, make_locator)

    def _number_repeats(self, ambiguous: frozenset[str]) -> None:
        """None of the rows that share a key keeps it, or re-sorting would point it at another."""
        seen: Counter[str] = Counter()
        for fact in self.facts:
            if fact.key in ambiguous:
                seen[fact.key] += 1
                fact.key += f".[#{seen[fact.key]}]"
                fact.positional = True
