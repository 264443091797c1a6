"""Dates in ISO form, so that a key survives a spreadsheet's way of saving them."""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import date, timedelta

from tieout.facts.spelling import AmbiguousError

_MIDNIGHT = r"(?:[ T]0?0:00(?::00(?:\.0+)?)?(?:Z|\+00:00)?| 12:00(?::00)? AM)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})([-/.])(\d\d?)\2(\d\d?){_MIDNIGHT}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/]|\. ?)(\d\d?)\2((?:19|20)\d\d|(?<=/)\d\d|(?<=\d\d\.\d\d\.)\d\d){_MIDNIGHT}")
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_DAY_MONTH = re.compile(r"(?P<day>\d\d?)[- ](?P<month>[A-Za-z]{3})[- ](?P<year>\d{4}|\d\d)")
_MONTH_DAY = re.compile(r"(?P<month>[A-Za-z]{3}) (?P<day>\d\d?), (?P<year>\d{4})")
_SERIAL = re.compile(r"[2-6]\d{4}")
_DAY_IN_MILLISECONDS = 86_400_000


def iso_dates(texts: Collection[str], order: str | None, serials: bool = False) -> dict[str, str]:
    """The ISO form of each date among the texts of one column or header row. With `serials`, 45658 is a date."""
    dates: dict[str, date | None] = {}
    day_first: dict[str, date | None] = {}
    month_first: dict[str, date | None] = {}
    for text in texts:
        if not text[-1:].isdigit() and not text[:1].isdigit():
            continue
        if (found := _DAY_MONTH.fullmatch(text) or _MONTH_DAY.fullmatch(text)) and found["month"] in _MONTHS:
            dates[text] = _date(found["year"], str(_MONTHS.index(found["month"]) + 1), found["day"])
        elif serials and _SERIAL.fullmatch(text):
            dates[text] = date(1899, 12, 30) + timedelta(days=int(text))  # as spreadsheets count
        elif found := _YEAR_FIRST.fullmatch(text):
            dates[text] = _date(found[1], found[3], found[4])
        elif found := _YEAR_LAST.fullmatch(text):
            (dates if "." in found[2] else day_first)[text] = _date(found[4], found[3], found[1])
            if "." not in found[2]:
                month_first[text] = _date(found[4], found[1], found[3])
        elif text.isdecimal() and len(text) in (12, 13) and int(text) % _DAY_IN_MILLISECONDS == 0:
            dates[text] = date(1970, 1, 1) + timedelta(milliseconds=int(text))  # as pandas writes them
    dates |= _either(day_first, month_first, order)
    return {text: day.isoformat() for text, day in dates.items() if day}


def _either(
    day_first: dict[str, date | None], month_first: dict[str, date | None], order: str | None
) -> dict[str, date | None]:
    possible = [reading for reading in (day_first, month_first) if all(reading.values())]
    if len(possible) < 2 or day_first == month_first:
        return possible[0] if possible else {}
    if order:
        return day_first if order == "dmy" else month_first
    for reading, other in ((day_first, month_first), (month_first, day_first)):
        if _starts_months(reading.values()) and not _is_a_few_days(other.values()):
            return reading
    text = next(text for text in day_first if day_first[text] != month_first[text])
    doubt = f"could be {day_first[text]} or {month_first[text]}, and no other date beside it shows which"
    raise AmbiguousError(text, doubt, 'date_order = "dmy" or "mdy"')


def _starts_months(days: Collection[date | None]) -> bool:
    return len(days) > 2 and all(day and day.day == 1 for day in days)


def _is_a_few_days(days: Collection[date | None]) -> bool:
    ordinals = [day.toordinal() for day in days if day]
    return max(ordinals) - min(ordinals) < len(ordinals) < 12


def _date(year: str, month: str, day: str) -> date | None:
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    try:
        return date(century + int(year), int(month), int(day))
    except ValueError:
        return None
