"""Units of measure, as prose and data write them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from tieout.language.lexicon import Lexicon, languages, lexicon, word_file
from tieout.language.phrases import Phrases
from tieout.language.tokens import Tokens, label_tokens

AMBIGUOUS = "?"
PROPORTIONS = ("percent", "points", "fraction")


class Unit(NamedTuple):
    """The default is "nothing stated". "EUR m per MWh" is money, scale 1e6, per energy."""

    dimension: str = ""  # money, percent, points, fraction, multiple, energy, time, ...
    factor: float = 1.0  # to the dimension's base unit
    scale: float = 1.0  # thousand, million
    currency: str = ""
    per: str = ""
    per_factor: float = 1.0
    symbol: str = ""  # how to write it, without the scale: "EUR/MWh"
    firm: bool = False  # stated for this very value, not by a lone "$" or for a whole table

    @property
    def size(self) -> float:
        return self.factor * self.scale

    def over(self, denominator: Unit) -> Unit:
        symbol = f"{self.symbol}/{denominator.symbol.removesuffix('s') or 's'}"
        return self._replace(per=denominator.dimension, per_factor=denominator.factor, symbol=symbol)

    def combine(self, operator: str, other: Unit) -> tuple[float, Unit]:
        """What to multiply the right operand by before the operation, and the unit of the result."""
        alike = self.dimension == other.dimension and self.per == other.per
        rescale = other.size / self.size * self.per_factor / other.per_factor if alike and self.firm else 1.0
        if operator == "/":
            if alike:
                return rescale, FRACTION
            if other.dimension == "percent":
                return 0.01, self
            return 1.0, self._per_item(other)
        if operator == "*":
            if other.dimension == "percent":
                return 0.01, self
            if self.dimension == "percent":
                return 0.01, other
            main = self if self.dimension == "money" or other.dimension in ("", "fraction") else other
            plain = main._replace(per="", per_factor=1.0, symbol=main.symbol.partition("/")[0], firm=False)
            return 1.0, plain._replace(scale=self.scale * other.scale)
        if operator == "-" and self.dimension == "percent":
            return rescale, POINTS
        return rescale, self if self != NO_UNIT else other

    def _per_item(self, other: Unit) -> Unit:
        unit = self._replace(scale=self.scale / other.scale, firm=False)
        is_measure = (
            self.dimension not in ("", AMBIGUOUS)
            and other.dimension not in ("", "fraction", AMBIGUOUS)
            and not self.per
        )
        return unit.over(other) if is_measure else unit


NO_UNIT = Unit()
FRACTION = Unit("fraction", firm=True)
POINTS = Unit("points", symbol="pp", firm=True)
GLUED_MONEY = re.compile(r"(?P<before>[kmt]|mio|bn)?(?P<code>eur|usd|gbp|czk|chf|sek|nok|dkk|kc)(?P<after>[km]|mn|bn)?")
THOUSANDS = re.compile(r"(?<![\d,.])['’]?000s?\b")


@cache
def symbols() -> dict[str, Unit]:
    table = word_file("units")
    units = {code: Unit("money", currency=code, symbol=code, firm=True) for code in table["currencies"]}
    units["cents"] = Unit("money", 0.01, symbol="ct", firm=True)
    for dimension, factors in table["dimensions"].items():
        units |= {symbol: Unit(dimension, factor, symbol=symbol, firm=True) for symbol, factor in factors.items()}
    return units


@cache
def unit_words(*codes: str) -> Phrases[Unit]:
    table, phrases = word_file("units"), Phrases[Unit]()
    spellings = [{symbol: symbol for symbol in symbols()}, table["spellings"], table["currencies"]]
    for entries in (*(word_file(code).get("units", {}) for code in codes), *spellings):
        for symbol, listed in entries.items():
            phrases.add(listed, symbols()[symbol])
    return phrases


def same_currency(first: str, second: str) -> bool:
    families = word_file("units")["families"]
    return (
        first == second
        or not first
        or not second
        or first in families.get(second, ())
        or second in families.get(first, ())
    )


def meanings(unit: Unit) -> list[Unit]:
    """The units that an ambiguous end of a key may stand for."""
    return [symbols()[symbol] for symbol in word_file("units")["ambiguous"][unit.symbol]]


def unit_of(labels: Sequence[str], stated: Sequence[str] = ()) -> Unit:
    """The unit of a fact with this key path.

    `stated` holds what the file says elsewhere, the most specific first: the marks in the value's own cell
    ("$", "%", "bps"), a `unit` field, then a corner cell, title row or file-wide unit ("in millions of USD").
    Entries that begin with "*" are file-wide or table-wide and yield to what the labels say.
    """
    unscaled = bool(stated) and any(text[:1] == "*" for text in stated) and any(map(_is_unscaled, labels))
    return _unit_of((*filter(_lends_unit, labels[:-1]), *labels[-1:]), tuple(stated), unscaled)


@lru_cache(maxsize=1 << 16)
def _lends_unit(outer_label: str) -> bool:
    """A currency code that is a whole outer label names a row, as in a table of exchange rates."""
    return outer_label not in symbols() and _read(outer_label, False) != NO_UNIT


@lru_cache(maxsize=4096)
def _unit_of(labels: tuple[str, ...], stated: tuple[str, ...], unscaled: bool) -> Unit:
    own = [_read(text, True) for text in stated if text and text[0] != "*"]
    named = [_read(label, False) for label in reversed(labels)]
    wide = [_read(text[1:], False) for text in stated if text[:1] == "*"]
    return _merge([each for each in own + named if each != NO_UNIT], wide, unscaled)


def _merge(specific: Sequence[Unit], wide: Sequence[Unit], unscaled: bool) -> Unit:
    vague = ("", "fraction", AMBIGUOUS)
    unit = next((each for each in specific if each.dimension not in vague), specific[0] if specific else NO_UNIT)
    if unit.dimension not in ("money", *vague):
        return unit
    for other in (*specific, *(each._replace(firm=False) for each in wide)):
        if unit.dimension == "" and other.dimension not in vague:
            unit = other._replace(scale=unit.scale)
        if unit.scale == 1 and other.scale != 1 and not unit.per and not (unscaled and not other.firm):
            unit = unit._replace(scale=other.scale, firm=other.firm)
    return unit


@lru_cache(maxsize=1 << 16)
def _is_unscaled(label: str) -> bool:
    return any("unscaled" in token.roles for token in label_tokens(label, lexicon("en")).items)


@cache
def _all_scales() -> dict[str, float]:
    codes = [code for code in languages() if code != "other"]
    return {word: scale.size for code in codes for word, scale in lexicon(code).scales.items() if word != "bio"} | {
        "billion": 1e9,
        "mm": 1e6,
    }


def _unit_tokens(text: str) -> Tokens:
    return label_tokens(THOUSANDS.sub(" thousand ", text), lexicon("en"))


@lru_cache(maxsize=1 << 16)
def _may_speak_of_units(part: str) -> bool:
    """The keys of a flat file are all different, but their parts are few."""
    units, roles = unit_words(*languages()), lexicon("en").roles
    return any(
        word in _all_scales()
        or GLUED_MONEY.fullmatch(word)
        or units.starting_with(word)
        or any(role == "fraction" for _, role in roles.starting_with(word))
        for word in _unit_tokens(part).words
    )


@lru_cache(maxsize=1 << 16)
def _read(text: str, is_unit: bool) -> Unit:
    """The unit in one label. With `is_unit` the whole text is known to be one, so short symbols count anywhere."""
    if not any(map(_may_speak_of_units, text.split("_"))):
        return NO_UNIT
    tokens = _unit_tokens(text)
    words, unit, scale, position = tokens.words, NO_UNIT, 1.0, 0
    rate = None
    while position < len(words):
        word, end = words[position], position + 1
        if money := GLUED_MONEY.fullmatch(word):
            prefix = money["before"] or money["after"]
            scale = _all_scales().get(prefix, 1e3) if prefix else scale
            words[position] = money["code"]
        found = unit_words(*languages()).at(words, position)
        if word in _all_scales() and _is_scale(tokens, position, is_unit):
            scale = _all_scales()[word]
        elif unit.dimension and not unit.per and (denominator := _denominator(tokens, position, found)):
            unit, end = unit.over(denominator), found[0] if found else end
        elif found and not unit.dimension and tokens.word(position - 1) == "per" and not found[1].currency:
            rate, end = found[1], found[0]  # cost_per_month_usd
        elif found and not unit.dimension and (is_unit or _is_unit_in_label(tokens, position, *found)):
            unit, end = found[1], found[0]
        position = end
    if rate and unit.dimension:
        unit = unit.over(rate)
    if not unit.dimension or (unit.symbol in ("ms", "min") and not is_unit):
        return _vague(tokens, unit, scale)
    return _with_rate(unit, words, lexicon("en"))._replace(
        scale=scale, firm=len(text.strip()) > 1 or unit.dimension != "money"
    )


def _vague(tokens: Tokens, unit: Unit, scale: float) -> Unit:
    last = next((word for word in reversed(tokens.words) if word.isalpha()), "")
    if scale == 1 and (unit.symbol or (last in ("k", "m") and len(tokens) > 1)):
        return Unit(AMBIGUOUS, symbol=unit.symbol or last)
    if scale == 1 and any("fraction" in token.roles for token in tokens.items):
        return Unit("fraction")
    return Unit(scale=scale, firm=scale != 1)


def _with_rate(unit: Unit, words: Sequence[str], language: Lexicon) -> Unit:
    if unit.dimension == "money" and not unit.per:
        for position in range(len(words)):
            if rate := language.rates.at(words, position):
                return unit.over(symbols()[rate[1]])
    return unit


def _is_scale(tokens: Tokens, position: int, is_unit: bool) -> bool:
    word = tokens.words[position]
    if tokens.word(position - 1) == "per" or tokens.kind(position - 1) == "number":
        return False
    if len(word) > 2 or word in ("bn", "mn"):
        return True
    neighbours = (unit_words("en").at(tokens.words, at) if at >= 0 else None for at in (position - 1, position + 1))
    before, after = neighbours
    is_amount = (before and before[1].currency) or (
        after and (after[1].currency or after[1].dimension in ("volume", "mass"))
    )
    return bool(is_amount) or (is_unit and word in ("k", "b"))


def _denominator(tokens: Tokens, position: int, found: tuple[int, Unit] | None) -> Unit | None:
    if not found or found[1].dimension in ("money", *PROPORTIONS):
        return None
    before = tokens.word(position - 1)
    is_glued = before.isalpha() and found[0] == len(tokens) and unit_words("en").at(tokens.words, position - 1)
    return found[1] if before in ("per", "/", "pro", "je", "za") or is_glued else None


def _is_unit_in_label(tokens: Tokens, position: int, end: int, unit: Unit) -> bool:
    word = tokens.words[position]
    if tokens.kind(position - 1) == "number" or (
        tokens.kind(position - 2) == "number" and tokens.word(position - 1) == "-"
    ):
        return False  # "52 weeks" and "25%" name something
    if unit.dimension in ("money", "percent"):
        return True
    closes = tokens.word(end) in ("", ")", "]", "/", "per") or bool(unit_words("en").at(tokens.words, end))
    if unit.dimension == "time":
        is_plural = word in ("days", "hours", "minutes", "seconds")
        is_singular = word in ("day", "week", "month", "year", "second", "jahr", "monat", "tag", "rok", "mesic", "den")
        return not is_singular and ((closes and position > 0) or is_plural)
    return closes and position > 0 if len(word) < 3 else True
