"""Rebuild the binder's weights from the labelled reports in training/corpus.

python training/train.py [--hold-out REGEX] [--output FILE]
"""

from __future__ import annotations

import argparse
import math
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch

from examples import Example, Json, examples_of, read_cases
from templates import templated
from tieout.binding.context import ANCHORS, BEFORE, FAR_ANCHORS, RINGS
from tieout.binding.network import WEIGHTS, Inputs, forward
from variants import variants_of

CORPUS = Path(__file__).with_name("corpus")
WORDS, NAMES, DESCRIPTORS, CANDIDATES, HIDDEN, DECISION = 48, 64, 32, 64, 48, 48
BATCH = 64
VARIANTS = 3
SHARE_OF_USUAL = 0.45
PLANT_IN_TEMPLATES = 0.25
EPOCHS = 4
LEARNING_RATE = 4e-3
USUAL_DECAY = 0.15
# The words around a mention are many and easily memorised; the fit of a value is neither.
WEIGHT_DECAY = {"words": 0.6, **dict.fromkeys(("fit", "fit directly", "standing", "outlook", "decide"), 0.02)}
DROPOUT = 0.17
BLINDFOLD = 0.1  # the chance that a ring of context is hidden, so that no one ring is relied on
CONTEXT_COLUMNS = [RINGS.index(name) for name in (*BEFORE[:9], *ANCHORS, *FAR_ANCHORS)]

Weights = dict[str, torch.Tensor]
Batch = tuple[Inputs, torch.Tensor, torch.Tensor]


def initial_weights(sample: Inputs) -> Weights:
    mention, descriptors, *_, candidates, fit = (array.shape[-1] for array in sample)
    shapes = {
        "words": (mention, WORDS),
        "names": (descriptors, NAMES),
        "words to names": (WORDS, NAMES),
        "descriptors": (NAMES, DESCRIPTORS),
        "words to candidates": (WORDS, CANDIDATES),
        "in sight": (DESCRIPTORS, CANDIDATES),
        "pooled": (3 * DESCRIPTORS, CANDIDATES),
        "candidates": (candidates, CANDIDATES),
        "hidden": (CANDIDATES, HIDDEN),
        "rank": (HIDDEN, 1),
        "carry": (HIDDEN, DECISION),
        "fit": (fit, DECISION),
        "standing": (2, DECISION),
        "outlook": (4, DECISION),
        "decide": (DECISION, 1),
        "fit directly": (fit, 1),
    }
    weights = {name: torch.randn(shape) / max(shape[0], 16) ** 0.5 for name, shape in shapes.items()}
    biases = {
        "words": WORDS,
        "names": NAMES,
        "descriptors": DESCRIPTORS,
        "candidates": CANDIDATES,
        "hidden": HIDDEN,
        "decision": DECISION,
    }
    weights |= {f"{name} bias": torch.zeros(1, size) for name, size in biases.items()}
    return {name: weight.requires_grad_() for name, weight in weights.items()}


def padded(arrays: Sequence[np.ndarray]) -> torch.Tensor:
    stacked = np.zeros((len(arrays), *np.max([array.shape for array in arrays], axis=0)), arrays[0].dtype)
    for target, array in zip(stacked, arrays, strict=True):
        target[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(stacked)


def batches_of(examples: Sequence[Example], random: np.random.Generator) -> Iterator[Batch]:
    """Examples of like size go together, so that little is padding."""
    sizes = np.array([len(example.answers) for example in examples]) * random.uniform(0.85, 1.15, len(examples))
    order = np.argsort(sizes)
    for start in random.permutation(range(0, len(order), BATCH)):
        inputs, answers, weights = zip(*(examples[number] for number in order[start : start + BATCH]), strict=True)
        yield Inputs(*map(padded, zip(*inputs, strict=True))), padded(answers), torch.tensor(weights)


def loss_of(batch: Batch, weights: Weights) -> torch.Tensor:
    arrays, answers, importance = batch
    inputs = Inputs(*(tensor.float() for tensor in arrays))
    inputs.descriptors[..., CONTEXT_COLUMNS] *= torch.rand(len(answers), 1, len(CONTEXT_COLUMNS)) > BLINDFOLD
    stages = forward(inputs, weights, torch, partial(torch.nn.functional.dropout, p=DROPOUT))
    ranked, decided = (-stage[..., 0].masked_fill(~answers, -1e4).logsumexp(dim=-1) for stage in stages)
    return ((ranked + decided) * importance).sum() / importance.sum()


def train_member(examples: Sequence[Example], seed: int) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    random, weights = np.random.default_rng(seed), initial_weights(examples[0].inputs)
    groups = [
        {"params": [weight], "weight_decay": WEIGHT_DECAY.get(name, USUAL_DECAY)} for name, weight in weights.items()
    ]
    optimiser = torch.optim.AdamW(groups, LEARNING_RATE, fused=True)
    steps = EPOCHS * math.ceil(len(examples) / BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    for _ in range(EPOCHS):
        for batch in batches_of(examples, random):
            optimiser.zero_grad()
            loss_of(batch, weights).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 2.0, foreach=True)
            optimiser.step()
            schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}


EXAMPLES: list[Example] = []  # forked workers inherit it, which saves sending it to each


def _train_member(seed: int) -> dict[str, np.ndarray]:
    return train_member(EXAMPLES, seed)


def examples_with_variants(case: Json) -> list[Example]:
    examples = [
        example for each in (case, *variants_of(case, VARIANTS)) for example in examples_of(each, SHARE_OF_USUAL)
    ]
    if case["language"] == "en" and (plain := templated(case)):
        examples += examples_of(variants_of(plain, 1, PLANT_IN_TEMPLATES)[0])
    return examples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hold-out", default="^$", metavar="REGEX", help="leave out the cases whose id matches")
    parser.add_argument("--members", type=int, default=6, help="the size of the committee")
    parser.add_argument("--output", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    cases = [case for path in sorted(CORPUS.glob("*.jsonl")) for case in read_cases(path)]
    cases = [case for case in cases if not re.search(args.hold_out, case["id"])]
    with ProcessPoolExecutor() as pool:
        EXAMPLES.extend(example for found in pool.map(examples_with_variants, cases, chunksize=8) for example in found)
    print(f"{len(EXAMPLES)} examples from {len(cases)} reports", flush=True)
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        members = list(pool.map(_train_member, range(args.members)))
    np.savez(
        args.output, **{name: np.stack([each[name] for each in members]).astype(np.float16) for name in members[0]}
    )


if __name__ == "__main__":
    main()
