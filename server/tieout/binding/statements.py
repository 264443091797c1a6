"""Text and yes/no facts, and the words of a sentence that may state them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tieout.binding.arrays import Ints
from tieout.binding.index import FactIndex
from tieout.binding.labels import read_label
from tieout.language.lexicon import lexicon
from tieout.language.phrases import Phrases
from tieout.language.tokens import Tokens

LONGEST_VALUE = 4  # words
DECIDED_BY_RULES = frozenset({"feasible", "choice", "robust"})
WEEKDAYS: list[tuple[str, ...]] = [(f"@w{day}",) for day in range(1, 8)]


class Statement(NamedTuple):
    """Words that give a field a value: "frozen", "Friday", "compliant"."""

    value: tuple[str, ...] | bool
    facts: Ints  # those of the fields that can take it


class Statements:
    def __init__(self, index: FactIndex) -> None:
        self.index = index
        self.values: dict[int, tuple[str, ...] | bool] = {}
        fields: dict[str, list[int]] = defaultdict(list)
        for number in np.flatnonzero(~index.is_number).tolist():
            fact = index.facts[number]
            value = fact.value if isinstance(fact.value, bool) else self._terms(str(fact.value))
            if fact.labels and value != () and not fact.positional:
                self.values[number] = value
                fields[fact.labels[-1]].append(number)
                if len(fact.labels) > 1 and not isinstance(value, bool):
                    fields[f"{fact.labels[-2]}."].append(number)  # a map such as release_status.payments
        candidates: dict[tuple[tuple[str, ...], bool], set[int]] = defaultdict(set)
        for field, numbers in fields.items():
            words = read_label(field, index.language).words
            if any(word.roles & DECIDED_BY_RULES for word in words):
                continue
            for value in {self.values[number] for number in numbers}:
                if isinstance(value, bool):
                    phrases = [self._terms(word.written) for word in words[-1:]]
                else:
                    phrases = (
                        WEEKDAYS if value in WEEKDAYS else [] if field[-1] == "." and len(numbers) < 3 else [value]
                    )
                for phrase in filter(None, phrases):
                    alike = (each for each in numbers if (self.values[each] in WEEKDAYS) == (value in WEEKDAYS))
                    candidates[phrase, isinstance(value, bool)].update(alike)
        self._phrases = Phrases[Statement]()
        for (phrase, is_flag), facts in candidates.items():
            names_an_entity = not is_flag and all((term, False) in index.of_term for term in phrase)
            if not names_an_entity:
                self._phrases.add(" ".join(phrase), Statement(is_flag or phrase, np.array(sorted(facts))))

    def _terms(self, text: str) -> tuple[str, ...]:
        words = read_label(text, self.index.language).words
        if len(words) > LONGEST_VALUE or not all(word.written.isalpha() or word.term[:2] == "@w" for word in words):
            return ()
        return tuple(lexicon(self.index.language).stem(word.written) for word in words)

    def find(self, tokens: Tokens) -> Iterator[tuple[int, int, Statement]]:
        if not self.values:
            return
        content = [position for position, token in enumerate(tokens.items) if token.terms and token.kind != "figure"]
        terms = [tokens.items[position].terms[0] for position in content]
        start = 0
        while start < len(terms):
            found = self._phrases.at(terms, start)
            if found:
                yield content[start], content[found[0] - 1] + 1, found[1]
            start = found[0] if found else start + 1
