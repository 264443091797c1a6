"""The words of one language, from its file in words/."""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import Stemmer

from tieout.language.phrases import Phrases, fold, split_list

WORDS = Path(__file__).with_name("words")
OTHER = "other"
SAMPLE = 20_000  # characters that are read to tell the language


@cache
def word_file(name: str) -> dict[str, Any]:
    """A file's grammar. Its long vocabulary, which ends the file, is left for `vocabulary.py` to read."""
    return tomllib.loads((WORDS / f"{name}.toml").read_text(encoding="utf-8").partition("\n[vocabulary]")[0])


@cache
def languages() -> tuple[str, ...]:
    names = {path.stem for path in WORDS.glob("*.toml")} - {"units", "en"}
    return ("en", *sorted(names))


class Cue(NamedTuple):
    """A word that compares: "rose", "cheaper", "largest"."""

    family: str
    sign: int  # +1 where it says more or better
    stem: str  # as listed, without its ending
    opposite: str  # likewise; empty if there is none


class Scale(NamedTuple):
    size: float
    style: tuple[str, ...]  # thousand, million, billion and trillion, written alike


class Lexicon:
    def __init__(self, code: str) -> None:
        self.code = code
        self.table = table = word_file(code)
        self.decimal_mark: str = table["decimal_mark"]
        self.group_mark: str = table["group_mark"]
        self.compounds: bool = table.get("compounds", False)
        self.negates_last: bool = table.get("negates_last", False)
        self.stop = frozenset(map(fold, split_list(table["stop"])))
        self.stemmer = Stemmer.Stemmer(table["stemmer"], 0)
        self.stem = lru_cache(maxsize=1 << 16)(self._stem)

    def _stem(self, word: str) -> str:
        return fold(self.stemmer.stemWord(word.lower()))

    def _phrases(self, entries: Any) -> Phrases[Any]:
        phrases: Phrases[Any] = Phrases()
        for value, listed in entries:
            phrases.add(listed, value)
        return phrases

    @cached_property
    def roles(self) -> Phrases[str]:
        return self._phrases((self.table.get("roles", {}) | self.table.get("markers", {})).items())

    @cached_property
    def rates(self) -> Phrases[str]:
        return self._phrases(self.table.get("rates", {}).items())

    @cached_property
    def fractions(self) -> Phrases[str]:
        return self._phrases((value, listed) for listed, value in self.table.get("fractions", {}).items())

    @cached_property
    def ordinals(self) -> Phrases[int]:
        return self._phrases(enumerate(self.table.get("ordinals", ()), 1))

    @cached_property
    def calendar(self) -> Phrases[str]:
        months = [(f"@m{number:02}", names) for number, names in enumerate(self.table.get("months", ()), 1)]
        days = [(f"@w{number}", names) for number, names in enumerate(self.table.get("weekdays", ()), 1)]
        return self._phrases(months + days)

    @cached_property
    def number_names(self) -> dict[int, str]:
        tens = zip(range(30, 100, 10), self.table.get("tens", ()), strict=False)
        return dict([*enumerate(self.table.get("numbers", ())), *tens])

    @cached_property
    def numbers(self) -> Phrases[int]:
        return self._phrases(self.number_names.items())

    @cached_property
    def scales(self) -> dict[str, Scale]:
        styles = [*self.table["scales"]["styles"], *word_file("en")["scales"]["styles"]]
        return {
            fold(word): Scale(1000.0**power, tuple(style))
            for style in reversed(styles)
            for power, word in enumerate(style, 1)
        }

    @cached_property
    def cues(self) -> Phrases[Cue]:
        cues: Phrases[Cue] = Phrases()
        for family, pairs in self.table.get("cues", {}).items():
            for pair in split_list(pairs):
                more, less = pair.split("/")
                cues.add(more, Cue(family, 1, more.rstrip("*"), less.rstrip("*")))
                cues.add(less, Cue(family, -1, less.rstrip("*"), more.rstrip("*")))
        return cues


@cache
def lexicon(code: str) -> Lexicon:
    return Lexicon(code if code in languages() else OTHER)


def detect_language(text: str) -> str:
    """The language whose function words the text uses most; English where nothing tells."""
    words = Counter(re.findall(r"[^\W\d_]+", text[:SAMPLE].lower()))
    english = sum(words[word] for word in lexicon("en").stop if len(word) > 1)
    if english > 0.2 * words.total():
        return "en"
    if sum(count for word, count in words.items() if word[0] > "ɏ") > words.total() / 2:
        return OTHER
    stops = {code: set(split_list(word_file(code)["stop"])) for code in languages()}
    votes = {code: sum(words[word] * min(len(word), 2) for word in stop) for code, stop in stops.items()}
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] > 2 or (not "".join(words).isascii() and votes[best]) else "en"
