"""The value that a cell or a string holds: "$ 1,460", "(4.1)%", "85.0±1.9", "12.5 kg", "yes", "—"."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from tieout.facts.model import Value
from tieout.facts.vocabulary import CURRENCY, MONTH, NO_VALUE, TRUTH

LONGEST_FIGURE = 64  # longer cells are text

_GROUPING = "'’ \u00a0\u202f\u2009"
DIGITS = rf"(?:\d{{1,3}}(?:[{_GROUPING}]\d{{3}})+(?!\d)|\d+)(?:[.,]\d+)*|\.\d+"
FOOTNOTE = r"(?:\((?:\d|[a-z])(?:, ?(?:\d|[a-z]))*\)|\[\w\]|[*†‡]+)"
_FIGURE = re.compile(
    rf"""[~≈]?(?P<before>(?:[-−–+(\s]|{CURRENCY})*)
    (?P<digits>{DIGITS})(?P<exponent>[eE][-+]?\d{{1,3}})?\.?
    (?P<percent>\s*%)?(?:\s*\(?(?:±|\+/?-)\s*(?P<spread>{DIGITS})\)?)?
    (?P<closed>\s*\))?(?P<minus>-$)?
    (?P<unit>\s*(?:[^\W\d_]|[%‰°$€£¥₹×/])(?:[^\W\d]|[%°$€£¥₹/·.\s-]|(?<=[mO])[23])*?)?
    (?P<closed_late>\))?(?:\s*{FOOTNOTE}|[¹⁴-⁹])*""",
    re.VERBOSE,
)
_NOT_A_UNIT = re.compile(rf"(?i:st|nd|rd|th|\s*{MONTH}.*)|[A-Za-z]{{6,}}|[ACDFHIJQ]|\s*[A-Z][a-z]+ [A-Z].*|.*-.*")
_DASH = re.compile(r"[$€£(\s]*[-−–—‒]+[\s%)]*|\.+|\*+")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WELL_FORMED = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+)(?:\.\d+)?"),
    ",": re.compile(r"(?:\d+|[1-9]\d{0,2}(?:\.\d{3})+)(?:,\d+)?"),
}
_UNGROUP = str.maketrans("", "", _GROUPING)


class Cell(NamedTuple):
    value: Value
    decimals: int = 0
    marks: tuple[str, ...] = ()  # the unit as the cell itself writes it
    spread: Cell | None = None  # after ±


class AmbiguousNumberError(ValueError):
    """Nothing tells whether the mark in these digits is a decimal mark."""


def literal(text: str) -> Cell:
    """A number as programs write it."""
    value = float(text)
    if not math.isfinite(value):
        return Cell(None)
    mantissa, _, exponent = text.lower().partition("e")
    decimals = len(mantissa.partition(".")[2])
    return Cell(value, min(max(decimals - int(float(exponent)), 0), 324) if exponent and value else decimals)


def is_figure(text: str) -> bool:
    return _match_figure(text) is not None


def is_blank(text: str) -> bool:
    """Whether the text says "no value"."""
    return not text or text.lower() in NO_VALUE or (len(text) < 12 and _DASH.fullmatch(text) is not None)


class CellReader:
    """Reads the cells of one file, whose other figures settle what "1,234" means."""

    def __init__(self, texts: Callable[[], Iterable[str]], decimal_mark: str | None, usual: dict[str, str]) -> None:
        """`usual` gives, for the mark in such a number, the decimal mark to assume where the file has no clue."""
        self._texts = texts
        self._decimal_mark = decimal_mark
        self._usual = usual

    def read(self, text: str) -> Cell:
        found = _match_figure(text)
        if found is None:
            return Cell(None if is_blank(text) else TRUTH.get(text.lower(), text))
        before = found["before"]
        signs = (before.strip("-−–+() \u00a0\u202f"), found["percent"] or "", found["unit"] or "")
        marks = tuple(sign.strip() for sign in signs if sign)
        negative = found["minus"] or any(sign in before for sign in "-−–(")
        value, decimals, *_ = literal(self.plain(found["digits"]) + (found["exponent"] or ""))
        spread = literal(self.plain(found["spread"]))._replace(marks=marks) if found["spread"] else None
        return Cell(-value if negative and isinstance(value, float) and value else value, decimals, marks, spread)

    def plain(self, digits: str) -> str:
        """Well-formed digits without grouping, and with a decimal point."""
        mark = _decimal_mark_of(digits)
        if mark is None:
            mark = self._decimal_mark or self._shown_mark or self._usual.get(digits[-4])
        if mark is None:
            raise AmbiguousNumberError(digits)
        digits = digits.translate(_UNGROUP)
        return digits.replace(",", "") if mark == "." else digits.replace(".", "").replace(",", ".")

    @cached_property
    def _shown_mark(self) -> str | None:
        figures = (_match_figure(text.strip()) for text in self._texts() if "," in text or "." in text)
        marks = {_decimal_mark_of(found["digits"]) for found in figures if found and not found["digits"].isdigit()}
        marks.discard(None)
        return marks.pop() if len(marks) == 1 else None


def is_well_formed(digits: str) -> bool:
    """False for dates and versions: 1.2.2025."""
    return _decimal_mark_of(digits) != ""


def _decimal_mark_of(digits: str) -> str | None:
    """None if it could be either, "" if these digits are not a number."""
    if _EITHER_WAY.fullmatch(digits):
        return None
    digits = digits.translate(_UNGROUP)
    if "," not in digits and digits.count(".") < 2:
        return "."
    return next((mark for mark, pattern in _WELL_FORMED.items() if pattern.fullmatch(digits)), "")


def _match_figure(text: str) -> re.Match[str] | None:
    found = _FIGURE.fullmatch(text) if len(text) <= LONGEST_FIGURE else None
    if found is None or not is_well_formed(found["digits"]) or not is_well_formed(found["spread"] or "0"):
        return None
    unit = found["unit"]
    return None if unit and (len(unit.split()) > 3 or _NOT_A_UNIT.fullmatch(unit)) else found
