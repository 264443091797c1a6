"""The value that a cell or a string holds: "$ 1,460", "(4.1)%", "85.0±1.9", "12.5 kg", "yes", "—"."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from tieout.facts.model import Value
from tieout.facts.spelling import AmbiguousError, Spelling
from tieout.facts.vocabulary import CURRENCY, MONTH, NO_VALUE, TRUTH
from tieout.language.numerals import Numeral, read_numeral

LONGEST_FIGURE = 64  # longer cells are text
MOST_DECIMALS = 324  # of the smallest float

DIGITS = r"(?:[1-9]\d{0,2}(?:['’ \u00a0\u202f\u2009]\d{3})+(?!\d)|[0-9]+)(?:[.,]\d+)*|\.\d+"
FOOTNOTE = r"(?:\((?:\d|[a-z])(?:, ?(?:\d|[a-z]))*\)|\[\w\]|[*†‡]++)"
_REMARK = r"\([^\W\d_][^()]{2,30}\)"  # "$26.57 (Apr 2020)"
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.([0-9]{1,30}))?")
_FIGURE = re.compile(
    rf"""(?:[~≈*']++|(?:about|approx\.?|ca\.)\s)?(?P<before>(?:[-−–+(\s]|{CURRENCY})*+)
    (?P<digits>{DIGITS})(?P<exponent>[eE][-+]?[0-9]{{1,3}})?(?:[.,]-|\.)?
    (?P<percent>\s*%)?
    (?:\s*\(?(?:±|\+/?-)\s*(?P<spread>{DIGITS})(?:\s?%)?\)?|\s\((?!\d\))(?P<aside>{DIGITS})\s?(?P<share>%)?\))?
    (?P<closed>\s*\))?(?P<minus>-$)?
    (?P<unit>\s*(?:[^\W\d_¹⁴-⁹]|[%‰°$€£¥₹×/])(?:[^\W\d]|[%°$€£¥₹/·.\s]|(?<=[mO])[23])*?)?
    \)?(?:\s*{FOOTNOTE}|[¹⁴-⁹])*+(?:\s{_REMARK})?""",
    re.VERBOSE,
)
_NOT_A_UNIT = re.compile(rf"(?i:st|nd|rd|th|\s*{MONTH}.*)|[A-Za-z]{{8,}}|[ADFHIQ]|\s*[A-Z][a-z]+ [A-Z][a-z].*")
_DASH = re.compile(r"[$€£(\s]*[-−–—‒]+[\s%)€]*|\.+|\*+")
POINT_IS_USUAL = {".": ".", ",": "."}


class Cell(NamedTuple):
    value: Value
    decimals: int = 0
    marks: tuple[str, ...] = ()  # the unit as the cell itself writes it
    second: tuple[str, Cell] | None = None  # a further figure with its label: "85.0±1.9", "12 (34%)"


def literal(text: str) -> Cell:
    """A number as programs write it."""
    value = float(text)
    if not math.isfinite(value):
        return Cell(None)
    mantissa, _, exponent = text.lower().partition("e")
    decimals = len(mantissa.partition(".")[2])
    return Cell(value, int(min(max(decimals - float(exponent), 0), MOST_DECIMALS)) if exponent else decimals)


def is_figure(text: str) -> bool:
    return _PLAIN.fullmatch(text) is not None or _match_figure(text) is not None


def is_blank(text: str) -> bool:
    """Whether the text says "no value"."""
    return not text or text.lower() in NO_VALUE or (len(text) < 12 and _DASH.fullmatch(text) is not None)


class CellReader:
    """Reads the cells of one file, whose other figures settle what "1,234" means."""

    def __init__(self, texts: Callable[[], Iterable[str]], spelling: Spelling, usual: Mapping[str, str]) -> None:
        """`usual` gives, for the mark in such a number, the decimal mark to assume where there is no clue."""
        self.spelling = spelling
        self._texts = texts
        self._usual = usual

    def read(self, text: str) -> Cell:
        if (plain := _PLAIN.fullmatch(text)) and (decimals := len(plain[1] or "")) != 3:
            return Cell(float(text), decimals)
        found = _match_figure(text)
        if found is None:
            return Cell(None if is_blank(text) else TRUTH.get(text.lower(), text))
        before = found["before"]
        signs = (re.sub(r"[-−–+(\s]", "", before), found["percent"] or "", found["unit"] or "")
        if signs == ("", "", "M"):
            signs = ("", "", "million")  # a lone "m" would be metres
        unit = " ".join(sign.strip() for sign in signs if sign)
        marks = (unit,) if unit else ()
        minus = "-" if found["minus"] or any(sign in before for sign in "-−–(") else ""
        cell = self.number(found["digits"], marks, minus, found["exponent"] or "")
        if found["share"]:
            return cell._replace(second=("%", self.number(found["aside"], ("%",))))
        spread = found["spread"] or found["aside"]
        return cell._replace(second=("sd", self.number(spread, marks))) if spread else cell

    def number(self, digits: str, marks: tuple[str, ...] = (), sign: str = "", exponent: str = "") -> Cell:
        numeral = self._numeral(digits)
        if numeral is None:
            return Cell(None)
        if exponent:
            return literal(f"{sign}{numeral.value:.{numeral.decimals}f}{exponent}")._replace(marks=marks)
        return Cell(-numeral.value if sign and numeral.value else numeral.value, numeral.decimals, marks)

    def _numeral(self, digits: str) -> Numeral | None:
        if self._shown_mark:
            return read_numeral(digits, self._shown_mark)
        with_point, with_comma = read_numeral(digits, "."), read_numeral(digits, ",")
        if not with_point or not with_comma or with_point.value == with_comma.value:
            return with_point
        mark = self.spelling.decimal_mark or self._usual.get(digits[-4])
        if mark is None:
            small, large = sorted([with_point.value, with_comma.value])
            raise AmbiguousError(
                digits,
                f"could be {large:.0f} or about {small:.0f}, and no other figure in the file shows which",
                'decimal_mark = "." or ","',
            )
        return with_point if mark == "." else with_comma

    @cached_property
    def _shown_mark(self) -> str | None:
        """The decimal mark that nine in ten of the telling figures have."""
        shown = {".": 0, ",": 0}
        for text in self._texts():
            if ("," in text or "." in text) and (found := _match_figure(text.strip())):
                one, other = read_numeral(found["digits"], "."), read_numeral(found["digits"], ",")
                if one and one == other:
                    shown[one.decimal_mark] += 1
        return next((mark for mark, count in shown.items() if count > 0.9 * sum(shown.values())), None)


def _match_figure(text: str) -> re.Match[str] | None:
    found = _FIGURE.fullmatch(text) if len(text) <= LONGEST_FIGURE else None
    if found is None or read_numeral(found["digits"], ".") is None:
        return None
    unit = found["unit"]
    return None if unit and (len(unit.split()) > 3 or _NOT_A_UNIT.fullmatch(unit)) else found
