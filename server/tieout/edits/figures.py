"""Figures in the writer's format."""

from __future__ import annotations

import math
from decimal import Decimal

from tieout.claims.evaluator import Quantity
from tieout.language.conversion import conversion
from tieout.language.figures import Figure
from tieout.language.lexicon import lexicon
from tieout.language.numerals import EXPONENT, write_numeral
from tieout.language.phrases import split_list
from tieout.language.units import AMBIGUOUS, Unit

SIGNS = "+-−–"
DIGITS_IN_NEW_FIGURES = 3
DIGITS_IN_MESSAGES = 6
SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
MILLION = 1e6


def restate(figure: Figure, quantity: Quantity, earlier: Quantity | None = None) -> str | None:
    """The text that replaces `figure.text`, in the writer's precision, unit and locale; None if that is not certain.

    `earlier` is a quantity that the figure agreed with, which settles the scale where the data states none.
    """
    route, guide = conversion(quantity.unit, figure.unit), (earlier or quantity).value
    if not isinstance(quantity.value, Decimal) or not isinstance(guide, Decimal) or route.clash not in ("", "points"):
        return None
    if quantity.value * guide < 0 and not figure.text.startswith(tuple(SIGNS)):
        return None  # the words around it carry the old sign
    convention = -1 if earlier and figure.value < 0 < guide else 1  # a reduction, written with a minus
    return write_like(figure, convention * float(quantity.value) * route.factor_for(float(guide), figure.value))


def write_like(figure: Figure, value: float) -> str | None:
    """A value that is already in the writer's unit, written as the figure is."""
    has_sign = figure.text[0] in SIGNS
    if figure.form == "fraction" or (figure.signed and not has_sign and value * figure.value < 0):
        return None
    words = lexicon(figure.language)
    if figure.form == "word" and (names := words.number_names.get(round(abs(value)))):
        name = split_list(names)[0].rstrip("*")
        return name.capitalize() if figure.text[0].isupper() else name
    is_ungrouped = not figure.group_mark and abs(figure.value) >= 1000
    group = "" if is_ungrouped else figure.group_mark or _usual_group(figure)
    digits = _write_magnitude(figure, abs(value), group)
    if not has_sign:
        return digits
    if value < 0:
        return (figure.text[0] if figure.text[0] != "+" else "-") + digits
    return "+" + digits if figure.text[0] == "+" else digits


def _usual_group(figure: Figure) -> str:
    mark = lexicon(figure.language).group_mark
    return mark if mark != figure.decimal_mark else "\u00a0"


def _write_magnitude(figure: Figure, size: float, group: str) -> str:
    if figure.form == "digits" and (times := EXPONENT.search(figure.text)):
        decimals = len(figure.text[: times.start()].partition(figure.decimal_mark)[2])
        mantissa, power = f"{size:.{decimals}e}".split("e")
        power = str(int(power)).translate(SUPERSCRIPTS if times[0].endswith("10") else {})
        return mantissa.replace(".", figure.decimal_mark) + times[0] + power
    decimals = figure.decimals
    if (
        figure.trailing_zeros
        and size >= 100
        and (figure.hedge or figure.trailing_zeros > 1 < figure.significant_digits)
    ):
        decimals = max(-figure.trailing_zeros, _decimals_for(size, max(2, figure.significant_digits)))
        decimals = min(decimals, 0)
    if size:
        decimals = max(decimals, _decimals_for(size * 2, 1))  # never round a value away to zero
    if figure.hedge in ("over", "just_over", "under"):
        size = (math.ceil if figure.hedge == "under" else math.floor)(size * 10.0**decimals) / 10.0**decimals
    digits = write_numeral(size, decimals, figure.decimal_mark, group)
    return digits.removeprefix("0") if figure.text.lstrip(SIGNS).startswith(".") else digits


def _decimals_for(size: float, significant_digits: int) -> int:
    return significant_digits - 1 - math.floor(math.log10(size)) if size else 0


def write_quantity(quantity: Quantity, language: str = "en") -> str:
    """A quantity as a writer would put it in a new sentence: rounded sensibly, with its unit."""
    if not isinstance(quantity.value, Decimal):
        return write_exact(quantity)
    value, unit, words = float(quantity.value), quantity.unit, lexicon(language)
    if unit.dimension == "fraction" and abs(value) <= 1:
        value, unit = value * 100, Unit("percent", symbol="%")
    if unit.dimension == "money" and abs(value * unit.scale) >= MILLION:
        scale = 1000.0 ** min(int(math.log10(abs(value * unit.scale)) // 3), 4)
        value, unit = value * unit.scale / scale, unit._replace(scale=scale)
    return _write(value, DIGITS_IN_NEW_FIGURES, unit, words.code)


def write_exact(quantity: Quantity) -> str:
    """A quantity for a message or hover: the value as the data holds it, with its unit."""
    if not isinstance(quantity.value, Decimal):
        return str(quantity.value).lower() if isinstance(quantity.value, bool) else quantity.value
    value = float(quantity.value)
    digits = DIGITS_IN_MESSAGES if quantity.decimals is None or quantity.decimals > 4 else 15
    return _write(value, digits, quantity.unit, "en")


def _write(value: float, significant_digits: int, unit: Unit, language: str) -> str:
    words = lexicon(language)
    decimals = max(0, _decimals_for(abs(value), significant_digits))
    text = write_numeral(value, decimals, words.decimal_mark, words.group_mark)
    parts = [text.rstrip("0").rstrip(words.decimal_mark) if decimals else text]
    if unit.scale > 1 and (power := round(math.log10(unit.scale) / 3)) in range(1, 5):
        parts.append(words.table["scales"]["new"][power - 1])
    if unit.symbol == "%" and language == "en":
        return " ".join(parts) + "%"
    if unit.symbol.startswith(("$", "¥")):
        return unit.symbol[0] + " ".join(parts) + unit.symbol[1:]
    return " ".join([*parts, unit.symbol] if unit.symbol and unit.dimension != AMBIGUOUS else parts)
