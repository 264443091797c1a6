"""Everyday synonyms and translations, as concepts that words share.

A line of a word file's vocabulary reads `concept: same, same ~ hint, hint`. A concept is an English word in every
language; a leading - says that less of it is better, a leading + that more is.
"""

from __future__ import annotations

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from tieout.language.lexicon import WORDS, lexicon
from tieout.language.phrases import fold, split_list

POLARITY = {"-": -1, "+": 1}


class Sense(NamedTuple):
    concept: str
    is_hint: bool  # "earn" hints at revenue; "turnover" is the same thing
    rest: tuple[str, ...]  # the stems after the first


class Vocabulary:
    def __init__(self, code: str) -> None:
        self.polarity: dict[str, int] = {}
        self.senses: dict[str, list[Sense]] = {}
        table = (WORDS / f"{code}.toml").read_text(encoding="utf-8").partition("\n[vocabulary]")[2]
        entries = list(self._entries(tomllib.loads(table).get("concepts", ""), code))
        words = list({word for phrase, _, _ in entries for word in phrase})
        stems = dict(zip(words, map(fold, lexicon(code).stemmer.stemWords(words)), strict=True))
        for (first, *rest), concept, is_hint in entries:
            self.senses.setdefault(stems[first], []).append(
                Sense(concept, is_hint, tuple(map(stems.__getitem__, rest)))
            )

    def _entries(self, lines: str, code: str) -> Iterator[tuple[list[str], str, bool]]:
        for line in lines.splitlines():
            concept, is_entry, listed = line.partition(":")
            if not is_entry or line[0] == "#":
                continue
            if concept[0] in POLARITY:
                self.polarity[concept[1:]] = POLARITY[concept[0]]
                concept = concept[1:]
            same, _, hints = listed.replace("-", " - ").partition("~")
            if code == "en":
                yield concept.split(), concept, False
            yield from ((phrase.split(), concept, False) for phrase in split_list(same))
            yield from ((phrase.split(), concept, True) for phrase in split_list(hints))

    def at(self, stems: Sequence[str], start: int) -> Iterator[tuple[int, Sense]]:
        """The end and sense of each word or phrase that begins here."""
        for sense in self.senses.get(stems[start], ()):
            end = start + 1 + len(sense.rest)
            if not sense.rest or tuple(stems[start + 1 : end]) == sense.rest:
                yield end, sense


@cache
def vocabulary(code: str) -> Vocabulary:
    return Vocabulary(code)
