"""Does a written figure agree with a quantity?"""

from __future__ import annotations

from tieout.claims.evaluator import Quantity
from tieout.language.figures import Figure


def agrees(figure: Figure, quantity: Quantity) -> bool:
    """True if the figure states the quantity, at the written precision and in the writer's unit."""
    return abs(float(quantity.value) - figure.value) <= 0.5 * 10**-figure.decimals
