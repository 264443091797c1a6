"""Years, quarters, months and dates, as terms that prose and data share: "@y2025", "@q3", "@m05"."""

from __future__ import annotations

import re
from functools import lru_cache

from tieout.language.lexicon import Lexicon
from tieout.language.tokens import Tokens

YEAR = re.compile(r"(?:19|20)\d\d")
DOTTED_DATE = re.compile(r"(\d\d?)\.(\d\d?)\.((?:19|20)\d\d)")
GLUED = re.compile(r"(?:fy|f|cy|gj)(?P<year>\d\d|\d{4})|(?P<part>q[1-4]|h[12])(?:(?:fy)?(?P<of>\d\d|\d{4}))?")
DASHES = ("-", "–", "/")
PERIODS_A_YEAR = {"q": 4, "h": 2, "m": 12}


def _year(digits: str) -> str:
    return f"@y{digits if len(digits) == 4 else '20' + digits}"


def is_period(term: str) -> bool:
    return term[0] == "@"


def preceding(term: str) -> str:
    """The period before this one: "@q4" for "@q1"."""
    grain, number = term[1], int(term[2:])
    return f"@{grain}{(number - 1) or PERIODS_A_YEAR.get(grain, 0):0{len(term) - 2}}"


def mark_periods(tokens: Tokens, *, in_label: bool = False) -> None:
    """Turn the tokens of each period into kind "period", with the terms on the first."""
    for position, first in enumerate(tokens.items):
        if first.kind == "number":
            found = _from_number(tokens, position, in_label)
        elif first.kind == "word" and _may_start_period(tokens.words[position], tokens.lexicon):
            found = _from_word(tokens, position, in_label)
        else:
            continue
        if found:
            for token in tokens.items[position : found[0]]:
                token.kind, token.terms = "period", ()
            first.terms = found[1]


@lru_cache(maxsize=1 << 15)
def _may_start_period(word: str, words: Lexicon) -> bool:
    is_listed = words.ordinals.starting_with(word) or words.calendar.starting_with(word)
    return bool(is_listed) or word[-1].isdigit() or word == "fy"


def _joined(tokens: Tokens, position: int) -> str:
    """The number that a dash or slash at this position ties to the token before."""
    tied = tokens.word(position) in DASHES and tokens.touches(position) and tokens.touches(position + 1)
    return tokens.word(position + 1) if tied and tokens.word(position + 1).isdecimal() else ""


def _month_at(tokens: Tokens, position: int, in_label: bool) -> str:
    found = tokens.lexicon.calendar.at(tokens.words, position)
    # English has "may" and "march" as ordinary words.
    if not found or not (in_label or tokens.lexicon.code != "en" or tokens.items[position].text[0].isupper()):
        return ""
    return found[1]


def _from_number(tokens: Tokens, position: int, in_label: bool) -> tuple[int, tuple[str, ...]] | None:
    word, after = tokens.words[position], position + 1
    if date := DOTTED_DATE.fullmatch(word):
        return after, (_year(date[3]), f"@m{int(date[2]):02}", f"@d{int(date[1]):02}")
    if YEAR.fullmatch(word):
        return _from_year(tokens, position, in_label)
    if not word.isdecimal() or len(word) > 2:
        return None
    if (second := _joined(tokens, after)) and YEAR.fullmatch(_joined(tokens, after + 2) or second):
        end = after + (2 if len(second) == 4 else 4)
        return end, (_year(tokens.words[end - 1]), *([f"@m{int(word):02}"] if len(second) == 4 else []))
    if tokens.touches(after) and (quarter := re.fullmatch(r"q(\d\d|\d{4})?", tokens.word(after))):
        return after + 1, (f"@q{word}", *([_year(quarter[1])] if quarter[1] else []))
    after += tokens.word(after) in (".", "st", "nd", "rd", "th") and tokens.touches(after)
    if after > position + 1 and (part := _part_of_year(tokens, after, int(word))):
        return part
    is_sentence_end = tokens.word(after - 1) == "." and tokens.lexicon.code == "en"
    if 1 <= int(word) <= 31 and not is_sentence_end and _month_at(tokens, after, in_label).startswith("@m"):
        return after, (f"@d{int(word):02}",)
    return None


def _from_year(tokens: Tokens, position: int, in_label: bool) -> tuple[int, tuple[str, ...]]:
    year, after = tokens.words[position], position + 1
    second = _joined(tokens, after)
    if len(second) == 2 and (day := _joined(tokens, after + 2)):
        return after + 4, (_year(year), f"@m{second}", f"@d{day[:2]:0>2}")
    if second and second in (str(int(year) + 1), str(int(year) + 1)[2:]):
        return after + 2, (_year(second),)  # a split year goes by its end, as FY25 does
    if len(second) == 2:
        return after + 2, (_year(year), f"@m{second}" if int(second) <= 12 else _year(second))
    month = tokens.word(after)
    if in_label and len(month) == 2 and month.isdecimal() and int(month) <= 12:
        return after + 1, (_year(year), f"@m{month}")
    return after, (_year(year),)


def _part_of_year(tokens: Tokens, position: int, number: int) -> tuple[int, tuple[str, ...]] | None:
    position += tokens.word(position) == "-"
    for role, grain in (("quarter", "q"), ("half", "h")):
        if role in tokens.roles(position) and number <= PERIODS_A_YEAR[grain]:
            return position + 1, (f"@{grain}{number}",)
    return None


def _from_word(tokens: Tokens, position: int, in_label: bool) -> tuple[int, tuple[str, ...]] | None:
    word, after = tokens.words[position], position + 1
    if word[-1].isdigit() and (glued := GLUED.fullmatch(word)):
        if glued["year"]:
            end_year = _joined(tokens, after)
            return after + 2 * bool(end_year), (_year(end_year or glued["year"]),)
        if tokens.word(after) == "'" and len(tokens.word(after + 1)) == 2 and tokens.kind(after + 1) == "number":
            return after + 2, (f"@{glued['part']}", _year(tokens.word(after + 1)))
        return after, (f"@{glued['part']}", *([_year(glued["of"])] if glued["of"] else []))
    if word == "fy" and len(tokens.word(after)) == 2 and tokens.word(after).isdecimal():
        return after + 1, (_year(tokens.word(after)),)
    if ordinal := tokens.lexicon.ordinals.at(tokens.words, position):
        return _part_of_year(tokens, after, ordinal[1])
    month = _month_at(tokens, position, in_label)
    if not month.startswith("@m"):
        return (after, (month,)) if month else None
    if len(short_year := _joined(tokens, after)) == 2:
        return after + 2, (month, _year(short_year))
    day = tokens.word(after)
    if day.isdecimal() and len(day) <= 2 and 1 <= int(day) <= 31 and tokens.lexicon.code == "en":
        is_ordinal = tokens.word(after + 1) in ("st", "nd", "rd", "th")
        if tokens.word(after + 1) != "%" and tokens.kind(position - 1) != "period":
            return after + 1 + is_ordinal, (month, f"@d{int(day):02}")
    return after, (month,)
