"""Which descriptors a word of the prose may name, and in what way."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from tieout.binding.index import FactIndex
from tieout.binding.labels import Label, read_label
from tieout.language.lexicon import languages, lexicon
from tieout.language.phrases import Phrases, fold
from tieout.language.tokens import Tokens
from tieout.language.vocabulary import Vocabulary, vocabulary


class Way(IntEnum):
    EXACT = 0
    SYNONYM = 1
    INITIALS = 2
    ABBREVIATION = 3
    COMPOUND = 4
    ROLE = 5  # "last year" for `prev`, or for the year before the latest
    HINT = 6


STRENGTH = (1.0, 0.85, 0.85, 0.7, 0.7, 0.7, 0.5)
SHARED_ROLES = frozenset(
    {"earlier", "current", "later", "target", "limit", "forecast", "total", "average", "spread", "low", "high"}
    | {"change", "gap", "share", "remainder", "we", "whole"}
)
AGE_ROLES = {0: "current", 1: "earlier"}
SHORTEST_PART = 4  # of a compound
USUAL_ALPHA = 0.05
LONGEST_INITIALS = 5
LEAST_CONTAINED = 10  # facts, below which two descriptors may go together by chance
MOST_GUESSES = 12  # descriptors that a word may loosely name before that says nothing
SKELETON = re.compile("[a-z][^aeiou0-9]{2,4}")  # "mgmt"
FOREIGN_KEYS = 0.3  # where fewer of the keys' words are known, they are in another language


class Hit(NamedTuple):
    position: int
    descriptor: int
    way: Way


def _spelling(word: str) -> str:
    """Keys write ä as ae or as a."""
    return fold(word).replace("ae", "a").replace("oe", "o").replace("ue", "u")


class Names:
    def __init__(self, index: FactIndex, terms: Mapping[str, Sequence[str]]) -> None:
        self.index = index
        self.lexicon = lexicon(index.language)
        self.vocabularies = [(lexicon(code), vocabulary(code)) for code in dict.fromkeys((self.lexicon.code, "en"))]
        self._exact: dict[str, set[int]] = defaultdict(set)
        self._written: dict[str, set[int]] = defaultdict(set)
        self._by_start: dict[str, set[str]] = defaultdict(set)
        self._roles: dict[str, set[int]] = defaultdict(set)
        self._concepts: dict[str, set[int]] = defaultdict(set)
        self._acronyms: dict[str, set[int]] = defaultdict(set)
        self.numbered: set[tuple[str, str]] = set()  # ("filler", "2") where a label reads "Filler 2"
        self.polarity: dict[int, int] = {}
        self.sure_polarity: set[int] = set()  # less is better, and not just by a synonym that has other senses
        self._index_words()
        self._index_labels()
        self._own_terms = Phrases[frozenset[int]]()
        for part, others in terms.items():
            named = frozenset(self.of_text(part))
            for other in others:
                tokens = Tokens(other, self.lexicon)
                self._own_terms.add(" ".join(term for token in tokens.items for term in token.terms), named)
        levels = [index.values[each.facts[0]] for each in index.descriptors if "alpha" in each.roles]
        self.alpha = next((float(level) for level in levels if 0 < level <= 0.1), USUAL_ALPHA)
        self._by_inner_part: dict[str, list[str]] = defaultdict(list)
        self._skeletons: dict[str, list[str]] = defaultdict(list)  # by their first letter
        self._starts_of_short: set[str] = set()
        self._index_spellings()
        self.of_word = lru_cache(maxsize=1 << 15)(self._of_word)
        self._containers = lru_cache(maxsize=1 << 15)(self._containers_of)
        self._may_start_concept = lru_cache(maxsize=1 << 15)(self._has_concept_from)

    def _index_words(self) -> None:
        for number, descriptor in enumerate(self.index.descriptors):
            for role in descriptor.roles & SHARED_ROLES | {AGE_ROLES.get(descriptor.age, "")} - {""}:
                self._roles[role].add(number)
            for word in descriptor.words:
                self._exact[word.term].add(number)
                if word.written.isalpha():
                    spelling = _spelling(word.written)
                    self._exact[self.lexicon.stem(word.written)].add(number)
                    self._written[spelling].add(number)
                    if count := lexicon("en").numbers.at([spelling], 0):
                        self._exact[f"#{count[1]}"].add(number)
                    self._by_start[spelling[:3]].add(spelling)

    def _index_spellings(self) -> None:
        for word in self._written:
            for start in range(1, len(word) - SHORTEST_PART + 1) if len(word) > SHORTEST_PART + 2 else ():
                self._by_inner_part[word[start : start + SHORTEST_PART]].append(word)
            if SKELETON.fullmatch(word):
                self._skeletons[word[0]].append(word)
            if len(word) <= LONGEST_INITIALS + 1:
                self._starts_of_short.update(accumulate(word))

    def _index_labels(self) -> None:
        english = vocabulary("en")
        terms = [word.term for each in self.index.descriptors for word in each.words if word.written.isalpha()]
        is_foreign = sum(bool(english.senses(term)) for term in terms) < FOREIGN_KEYS * len(terms)
        for code in (
            languages() if is_foreign and self.lexicon.code == "en" else dict.fromkeys(("en", self.lexicon.code))
        ):
            for (_, is_note), label in self.index.labels.items():
                self._index_concepts(label, is_note, code)
        for (_, is_note), label in self.index.labels.items():
            self.numbered.update((a.term, b.term) for a, b in pairwise(label.words) if b.written[0].isdigit())
            words = [word for word in label.words if word.written.isalpha()]
            for start in range(len(words) - 1):
                for end in range(start + 2, min(start + LONGEST_INITIALS, len(words)) + 1):
                    numbers = {self.index.of_term[word.term, is_note] for word in words[start:end]}
                    with_function_words = label.written[words[start].position : words[end - 1].position + 1]
                    for run in ([word.written for word in words[start:end]], with_function_words):
                        self._acronyms["".join(word[0] for word in run if word.isalpha())] |= numbers

    def _index_concepts(self, label: Label, is_note: bool, code: str) -> None:
        words, known = lexicon(code), vocabulary(code)
        stems = [*map(words.stem, label.written)]
        for word in label.words:
            if not (words.compounds or known.senses(stems[word.position])):
                continue
            senses = [(end, sense.concept) for end, sense in known.at(stems, word.position) if not sense.is_hint]
            if not senses and words.compounds:
                senses = [(word.position + 1, concept) for concept in self._concepts_within(word.written, code)]
            for end, concept in senses:
                covered = [each for each in label.words if word.position <= each.position < end]
                numbers = {self.index.of_term[each.term, is_note] for each in covered}
                self._concepts[concept] |= numbers
                if not is_note and (polarity := vocabulary("en").polarity.get(concept)):
                    self.polarity |= {number: min(polarity, self.polarity.get(number, 1)) for number in numbers}
                    is_translated = code != "en" and not vocabulary("en").senses(word.term)
                    if polarity < 0 and (is_translated or len(covered) > 1 or words.stem(concept) == word.term):
                        self.sure_polarity |= numbers

    def _concepts_within(self, word: str, code: str) -> Iterator[str]:
        for part in _parts(word):
            senses = vocabulary(code).senses(lexicon(code).stem(part))
            yield from (sense.concept for sense in senses if not sense.rest and not sense.is_hint)

    def of_text(self, text: str) -> set[int]:
        """The descriptors that hold the very words of a label."""
        return {
            number for word in read_label(text, self.index.language).words for number in self._exact.get(word.term, ())
        }

    def _of_word(self, word: str) -> dict[int, Way]:
        spelling, ways = _spelling(word), dict[int, Way]()
        compounds = [self._written.get(part, ()) for part in _parts(spelling)]
        if len(stem := _spelling(self.lexicon.stem(word))) >= SHORTEST_PART:
            holding = self._by_inner_part.get(stem[:SHORTEST_PART], ())
            compounds += [self._written[longer] for longer in holding if stem in longer[1:]]
        if self.lexicon.compounds:
            compounds += [self._concepts.get(concept, ()) for concept in self._concepts_within(word, self.lexicon.code)]
        shortened = [
            self._written[other] for other in self._by_start.get(spelling[:3], ()) if _begin_alike(spelling, other)
        ]
        skeletons = self._skeletons.get(spelling[:1], ())
        shortened += [self._written[other] for other in skeletons if _is_skeleton(other, spelling)]
        for way, found in ((Way.COMPOUND, compounds), (Way.ABBREVIATION, shortened)):
            if len(numbers := set[int]().union(*found)) <= MOST_GUESSES:
                ways |= dict.fromkeys(numbers, way)
        if sum(letter.isupper() for letter in word) > 1:
            ways |= dict.fromkeys(self._acronyms.get(word.removesuffix("s").lower(), ()), Way.INITIALS)
        for term in (self.lexicon.stem(word), lexicon("en").stem(word)):
            ways |= dict.fromkeys(self._exact.get(term, ()), Way.EXACT)
        return ways | dict.fromkeys(self._written.get(spelling, ()), Way.EXACT)

    def hits(self, tokens: Tokens) -> list[Hit]:
        """In order of position, with the best way for each word and descriptor."""
        best: dict[tuple[int, int], Way] = {}
        for find in (self._word_hits, self._phrase_hits, self._own_term_hits, self._initials):
            for position, number, way in find(tokens):
                if way <= best.get((position, number), way):
                    best[position, number] = way
        for position, number in [where for where, way in best.items() if way == Way.EXACT]:
            for container in self._containers(number):
                best.setdefault((position, container), Way.SYNONYM)
        return [Hit(*where, way) for where, way in sorted(best.items())]

    def _containers_of(self, number: int) -> list[int]:
        """To name a site is to name its region, where all of the site's many facts lie in one."""
        index, facts = self.index, self.index.descriptors[number].facts
        if len(facts) < LEAST_CONTAINED or not index.required[number]:
            return []
        shared = index.descriptors_of(facts[0]) & index.descriptors_of(facts[-1]) - {number}
        return [each for each in shared if index.required[each] and (index.matrix[facts] == each).any(axis=1).all()]

    def _word_hits(self, tokens: Tokens) -> Iterator[tuple[int, int, Way]]:
        for position, token in enumerate(tokens.items):
            is_name = (position > 0 and token.text.isupper()) or "negation" in token.roles
            if token.text[0].isalpha() and token.kind != "period" and (token.terms or is_name):
                for number, way in self.of_word(token.text).items():
                    yield position, number, way
            else:
                is_in_name = token.kind == "number" and tokens.touches(position + 1)  # 3pt for "three-point"
                for term in (*token.terms, f"#{token.text}") if is_in_name else token.terms:
                    for number in self._exact.get(term, ()):
                        yield position, number, Way.EXACT
            for role in token.roles:
                for number in self._roles.get(role, ()):
                    yield position, number, Way.ROLE

    def _phrase_hits(self, tokens: Tokens) -> Iterator[tuple[int, int, Way]]:
        for words, known in self.vocabularies:
            stems = [words.stem(token.text) for token in tokens.items]
            for start, stem in enumerate(stems):
                for end, sense in known.at(stems, start) if self._may_start_concept(known, stem) else ():
                    for position in range(start, end) if sense.concept in self._concepts else ():
                        if tokens.items[position].terms or sense.rest:
                            way = Way.HINT if sense.is_hint else Way.SYNONYM
                            yield from ((position, number, way) for number in self._concepts[sense.concept])

    def _has_concept_from(self, known: Vocabulary, stem: str) -> bool:
        return any(sense.concept in self._concepts for sense in known.senses(stem))

    def _own_term_hits(self, tokens: Tokens) -> Iterator[tuple[int, int, Way]]:
        content = [position for position, token in enumerate(tokens.items) if token.terms] if self._own_terms else []
        terms = [tokens.items[position].terms[0] for position in content]
        for start in range(len(terms)):
            for end, numbers in self._own_terms.all_at(terms, start):
                yield from ((position, number, Way.EXACT) for position in content[start:end] for number in numbers)

    def _initials(self, tokens: Tokens) -> Iterator[tuple[int, int, Way]]:
        items = tokens.items
        for start, first in enumerate(items):
            if first.kind != "word" or not first.terms or tokens.words[start][0] not in self._starts_of_short:
                continue
            every = content = tokens.words[start][0]
            for position in range(start + 1, min(start + LONGEST_INITIALS + 1, len(items))):
                if every not in self._starts_of_short and content not in self._starts_of_short:
                    break
                token, letter = items[position], tokens.words[position][0]
                if token.kind != "word":
                    if letter == "-":
                        continue
                    break
                every += letter
                if token.terms:
                    content += letter
                    for initials in (every, content) if len(content) > 2 else (every,):
                        for number in self._written.get(initials, ()):
                            yield from (
                                (at, number, Way.INITIALS) for at in range(start, position + 1) if items[at].terms
                            )


def _parts(word: str) -> Iterator[str]:
    for cut in range(SHORTEST_PART, min(len(word), 40) - 2):
        yield word[:cut]
        yield word[-cut:]


def _begin_alike(word: str, key_word: str) -> bool:
    """One is the start of the other ("avail"), or they differ only in their endings."""
    shared = next((at for at, (a, b) in enumerate(zip(word + " ", key_word + "_", strict=False)) if a != b))
    return (
        shared == len(key_word) >= 3 or shared == len(word) >= 4 or shared >= max(5, min(len(word), len(key_word)) - 2)
    )


def _is_skeleton(key_word: str, word: str) -> bool:
    letters = iter(word)
    return word[0] == key_word[0] and len(word) > len(key_word) and all(letter in letters for letter in key_word)
