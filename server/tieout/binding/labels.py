"""A label of the data as the words that may name it."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from tieout.language.lexicon import lexicon
from tieout.language.periods import mark_periods
from tieout.language.tokens import Tokens, label_tokens
from tieout.language.units import GLUED_MONEY, unit_words

LONGEST_LABEL = 200
MEANINGFUL_STOP_WORDS = frozenset({"no", "not", "all", "us", "it"})


class LabelWord(NamedTuple):
    term: str  # a stem, a number or a period
    written: str
    position: int
    roles: frozenset[str]
    is_unit: bool


class Label(NamedTuple):
    words: tuple[LabelWord, ...]
    written: tuple[str, ...]  # every token, function words too


@lru_cache(maxsize=1 << 16)
def read_label(text: str, language: str) -> Label:
    """Keys are often English under prose that is not, so both languages have a say."""
    readings = [label_tokens(text[:LONGEST_LABEL], lexicon(code)) for code in dict.fromkeys(("en", language))]
    for tokens in readings:
        mark_periods(tokens, in_label=True)
    english, words = readings[0], []
    for position, token in enumerate(english.items):
        views = [tokens.items[position] for tokens in readings]
        roles = frozenset().union(*(view.roles for view in views))
        if period := next((view for view in views if view.kind == "period"), None):
            words += [LabelWord(term, term, position, frozenset(), False) for term in period.terms]
        elif token.kind == "number":
            words.append(LabelWord(english.words[position], token.text, position, roles, False))
        elif token.kind == "word" and _names_something(english, position, all(view.terms for view in views)):
            is_unit = unit_words("en", language).at(english.words, position) is not None
            words.append(LabelWord(english.lexicon.stem(token.text), token.text.lower(), position, roles, is_unit))
    return Label(tuple(words), tuple(token.text.lower() for token in english.items))


def _names_something(tokens: Tokens, position: int, is_content: bool) -> bool:
    """Currencies, scales and per cent are left to the fact's unit."""
    word = tokens.words[position]
    unit = unit_words("en").at(tokens.words, position)
    if (unit and unit[1].dimension in ("money", "percent")) or GLUED_MONEY.fullmatch(word):
        return False
    if word in tokens.lexicon.scales and len(word) > 1:
        return False
    return is_content or word in MEANINGFUL_STOP_WORDS or len(tokens) == 1 or (word == "a" and position > 0)
