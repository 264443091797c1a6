"""Does a written figure agree with a quantity? The tolerance is the written precision."""

from __future__ import annotations

import math
from decimal import Decimal

from tieout.claims.evaluator import Quantity
from tieout.language.conversion import conversion
from tieout.language.figures import Figure

SLACK = 1 + 1e-9  # a tie may be rounded either way
WIDEST_ROUNDING = 0.1  # of the figure, where a hedge lets its zeros all be rounding
LOOSEST_HEDGE = 0.015


def accepted_range(figure: Figure) -> tuple[float, float]:
    """The magnitudes, in the writer's unit and scale, that the figure is true of."""
    size, step = abs(figure.value), 10.0**-figure.decimals
    rounded_zeros = max(0, figure.trailing_zeros - (figure.significant_digits < 2))
    half = step * 10**rounded_zeros / 2 * SLACK
    if not figure.hedge:
        return size - half, size + half
    if figure.form == "fraction":
        half = loose = size * WIDEST_ROUNDING
    else:
        rounding = min(step * 10**figure.trailing_zeros / 2, size * WIDEST_ROUNDING)
        loose = max(half, rounding, min(step, size * WIDEST_ROUNDING), size * LOOSEST_HEDGE) * SLACK
    if figure.hedge in ("over", "under"):
        return (size - step / 2, math.inf) if figure.hedge == "over" else (0, size + step / 2)
    below = {"nearly": 1.5 * loose, "just_over": half}.get(figure.hedge, loose)
    above = {"nearly": half, "just_over": 1.5 * loose}.get(figure.hedge, loose)
    return size - below, size + above


def data_rounding(value: float, decimals: int | None) -> float:
    """How far a stored value may be from the one it was rounded from. A lone digit (0.5) is taken as exact."""
    if decimals is None or abs(value) * 10.0 ** min(decimals, 20) < 10:
        return 0
    return 10.0**-decimals / 2


def covers(figure: Figure, accepted: tuple[float, float], value: float, rounding: float = 0) -> bool:
    """`value` and its `rounding` are in the writer's unit.

    Words may carry a minus ("a loss of 5"), and a minus may carry a word (-5% for a reduction of 5%), so only a
    written plus is held to its sign.
    """
    if figure.signed and value < 0 < figure.value:
        return False
    is_coarser = rounding > 10.0**-figure.decimals  # then compare at the data's precision
    return accepted[0] <= abs(value) <= accepted[1] or (is_coarser and abs(abs(value) - abs(figure.value)) < rounding)


def agrees(figure: Figure, quantity: Quantity) -> bool:
    """True if the figure states the quantity, at the written precision and in the writer's unit."""
    if not isinstance(quantity.value, Decimal):
        return False
    value, route = float(quantity.value), conversion(quantity.unit, figure.unit)
    accepted, rounding = accepted_range(figure), data_rounding(value, quantity.decimals)
    return route.clash in ("", "points") and any(
        covers(figure, accepted, value * factor, rounding * factor) for factor in route.factors_for(value)
    )
