"""Labelled cases to training examples: what the binder is asked about each mention, and the right answers."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tieout.binding.binder import Binder, Question, anchor_from
from tieout.binding.candidates import NOTHING
from tieout.binding.context import sites_of
from tieout.binding.network import Inputs
from tieout.binding.sentences import Anchor, Mention
from tieout.binding.surroundings import surroundings_of
from tieout.checks.prose import locale_of
from tieout.claims.agreement import accepted_range, covers
from tieout.facts.factset import FactSet, combine
from tieout.facts.model import Fact
from tieout.facts.readers import read_data
from tieout.language.figure_reader import read_figures
from tieout.language.figures import Figure
from tieout.language.lexicon import lexicon
from tieout.language.spans import Span
from tieout.language.tokens import Tokens
from tieout.prose.model import Document
from tieout.prose.readers import read_document

Json = dict[str, Any]
Flags = NDArray[np.bool_]
ABSENT, BEYOND = map(NOTHING.index, ("absent", "beyond"))
WORDED = {"direction", "comparison", "superlative", "threshold", "category", "name"}


class Example(NamedTuple):
    inputs: Inputs
    answers: Flags  # the candidates that may be the one meant
    weight: float


def read_cases(path: Path) -> list[Json]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def open_case(case: Json) -> tuple[Document, FactSet]:
    facts = combine([read_data(name, case["files"][name].encode()) for name in case["data"]])
    if dropped := case.get("dropped"):
        facts = FactSet([fact for fact in facts.facts if dropped not in fact.labels])
    return read_document(case["document"], case["files"][case["document"]]), facts


def questions(case: Json, random: Random | None = None) -> Iterator[tuple[Question, Json | None, Flags | None]]:
    """Each mention's question, with the label that lies on it and its right answers.

    A decided figure anchors the later ones. Here its label stands in for the model, and fails as often as that does.
    """
    random = random or Random(case["id"])
    document, facts = open_case(case)
    binder = Binder(facts, *locale_of(document), {})
    readings = [binder.reader.read(block.passage) for block in document.blocks]
    labels = [(Span(label["start"], label["end"]), label) for label in case["labels"]]
    wrong_names = [span for span, label in labels if (label["label"], label["kind"]) == ("wrong", "name")]
    for block, reading, around in zip(document.blocks, readings, surroundings_of(readings), strict=True):
        settled: dict[Mention, Anchor] = {}
        for site in chain(*(sites_of(reading, n, around, settled) for n in range(len(reading.sentences)))):
            if any(map(block.to_source(site.sentence.span).overlaps, wrong_names)) or not (
                question := binder.question(site)
            ):
                continue
            place = block.to_source(site.mention.span)
            label = next((label for span, label in labels if span.overlaps(place)), None)
            answers = answers_to(question, label)
            if answers is not None and random.random() < (0.7 if label and label["label"] == "wrong" else 0.9):
                settled[site.mention] = anchor_from(question.table, answers / answers.sum() * random.uniform(0.7, 1))
            yield question, label, answers


def examples_of(case: Json, share_of_usual: float = 1) -> list[Example]:
    """A variant repeats most of its original, so only a share of what is usual is kept, and weighs the more."""
    random, examples = Random(case["id"]), []
    for question, label, answers in questions(case):
        share = (
            1
            if label and (label["label"] == "wrong" or ("facts" in label and label["label"] == "absent"))
            else share_of_usual
        )
        if answers is not None and random.random() < share:
            examples.append(
                Example(Inputs(*(array.astype(np.float16) for array in question.inputs)), answers, 1 / share)
            )
    return examples


def answers_to(question: Question, label: Json | None) -> Flags | None:
    """None where the label does not settle it."""
    table, figure = question.table, question.table.site.mention.figure
    rows = np.arange(len(table.holds))
    if label is None or label["label"] in ("absent", "neutral"):
        return rows == ABSENT
    is_right = label["label"] == "right"
    if label["label"] not in ("right", "wrong") or (figure and label["kind"] in WORDED and not is_right):
        return None
    fitting = table.is_something & (table.holds == is_right)
    if figure and not is_right and label["kind"] == "unit":
        fitting = table.is_something.copy()  # per cent for points leaves the digits right
    if figure and not is_right and label["kind"] not in ("scale", "unit"):
        fitting &= _gives(question, figure, label["fix"] or "")
    if "facts" in label:
        overlap = _overlap(question, label)
        is_distinctive = figure is not None and figure.significant_digits > 2 and label["kind"] == "derived"
        least = 0 if is_distinctive else 0.5 if figure else 0.75
        fitting &= overlap >= max(least, overlap[fitting].max(initial=0))
    elif not figure or not fitting.any() or (label["kind"] in ("scale", "unit") and not is_right):
        return None
    return fitting if fitting.any() else rows == (BEYOND if is_right or not figure else ABSENT)


def _gives(question: Question, figure: Figure, fix: str) -> Flags:
    found = read_figures(Tokens(fix.replace("{,}", ","), lexicon(figure.language)), figure.decimal_mark)
    if not found:
        return question.table.is_something
    right = replace(figure, value=abs(found[0].figure.value), decimals=found[0].figure.decimals, signed=False)
    return np.array([covers(right, accepted_range(right), value) for value in question.table.values])


def address_of(fact: Fact) -> tuple[str, ...]:
    return plain_address([fact.file, *fact.address])


def plain_address(address: Sequence[str | int]) -> tuple[str, ...]:
    return tuple(map(str, address[:-1] if address[-1] == "value" else address))


def _overlap(question: Question, label: Json) -> NDArray[np.float64]:
    """How far each candidate's facts are the label's, from 0 to 1."""
    table, meant = question.table, set(map(plain_address, label["facts"]))
    places = [*({address_of(table.index.facts[fact]) for fact in each.facts} for each in table.field.operands), set()]
    shares = []
    for operation, first, second, *_ in table.candidates:
        used = places[first] | places[second]
        share = len(used & meant) / len(used | meant)
        if operation == "rank":  # labels name some or all of the rivals
            share = places[first] <= meant and (meant <= used or len(used & meant) > 2)
        elif first >= 0 and table.field.operands[first].kind == "count":
            share = (1 + share) / 2 if label["kind"] == "count" else 0
        shares.append(share)
    return np.array(shares, np.float64)
