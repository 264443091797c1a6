"""Finding the figures among a sentence's tokens, and leaving out the numbers that are names."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, get_args

from tieout.language.figures import Figure, Hedge
from tieout.language.lexicon import Lexicon
from tieout.language.names import is_name, may_be_name, numbers_a_section
from tieout.language.numerals import Numeral, read_numeral
from tieout.language.periods import YEAR
from tieout.language.tokens import Tokens
from tieout.language.units import NO_UNIT, PROPORTIONS, Unit, symbols, unit_words

MINUS = ("-", "−", "–")
HEDGES: tuple[Hedge, ...] = get_args(Hedge)[1:]
LARGEST_TENTATIVE_WORD = 12
UNIT_REACH = 5  # tokens between digits and their unit, at most
METRE = "metres"


class Placed(NamedTuple):
    figure: Figure
    first: int  # token positions of the figure with its currency, scale and unit
    end: int
    number: int


def read_figures(tokens: Tokens, decimal_mark: str, *, in_heading: bool = False) -> list[Placed]:
    """The figures in order. Their tokens become kind "figure"; periods must be marked already."""
    reader, placed = _Reader(tokens, decimal_mark), []
    for position, (first, word) in enumerate(zip(tokens.items, tokens.words, strict=True)):
        may_be_figure = first.kind in ("number", "period") or (first.kind == "word" and _counts(word, tokens.lexicon))
        if not may_be_figure or (position == 0 and numbers_a_section(tokens, in_heading)):
            continue
        if found := reader.read(position):
            placed.append(found)
            for token in tokens.items[found.first : found.end]:
                token.kind = "figure"
    for index in reversed(range(len(placed) - 1)):
        placed[index] = _share_unit(tokens, placed[index], placed[index + 1])
    for index in range(1, len(placed)):
        placed[index] = _carry_unit(tokens, placed[index - 1], placed[index])
    return placed


@lru_cache(maxsize=1 << 15)
def _counts(word: str, words: Lexicon) -> bool:
    """Whether a number or a fraction may start with this word."""
    return bool(words.fractions.starting_with(word) or words.numbers.starting_with(word))


def _share_unit(tokens: Tokens, first: Placed, second: Placed) -> Placed:
    """ "From 3 to 4 million" and "10–12%" state the unit once."""
    joiner = tokens.roles(first.end) & {"to", "and", "versus", "spread"} or tokens.word(first.end) in MINUS
    own, other = first.figure, second.figure
    if second.first != first.end + 1 or not joiner or first.end > first.number + 1 or other.unit == NO_UNIT:
        return first
    if own.form != other.form or (own.unit.dimension and own.unit.dimension != other.unit.dimension):
        return first
    is_alike = abs(own.value) < 30 * abs(other.value) or "spread" in tokens.roles(first.end)
    unit = other.unit._replace(firm=False) if is_alike else own.unit
    return first._replace(figure=replace(own, unit=unit))


def _carry_unit(tokens: Tokens, first: Placed, second: Placed) -> Placed:
    """So does "from 132 tonnes to 118"."""
    own, other = second.figure, first.figure
    is_joined = second.first == first.end + 1 and tokens.roles(first.end) & {"to", "versus"}
    is_bare = own.unit == NO_UNIT and not (tokens.kind(second.end) == "word" and tokens.items[second.end].terms)
    if not (is_joined and is_bare and abs(other.value) / 5 < abs(own.value) < abs(other.value) * 5):
        return second
    return second._replace(figure=replace(own, unit=other.unit._replace(firm=False)))


class _Reader:
    def __init__(self, tokens: Tokens, decimal_mark: str) -> None:
        self.tokens = tokens
        self.lexicon = tokens.lexicon
        self.units = unit_words(self.lexicon.code)
        self.decimal_mark = decimal_mark

    def read(self, position: int) -> Placed | None:
        token = self.tokens.items[position]
        if token.kind == "word":
            return self._read_words(position)
        is_year = token.kind == "period" and YEAR.fullmatch(token.text) is not None
        if token.kind != "number" and not is_year:
            return None
        if is_year and not self._may_have_unit(position):
            return None
        numeral = read_numeral(token.text, self.decimal_mark)
        placed = numeral and self._dress(position, position + 1, numeral)
        if not placed:
            return None
        if is_year and (not placed.figure.unit_span or placed.figure.unit.dimension == "time"):
            return None
        return None if is_name(self.tokens, *placed) else placed

    def _may_have_unit(self, number: int) -> bool:
        """Spares most years the trouble of being read as a figure."""
        near = self.tokens.words[max(0, number - UNIT_REACH) : number + 1 + UNIT_REACH]
        return "m" in near or "p" in near or any(map(self.units.starting_with, near))

    def _read_words(self, position: int) -> Placed | None:
        tokens = self.tokens
        if fraction := self.lexicon.fractions.at(tokens.words, position):
            value, symbol = fraction[1].split()
            span = tokens.span(position, fraction[0])
            text = tokens.text[span.start : span.end]
            figure = Figure(span, span, text, float(value), 0, symbols()[symbol], self.lexicon.code)
            figure = replace(figure, hedge=self._hedge(position) or "about", form="fraction", tentative=True)
            return Placed(figure, position, fraction[0], position)
        found = self.lexicon.numbers.at(tokens.words, position)
        if not found or "naming" in tokens.roles(position - 1):
            return None
        end, number = found
        ones = self.lexicon.numbers.at(tokens.words, end + 1) if tokens.word(end) == "-" and number >= 20 else None
        if ones and ones[1] < 10:
            end, number = ones[0], number + ones[1]
        placed = self._dress(position, end, Numeral(number, 0, self.decimal_mark, ""))
        unit = placed.figure.unit
        is_measure = unit.scale != 1 or unit.dimension in ("money", *PROPORTIONS)
        tentative = placed.figure.tentative or (number <= LARGEST_TENTATIVE_WORD and not is_measure)
        return placed._replace(figure=replace(placed.figure, form="word", tentative=tentative))

    def _dress(self, number: int, end: int, numeral: Numeral) -> Placed:
        """The figure with the sign and currency before its digits, and the scale and unit after them."""
        tokens, first, unit, unit_span, scale_span = self.tokens, number, NO_UNIT, None, None
        sign = self._sign(first)
        first -= bool(sign)
        span = tokens.span(first, end)
        before = (
            first - 1 - (tokens.word(first - 1) in ("(", ".") and tokens.touches(first - 1) and tokens.touches(first))
        )
        currency = self.units.at(tokens.words, before) if before >= 0 and tokens.kind(before) != "figure" else None
        if currency and currency[1].currency and currency[0] == before + 1 and self._may_lead(before):
            unit, unit_span, first = currency[1], tokens.span(before, before + 1), before
            if not sign and (sign := self._sign(first)):
                first -= 1
        digits_end = end
        closes = tokens.word(end) == ")" and tokens.word(number - 1) == "(" and tokens.touches(end)
        end += closes and (tokens.word(end + 1) == "%" or tokens.word(end + 1) in self.lexicon.scales)
        is_hyphenated = tokens.word(end) == "-" and tokens.touches(end) and tokens.kind(end + 1) == "word"
        scale = 1.0
        if (size := self._scale(end + is_hyphenated, unit)) and not (is_hyphenated and len(tokens.word(end + 1)) == 1):
            end += 1 + is_hyphenated
            scale, scale_span, is_hyphenated = size, tokens.span(end - 1, end), False
            end += tokens.word(end) == "." and tokens.touches(end) and self._unit(end + 1) is not None
        found = None if unit.dimension else self._unit(end) or (self._unit(end + 1) if is_hyphenated else None)
        if found and not (scale_span and found[1].dimension == "multiple"):  # "2 million times" is a count
            unit, unit_span, end = found[1], tokens.span(end + is_hyphenated, found[0]), found[0]
        if unit.dimension not in ("", *PROPORTIONS):
            unit, end = self._rate(unit, end)
        has_unit = bool(unit.dimension or scale_span)
        figure = Figure(
            span=span,
            whole=tokens.span(first, end),
            text=tokens.text[span.start : span.end],
            value=numeral.value * (sign or 1),
            decimals=numeral.decimals,
            unit=unit._replace(scale=scale, firm=True) if has_unit else NO_UNIT,
            language=self.lexicon.code,
            decimal_mark=numeral.decimal_mark,
            group_mark=numeral.group_mark,
            signed=bool(sign),
            hedge=self._hedge(first)
            or ("over" if tokens.word(digits_end) == "+" and tokens.touches(digits_end) else ""),
            tentative=is_hyphenated or (not has_unit and may_be_name(tokens, number, numeral)),
            scale_span=scale_span,
            unit_span=unit_span,
        )
        return Placed(figure, first, end, number)

    def _may_lead(self, position: int) -> bool:
        text = self.tokens.items[position].text
        return not text.isalpha() or (text.isupper() and len(text) == 3) or text in ("Kč", "Rs")

    def _sign(self, position: int) -> int:
        tokens, mark = self.tokens, self.tokens.word(position - 1)
        if mark not in (*MINUS, "+") or not (tokens.touches(position) or mark == "−"):
            return 0
        joins = tokens.touches(position - 1) and tokens.word(position - 2) not in "([=:;,/~$€£<>"
        if (
            joins
            or tokens.word(position - 2) == "/"
            or (tokens.kind(position - 2) == "figure" and not tokens.touches(position))
        ):
            return 0
        return 1 if mark == "+" else -1

    def _scale(self, position: int, unit: Unit) -> float:
        tokens = self.tokens
        word = tokens.word(position)
        scale = self.lexicon.scales.get("m" if word == "mm" and unit.currency else word)
        if not scale or (tokens.word(position + 1) == "/" and not unit.currency):
            return 0
        if len(word) == 1 and not unit.currency:
            following = self._unit(position + 1)
            is_scale = tokens.touches(position) or tokens.items[position].text == "M" or following is not None
            return scale.size if is_scale else 0
        return scale.size

    def _unit(self, position: int) -> tuple[int, Unit] | None:
        tokens = self.tokens
        if tokens.word(position) == "m":
            return position + 1, symbols()[METRE]
        if tokens.word(position) == "p" and tokens.touches(position):
            return position + 1, symbols()["cents"]
        found = self.units.at(tokens.words, position)
        if not found or tokens.kind(position) == "period":
            return None
        text = tokens.items[position].text
        if (
            len(text) > 1
            and text[0].isupper()
            and len(text) < 3
            and found[1].symbol.islower()
            and not found[1].currency
        ):
            return None  # FT and Ml are not ft and ml
        if text[0] == "m" and len(text) == 2 and found[1].symbol[0] == "M":
            return None  # mt is as often a metric tonne
        is_letter = len(text) == 1 and text.isalpha()
        # A lone letter is a unit only in its own case, and never as a Czech preposition before a word.
        if is_letter and (
            text not in "xstghdlLW"
            or (text in self.lexicon.stop and tokens.kind(position + 1) == "word" and self.lexicon.code != "en")
        ):
            return None
        if found[1].dimension == "multiple" and tokens.kind(found[0]) == "number":
            return None
        return found

    def _rate(self, unit: Unit, end: int) -> tuple[Unit, int]:
        if "per" in self.tokens.roles(end) and (found := self._unit(end + 1)) and not found[1].currency:
            return unit.over(found[1]), found[0]
        if rate := self.lexicon.rates.at(self.tokens.words, end):
            is_comparison = "earlier" in self.tokens.roles(rate[0]) or self.tokens.word(rate[0]) == "later"
            return (unit, end) if is_comparison else (unit.over(symbols()[rate[1]]), end)
        return unit, end

    def _hedge(self, first: int) -> Hedge:
        first -= self.tokens.word(first - 1) == "." and self.tokens.touches(first - 1)
        roles = self.tokens.roles(first - 1)
        return next((hedge for hedge in HEDGES if hedge in roles), "")
