"""How sure the model must be before we speak. docs/training.md says how these were set."""

from typing import NamedTuple


class Thresholds(NamedTuple):
    supported: float
    error: float
    doubtful: float
    tentative: float = 0.7  # for any finding on what may be no figure at all
    fix: float = 0.7  # the share of the odds of "wrong" that one value must have, for an error
    silent: float = 0.4  # the odds of "right" above which an undecided figure gets no warning


FIGURES = Thresholds(supported=0.7, error=0.8, doubtful=0.33)
WORDS = Thresholds(supported=0.75, error=0.8, doubtful=0.38)
RANKS_ERROR = 0.96
