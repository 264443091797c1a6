"""Finding listed words and phrases in a run of words."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

T = TypeVar("T")
LONGEST_ENDING = 4


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """Lower case with no diacritics, since keys are often typed without them."""
    if word.isascii():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(c))


def split_list(text: str) -> list[str]:
    return [entry for entry in map(str.strip, text.split(",")) if entry]


def _fits(pattern: str, word: str) -> bool:
    if pattern[-1] != "*":
        return pattern == word
    return word.startswith(pattern[:-1]) and len(word) < len(pattern) + LONGEST_ENDING


class Phrases(Generic[T]):
    """Maps phrases of folded words to values. A word that ends in * allows a short ending."""

    def __init__(self) -> None:
        self._by_first: dict[str, list[tuple[tuple[str, ...], T]]] = {}
        self._has_endings = False
        self.starting_with = lru_cache(maxsize=1 << 15)(self._starting_with)

    def __bool__(self) -> bool:
        return bool(self._by_first)

    def add(self, phrases: str, value: T) -> None:
        for phrase in split_list(phrases):
            first, *rest = fold(phrase).split()
            self._by_first.setdefault(first, []).append((tuple(rest), value))
            self._has_endings |= first[-1] == "*"

    def _starting_with(self, word: str) -> list[tuple[tuple[str, ...], T]]:
        entries = [*self._by_first.get(word, ())]
        for cut in range(min(LONGEST_ENDING + 1, len(word))) if self._has_endings else ():
            entries += self._by_first.get(word[: len(word) - cut] + "*", ())
        return sorted(entries, key=lambda entry: -len(entry[0])) if entries else entries

    def all_at(self, words: Sequence[str], start: int) -> Iterator[tuple[int, T]]:
        """The end and value of each phrase that begins here, the longest first."""
        for rest, value in self.starting_with(words[start]) if start < len(words) else ():
            end = start + 1 + len(rest)
            if not rest or (end <= len(words) and all(map(_fits, rest, words[start + 1 : end]))):
                yield end, value

    def at(self, words: Sequence[str], start: int) -> tuple[int, T] | None:
        may_begin = start < len(words) and self.starting_with(words[start])
        return next(self.all_at(words, start), None) if may_begin else None
