"""Everyday synonyms and translations, as concepts that words share.

A line of a word file's vocabulary reads `concept: same, same ~ hint, hint`. A concept is an English word in every
language; a leading - says that less of it is better, a leading + that more is.
"""

from __future__ import annotations

import tomllib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from tieout.language.lexicon import WORDS, lexicon
from tieout.language.phrases import fold

POLARITY = {"-": -1, "+": 1}


class Sense(NamedTuple):
    concept: str
    is_hint: bool  # "earn" hints at revenue; "turnover" is the same thing
    rest: tuple[str, ...]  # the stems after the first


class Vocabulary:
    """A document uses few of the entries, so each is only filed at first, and read when it is looked up."""

    def __init__(self, code: str) -> None:
        self.polarity: dict[str, int] = {}
        self._lexicon = lexicon(code)
        self._entries: dict[str, list[tuple[list[str], str, bool]]] = defaultdict(list)
        table = (WORDS / f"{code}.toml").read_text(encoding="utf-8").partition("\n[vocabulary]")[2]
        lists = self._lists(tomllib.loads(table).get("concepts", ""), code)
        entries = [
            (words, concept, is_hint)
            for listed, concept, is_hint in lists
            for words in map(str.split, listed.split(","))
            if words
        ]
        stems = self._lexicon.stemmer.stemWords([entry[0][0] for entry in entries])
        for stem, entry in zip(stems, entries, strict=True):
            self._entries[stem.lower() if stem.isascii() else fold(stem)].append(entry)
        self.senses = lru_cache(maxsize=1 << 15)(self._senses)

    def _lists(self, lines: str, code: str) -> Iterator[tuple[str, str, bool]]:
        for line in lines.splitlines():
            concept, is_entry, listed = line.partition(":")
            if not is_entry or line[0] == "#":
                continue
            if concept[0] in POLARITY:
                self.polarity[concept[1:]] = POLARITY[concept[0]]
                concept = concept[1:]
            same, _, hints = listed.replace("-", " - ").partition("~")
            yield f"{concept},{same}" if code == "en" else same, concept, False
            yield hints, concept, True

    def _senses(self, stem: str) -> list[Sense]:
        """Of the words and phrases that start with this stem."""
        return [
            Sense(concept, is_hint, tuple(map(fold, self._lexicon.stemmer.stemWords(words[1:]))))
            for words, concept, is_hint in self._entries.get(stem, ())
        ]

    def at(self, stems: Sequence[str], start: int) -> Iterator[tuple[int, Sense]]:
        """The end and sense of each word or phrase that begins here."""
        for sense in self.senses(stems[start]):
            end = start + 1 + len(sense.rest)
            if not sense.rest or tuple(stems[start + 1 : end]) == sense.rest:
                yield end, sense


@cache
def vocabulary(code: str) -> Vocabulary:
    return Vocabulary(code)
