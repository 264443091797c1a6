"""Digits to values and back, in any of the ways that people group them."""

from __future__ import annotations

import re
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import NamedTuple

LONGEST_NUMERAL = 40
GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:,\d\d)*(,)\d{3}|(\D)\d{3}(?:\2\d{3})*)")
EXPONENT = re.compile(r"[eE](?=[-+−]?\d)|\s?[×x·]\s?10")
NOT_A_DIGIT = re.compile("[^0-9]")
PLAIN_EXPONENT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
COMMA_DECIMALS = re.compile(r"(?<![\d.,])\d+,\d\d?(?![\d,.]\d|\d)")
POINT_DECIMALS = re.compile(r"(?<![\d.,])\d+\.\d\d?(?![\d,.]\d|\d|\.)")


class Numeral(NamedTuple):
    value: float
    decimals: int
    decimal_mark: str
    group_mark: str  # empty where the digits are not grouped


def read_numeral(text: str, usual_mark: str) -> Numeral | None:
    """None for digits that are no number, such as 1.2.3. The usual decimal mark settles only "1,234"."""
    if len(text) > LONGEST_NUMERAL:
        return None
    if text.isdecimal():
        return Numeral(float(text), 0, usual_mark, "")
    digits, *exponent = EXPONENT.split(text)
    power = int(exponent[0].translate(PLAIN_EXPONENT)) if exponent else 0
    grouped = GROUPED.fullmatch(digits)
    if grouped and not (digits.count(usual_mark) == 1 and usual_mark in grouped.groups()):
        whole, mark, fraction = digits, "," if "." in digits else "." if "," in digits else usual_mark, ""
    else:
        cut = max(digits.rfind("."), digits.rfind(","))
        whole, mark, fraction = (digits[:cut], digits[cut], digits[cut + 1 :]) if cut >= 0 else (digits, usual_mark, "")
        grouped = GROUPED.fullmatch(whole)
    if abs(power) > 100 or mark in whole or not (grouped or f"0{whole}".isdecimal()) or not f"0{fraction}".isdecimal():
        return None
    value = float(f"0{NOT_A_DIGIT.sub('', whole)}.{fraction}e{power}") if digits.isascii() or grouped else 0.0
    return Numeral(value, len(fraction) - power, mark, (grouped[1] or grouped[2]) if grouped else "")


def write_numeral(value: float, decimals: int, decimal_mark: str, group_mark: str) -> str:
    with localcontext(prec=500):
        rounded = Decimal(f"{value:.14g}").quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP)
    return f"{rounded:,f}".translate({ord(","): group_mark, ord("."): decimal_mark})


def decimal_mark_of(text: str, usual_mark: str) -> str:
    """The language's usual mark, unless this writer plainly and only uses the other."""
    counts = {",": len(COMMA_DECIMALS.findall(text)), ".": len(POINT_DECIMALS.findall(text))}
    other = "," if usual_mark == "." else "."
    return other if counts[other] > 1 and not counts[usual_mark] else usual_mark
