"""The usual ways to get a figure wrong, each with its message and its fix."""

from __future__ import annotations

import math
from typing import NamedTuple

from tieout.binding.candidate_features import Table
from tieout.binding.candidates import Candidate
from tieout.checks.signs import has_own_sign
from tieout.claims.agreement import accepted_range, covers
from tieout.claims.results import Fix
from tieout.edits.figures import write_like
from tieout.language.figures import Figure
from tieout.language.lexicon import lexicon, word_file
from tieout.language.phrases import fold, split_list
from tieout.language.spans import Span
from tieout.language.units import Unit


class Slip(NamedTuple):
    span: Span
    remark: str = ""
    fixes: tuple[Fix, ...] = ()
    is_certain: bool = True


def replacement(span: Span, text: str | None) -> tuple[Fix, ...]:
    return (Fix(f"Replace with {text}", span, text),) if text else ()


def _with(figure: Figure, other: Span | None) -> Span:
    return Span(min(figure.span.start, other.start), max(figure.span.end, other.end)) if other else figure.span


def _states(figure: Figure, value: float) -> bool:
    return figure.hedge not in ("over", "under") and covers(figure, accepted_range(figure), value)


def diagnose(figure: Figure, table: Table, row: int, unit: Unit) -> Slip:
    """What went wrong, given that the figure means this candidate, whose data is in this unit."""
    candidate = table.candidates[row]
    is_signed = candidate.operation == "value" and has_own_sign(table.operands_of(row)[0].descriptors, table.index)
    if figure.value < 0 < candidate.value and not is_signed and candidate.operation != "change":
        candidate = candidate._replace(value=-candidate.value)  # the minus is the writer's own
    slip = slip_of(figure, candidate, unit, table.site.reading.passage.text)
    return slip if slip.remark else slip._replace(remark=_arithmetic(figure, table, row))


def slip_of(figure: Figure, candidate: Candidate, unit: Unit, text: str) -> Slip:
    """The slips of unit, currency and scale, which show without knowing how the value was derived."""
    if candidate.route.clash == "currency":
        return _currency(figure, candidate, unit, text)
    if candidate.route.clash == "dimension":
        return Slip(figure.whole, f"the data is in {unit.symbol}", is_certain=_states(figure, candidate.value))
    number = replacement(figure.span, write_like(figure, candidate.value))
    if unit.symbol and figure.unit.symbol and figure.unit_span and _is_unit_slip(figure, candidate, unit):
        is_symbol = figure.language == "en" or text[slice(*figure.unit_span)] == figure.unit.symbol
        word = (
            replacement(figure.unit_span, unit.symbol)
            if is_symbol and unit.factor != figure.unit.factor and not unit.per
            else ()
        )
        return Slip(
            _with(figure, figure.unit_span), f"the data is in {unit.symbol}, not {figure.unit.symbol}", word + number
        )
    power = round(math.log10(abs(candidate.value / figure.value))) if candidate.value and figure.value else 0
    if power and (figure.significant_digits > 1 or not power % 3) and _states(figure, candidate.value / 10.0**power):
        if not figure.unit.firm and candidate.route.stated and not power % 3:
            return Slip(figure.span, "the digits agree, but the text states no unit or scale", number, is_certain=False)
        if not candidate.route.stated:
            return Slip(figure.whole, "the digits agree, but the data states no unit or scale", is_certain=False)
        if figure.scale_span and not power % 3:
            return _scale(figure, figure.scale_span, power, text, number)
    return Slip(figure.span, "", number)


def _is_unit_slip(figure: Figure, candidate: Candidate, unit: Unit) -> bool:
    differs = unit.factor != figure.unit.factor or (
        unit.per == figure.unit.per and unit.per_factor != figure.unit.per_factor
    )
    as_stored = candidate.value / candidate.factor * unit.scale / figure.unit.scale
    return unit.dimension == figure.unit.dimension and differs and _states(figure, as_stored)


def _currency(figure: Figure, candidate: Candidate, unit: Unit, text: str) -> Slip:
    remark = f"the data is in {unit.currency}"
    if not figure.unit_span or not _states(figure, candidate.value):
        return Slip(figure.whole, remark, is_certain=False)  # it may have been converted
    spellings = split_list(word_file("units")["currencies"][unit.currency])
    sign = "$" if unit.currency == "USD" else spellings[-1].upper()
    is_sign = not text[slice(*figure.unit_span)].isalpha()
    written = (
        sign if is_sign and not sign.isalpha() else unit.currency + " " * (figure.unit_span.end == figure.span.start)
    )
    return Slip(figure.whole, remark, replacement(figure.unit_span, written))


def _scale(figure: Figure, span: Span, power: int, text: str, number: tuple[Fix, ...]) -> Slip:
    written = text[slice(*span)]
    scale = lexicon(figure.language).scales.get(fold(written))
    place = round(math.log10(figure.unit.scale) + power) // 3 - 1
    if not scale or place not in range(len(scale.style)):
        return Slip(_with(figure, span), "the scale is off", number)
    word = scale.style[place].upper() if written.isupper() else scale.style[place]
    word = word.capitalize() if written.istitle() else word
    return Slip(_with(figure, span), f"“{written}” should be “{word}”", replacement(span, word))


def _arithmetic(figure: Figure, table: Table, row: int) -> str:
    operation, left, right = table.candidates[row].operation, table.left[row], table.right[row]
    if operation == "change" and left and _states(figure, 100 * (left - right) / left):
        return f"{figure.text} takes the wrong base"
    if operation == "change" and any(_states(figure, (left - right) * factor) for factor in (1, 100)):
        return f"{figure.text} is the difference in points, not in per cent"
    if operation == "difference" and right and _states(figure, 100 * (left / right - 1)):
        return f"{figure.text} is the change in per cent"
    return ""
