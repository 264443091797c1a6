"""Numbers that name something instead of measuring it: Phase 1, ISO 9001, 10:30, 95% CI, COVID-19."""

from __future__ import annotations

import re

from tieout.language.figures import Figure
from tieout.language.numerals import Numeral
from tieout.language.tokens import Tokens
from tieout.language.units import NO_UNIT

CONFIDENCE_LEVELS = (80, 90, 95, 99)
DASHES = ("-", "–")
SECTION_NUMBER = re.compile(r"\d\d?\.\d\d?")


def numbers_a_section(tokens: Tokens, in_heading: bool) -> bool:
    """Whether the first token is the 4 of "4. Results" or the 6.2 of "6.2 Lead was found"."""
    following = tokens.items[1].text if len(tokens) > 1 else "."
    if in_heading:
        return tokens.kind(0) == "number" and (following in ".):" or following.istitle())
    is_capitalised = (following.istitle() and len(following) > 2) or following == "A"
    return is_capitalised and len(tokens) > 4 and SECTION_NUMBER.fullmatch(tokens.word(0)) is not None


def may_be_name(tokens: Tokens, number: int, numeral: Numeral) -> bool:
    """For a number with no unit."""
    if "naming" in tokens.roles(number - 1):
        return True
    if numeral.decimals or numeral.group_mark:
        return False
    follows_name = number > 1 and tokens.kind(number - 1) == "word" and tokens.items[number - 1].text[0].isupper()
    is_enumerator = numeral.value < 10 and tokens.word(number + 1) == ")" and tokens.word(number - 1) in ("(", "")
    is_enumerator |= numeral.value < 20 and number == 1 and tokens.word(2) in (*DASHES, "—", ":")  # "Finding 2: ..."
    return is_enumerator or (follows_name and tokens.lexicon.code != "de")


def is_name(tokens: Tokens, figure: Figure, first: int, end: int, number: int) -> bool:
    """`first` and `end` bound the figure's tokens, and `number` is that of its digits."""
    if figure.unit.dimension == "percent":
        return "interval" in tokens.roles(end + (tokens.word(end) == "-")) and figure.value in CONFIDENCE_LEVELS
    digits = tokens.word(number)
    is_padded = digits[0] == "0" and digits.isdecimal() and len(digits) > 1
    if is_padded or _is_part_of_word(tokens, first, end, number) or _is_clock_time(tokens, number):
        return True
    is_bare = figure.unit == NO_UNIT or (first == number and end == number + 2 and len(tokens.word(end - 1)) == 1)
    if is_bare and _follows_its_kind(tokens, first):
        return True
    is_ordinal = tokens.lexicon.code != "en" and tokens.word(end) == "." and tokens.kind(end + 1) == "word"
    return figure.unit == NO_UNIT and ((is_ordinal and digits.isdecimal()) or tokens.word(first - 1) == "per")


def _is_part_of_word(tokens: Tokens, first: int, end: int, number: int) -> bool:
    if end == number + 1 and tokens.touches(end):
        if tokens.kind(end) == "word":
            return True  # 5th, 3D
        if tokens.word(end) in ("-", "/") and tokens.touches(end + 1):
            following = tokens.items[end + 1]
            if following.text.isupper() or following.kind == "period":
                return True  # 10-K, 134/2016
    if not tokens.touches(first):
        return False
    if tokens.kind(first - 1) in ("word", "period") or tokens.word(first - 1) in ("#", "@", "^"):
        return True
    is_joined = tokens.word(first - 1) in ("-", "−", ".") and tokens.touches(first - 1)
    is_word = tokens.kind(first - 2) == "word" and not tokens.roles(first - 2) & {"of", "for", "to"}
    return is_joined and (is_word or tokens.kind(first - 2) in ("period", "number"))


def _is_clock_time(tokens: Tokens, number: int) -> bool:
    for colon in (number + 1, number - 1):
        if tokens.word(colon) == ":" and tokens.touches(colon) and tokens.touches(colon + 1):
            return len(tokens.word(colon + 1)) == 2 and tokens.word(colon - 1).isdecimal()
    return "clock" in tokens.roles(number + 1)


def _follows_its_kind(tokens: Tokens, first: int) -> bool:
    """ "Section 4.3", "No. 5", and the 4 of "Tables 3 and 4"."""
    before = first - 1 - (tokens.word(first - 1) == "." and tokens.touches(first - 1))
    if (tokens.roles(before) & {"and", "to"} or tokens.word(before) in DASHES) and tokens.kind(before - 1) == "number":
        before -= 2
    roles = tokens.roles(before)
    is_capitalised = "naming" in roles and not tokens.items[before].text.islower()
    return "reference" in roles or (is_capitalised and tokens.word(first).isdecimal())
