"""The two learned stages, as plain array arithmetic that NumPy runs and the trainer differentiates.

Stage one ranks the candidates by the words alone. Stage two sees how each value fits, and gives the odds that each
candidate is the one meant. Every array has a leading axis of mentions, and every weight one of committee members.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

WEIGHTS = Path(__file__).with_name("weights.npz")
IMPOSSIBLE = -30.0
WORKING_BYTES = 8 * 2**20
Tensor = Any  # an array of NumPy's or of the trainer's


class Inputs(NamedTuple):
    mention: Tensor  # 1 × features
    descriptors: Tensor  # descriptors × features
    shared: Tensor  # candidates × descriptors
    only_first: Tensor
    only_second: Tensor
    candidates: Tensor  # candidates × features; a row of zeros is padding
    fit: Tensor  # candidates × features


def _log_softmax(scores: Tensor, arrays: Any) -> Tensor:
    scores = scores - arrays.amax(scores, axis=-2, keepdims=True)
    return scores - arrays.log(arrays.exp(scores).sum(axis=-2, keepdims=True))


def forward(
    inputs: Inputs, weights: Mapping[str, Tensor], arrays: Any = np, dropout: Callable[[Tensor], Tensor] = lambda x: x
) -> tuple[Tensor, Tensor]:
    """The log probability of each candidate after stage one and after stage two."""

    def linear(name: str, values: Tensor) -> Tensor:
        return values @ weights[name]

    def activate(name: str, total: Tensor) -> Tensor:
        return (total + weights[f"{name} bias"]).clip(min=0)

    padding = (inputs.candidates.any(axis=-1, keepdims=True) == 0) * IMPOSSIBLE
    words = dropout(activate("words", linear("words", dropout(inputs.mention))))
    names = activate("names", linear("names", inputs.descriptors) + linear("words to names", words))
    names = dropout(activate("descriptors", linear("descriptors", names)))
    in_sight = (names * inputs.descriptors[..., :1]).sum(axis=-2, keepdims=True) / 4
    pooled = arrays.concatenate(
        [part @ names for part in (inputs.shared, inputs.only_first, inputs.only_second)], axis=-1
    )
    context = linear("words to candidates", words) + linear("in sight", in_sight)
    hidden = activate("candidates", linear("pooled", pooled) + linear("candidates", inputs.candidates) + context)
    hidden = activate("hidden", linear("hidden", hidden))
    ranked = _log_softmax(linear("rank", hidden) + padding, arrays)

    odds = arrays.exp(ranked)
    fitting = (odds * inputs.fit[..., :1]).sum(axis=-2, keepdims=True)
    standing = arrays.concatenate([ranked.clip(min=-12) / 4, odds], axis=-1)
    outlook = arrays.concatenate(
        [arrays.log(fitting + 1e-5) / 4, fitting, odds[..., :1, :], arrays.amax(odds, axis=-2, keepdims=True)], axis=-1
    )
    total = (
        linear("carry", hidden) + linear("fit", inputs.fit) + linear("standing", standing) + linear("outlook", outlook)
    )
    decided = ranked + linear("decide", activate("decision", total)) + linear("fit directly", inputs.fit)
    return ranked, _log_softmax(decided + padding, arrays)


@cache
def trained_weights() -> dict[str, Tensor]:
    # Once it has freed a block this large, glibc keeps that much at hand. Otherwise it returns the memory of each pass
    # to the system, and fetching it again is a third of the model's time.
    np.empty(WORKING_BYTES, np.uint8)
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored}
