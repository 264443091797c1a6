"""From the unit of a fact to the unit of a figure."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from tieout.language.units import AMBIGUOUS, NO_UNIT, PROPORTIONS, Unit, meanings, same_currency

Clash = Literal["", "currency", "points", "dimension"]
UNSTATED = ("", "fraction")
LETTER_SCALES = {"k": 1e3, "m": 1e6}
LARGEST_FRACTION = 1.0
LESS_PLAIN = 5


class Conversion(NamedTuple):
    factors: tuple[float, ...]  # each way that the data's number may turn into the writer's; the plainest first
    clash: Clash = ""
    stated: bool = True  # the data states its unit and scale, so another is a slip
    if_fraction: tuple[float, ...] = ()  # the ways for a number that is small enough to be a fraction

    def factors_for(self, value: float) -> tuple[float, ...]:
        return self.if_fraction if self.if_fraction and abs(value) <= LARGEST_FRACTION else self.factors

    def factor_for(self, value: float, written: float) -> float:
        """The plainest factor, unless another brings the value far nearer to what was written."""
        factors = self.factors_for(value)
        if len(factors) == 1 or not value or not written:
            return factors[0]
        wanted, best, least = abs(written / value), factors[0], math.inf
        for factor in factors:
            gap = (factor / wanted if factor > wanted else wanted / factor) * (
                LESS_PLAIN if factor != factors[0] else 1
            )
            if gap < least:
                best, least = factor, gap
        return best


@lru_cache(maxsize=1 << 14)
def conversion(data: Unit, written: Unit, implied_scale: float = 0) -> Conversion:
    """`implied_scale` is the one that the document's other figures give to data that states none."""
    if data.dimension == AMBIGUOUS:
        meant, bare = (conversion(unit, written, implied_scale) for unit in (_resolve(data, written), NO_UNIT))
        return meant._replace(factors=tuple(dict.fromkeys(meant.factors + bare.factors)))
    if written.dimension in ("percent", "points"):
        return _to_proportion(data, written)
    if written.dimension == "multiple" or (not written.dimension and data.dimension in ("percent", "points")):
        factors = (1.0,) if written.dimension else (1.0, 0.01)
        return Conversion(factors, "dimension" if written.scale != 1 else "", stated=False)
    clash = _clash(data, written)
    if clash == "dimension":
        return Conversion((data.scale / written.scale,), clash)
    is_stated = data.scale != 1 or (data.firm and data.dimension not in UNSTATED)
    may_be_percent = data.dimension in UNSTATED and written == NO_UNIT
    amounts = tuple(dict.fromkeys(_amount_factors(data, written, implied_scale)))
    return Conversion(amounts, clash, is_stated, (1.0, 100.0) * may_be_percent)


def _amount_factors(data: Unit, written: Unit, implied_scale: float) -> Iterator[float]:
    plain = data.scale / written.scale
    if data.dimension == written.dimension:
        plain *= data.factor / written.factor * (written.per_factor / data.per_factor if data.per == written.per else 1)
    yield plain
    if written.scale == 1 and data.scale != 1:
        yield plain / data.scale  # the figure as the table shows it
    if written.scale != 1 and not written.firm:
        yield plain * written.scale  # a header's scale need not hold for every row
    if data.scale == 1 and not data.firm:
        yield plain * (implied_scale or written.scale)
    if data.dimension in UNSTATED and written.factor < 1 and written.dimension == "money":
        yield plain / written.factor  # cents


def _resolve(data: Unit, written: Unit) -> Unit:
    fitting = [unit for unit in meanings(data) if unit.dimension == written.dimension]
    if fitting and not written.per:
        return next((unit for unit in fitting if unit.factor == written.factor), fitting[0])
    is_scale = data.symbol in LETTER_SCALES and (written.scale != 1 or data.symbol == "k")
    return Unit(scale=LETTER_SCALES[data.symbol]) if is_scale else NO_UNIT


def _to_proportion(data: Unit, written: Unit) -> Conversion:
    if data.dimension in ("percent", "points"):
        factor = data.factor / written.factor
        is_slip = data.dimension == "points" and written.dimension == "percent" and written.firm
        return Conversion(
            (factor,), "points" if is_slip else "", if_fraction=(factor, factor * 100)
        )  # fractions under _pct are common
    if data.dimension == "fraction" and data.firm:
        return Conversion((100 / written.factor,))
    as_fraction, as_percent = 100 / written.factor, 1 / written.factor
    clash: Clash = "dimension" if data.firm and written.firm else ""
    return Conversion(tuple(dict.fromkeys((as_percent, as_fraction, 1.0))), clash, False, (as_fraction, as_percent))


def _clash(data: Unit, written: Unit) -> Clash:
    if data.dimension in UNSTATED or not written.dimension:
        return ""
    if data.dimension != written.dimension:
        return "dimension" if (data.firm or data.dimension in PROPORTIONS) and written.firm else ""
    return "" if same_currency(data.currency, written.currency) or not written.firm else "currency"
