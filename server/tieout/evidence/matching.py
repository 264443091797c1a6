"""Does a source's figure say what the report's figure says? First the value, then the words around it."""

from __future__ import annotations

from tieout.claims.agreement import accepted_range
from tieout.evidence.statements import NamedFigure
from tieout.language.figures import Figure
from tieout.language.units import same_currency

ONE_SIDED = ("over", "under")


def magnitude(figure: Figure) -> float:
    """In the base unit of its dimension, so that 1.2 GWh and 1,200 MWh are one."""
    return abs(figure.value) * figure.unit.size / figure.unit.per_factor


def magnitudes(figure: Figure) -> tuple[float, float]:
    """Those that the figure is true of."""
    low, high = accepted_range(figure)
    size = figure.unit.size / figure.unit.per_factor
    return low * size, high * size


def is_comparable(written: Figure, stated: Figure) -> bool:
    first, second = written.unit, stated.unit
    return first.dimension == second.dimension and (first.per == second.per or not first.per or not second.per)


def has_value_of(written: Figure, stated: Figure) -> bool:
    """The report may round a source's figure, but never sharpen it."""
    if not is_comparable(written, stated) or not same_currency(written.unit.currency, stated.unit.currency):
        return False
    if (written.value < 0) != (stated.value < 0) or (stated.hedge in ONE_SIDED and written.hedge != stated.hedge):
        return False
    low, high = magnitudes(written)
    one_has_rate = written.unit.per != stated.unit.per
    rate = stated.unit.per_factor / written.unit.per_factor if one_has_rate else 1
    return low <= magnitude(stated) * rate <= high


def is_at_odds(written: NamedFigure, stated: NamedFigure) -> bool:
    """Whatever their values, one is negated, goes the other way, or is of another period."""
    if written.is_negated != stated.is_negated or written.direction * stated.direction < 0:
        return True
    grains = {period[1] for period in stated.periods}
    return any(period[1] in grains for period in written.periods - stated.periods)


def likeness(written: NamedFigure, stated: NamedFigure) -> float:
    """The share of the words naming the report's figure that name the source's too."""
    total = sum(written.words.values())
    return sum(weight * stated.weight(term) for term, weight in written.words.items()) / total if total else 0
