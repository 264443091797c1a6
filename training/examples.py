"""Labelled cases to training examples: what the binder is asked about each mention, and the right answers."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tieout.binding.binder import Binder, Question
from tieout.binding.candidates import NOTHING
from tieout.binding.context import Site
from tieout.binding.network import Inputs
from tieout.binding.surroundings import surroundings_of
from tieout.checks.prose import locale_of
from tieout.claims.agreement import accepted_range, covers
from tieout.facts.factset import FactSet, combine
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


@dataclass
class Example:
    case: str
    label: str  # right, wrong or absent
    is_figure: bool
    inputs: Inputs
    answers: Flags  # the candidates that may be the one meant


def read_cases(path: Path) -> list[Json]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def open_case(case: Json) -> tuple[Document, FactSet]:
    facts = combine([read_data(name, case["files"][name].encode()) for name in case["data"]])
    return read_document(case["document"], case["files"][case["document"]]), facts


def questions(case: Json) -> Iterator[tuple[Question, Json | None]]:
    """Each mention's question, with the label that lies on it."""
    document, facts = open_case(case)
    binder = Binder(facts, *locale_of(document), {})
    readings = [binder.reader.read(block.passage) for block in document.blocks]
    labels = [(Span(label["start"], label["end"]), label) for label in case["labels"]]
    for block, reading, around in zip(document.blocks, readings, surroundings_of(readings), strict=True):
        for number, sentence in enumerate(reading.sentences):
            whole = block.to_source(sentence.span)
            has_wrong_name = any(
                span.overlaps(whole) and (label["label"], label["kind"]) == ("wrong", "name") for span, label in labels
            )
            for mention in () if has_wrong_name else sentence.mentions:
                place = block.to_source(mention.span)
                if question := binder.question(Site(mention, reading, number, around)):
                    yield question, next((label for span, label in labels if span.overlaps(place)), None)


def examples_of(case: Json) -> list[Example]:
    examples = []
    for question, label in questions(case):
        answers = answers_to(question, label)
        if answers is not None:
            inputs = Inputs(*(array.astype(np.float16) for array in question.inputs))
            name = label["label"] if label and label["label"] in ("right", "wrong") else "absent"
            examples.append(Example(case["id"], name, question.table.site.mention.figure is not None, inputs, answers))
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
    if figure and not is_right and label["kind"] not in ("scale", "unit"):
        fitting &= _gives(question, figure, label["fix"] or "")
    if "facts" in label:
        overlap = _overlap(question, label)
        is_distinctive = figure is not None and figure.significant_digits > 2 and label["kind"] == "derived"
        least = 0 if is_distinctive else 0.5 if figure else 0.75
        fitting &= overlap >= max(least, overlap[fitting].max(initial=0))
    elif not figure or not fitting.any() or label["kind"] in ("scale", "unit") and not is_right:
        return None
    return fitting if fitting.any() else rows == (BEYOND if is_right or not figure else ABSENT)


def _gives(question: Question, figure: Figure, fix: str) -> Flags:
    found = read_figures(Tokens(fix.replace("{,}", ","), lexicon(figure.language)), figure.decimal_mark)
    if not found:
        return question.table.is_something
    right = replace(figure, value=abs(found[0].figure.value), decimals=found[0].figure.decimals, signed=False)
    return np.array([covers(right, accepted_range(right), value) for value in question.table.values])


def _overlap(question: Question, label: Json) -> NDArray[np.float64]:
    """How far each candidate's facts are the label's, from 0 to 1."""
    table = question.table
    meant = {tuple(map(str, address)) for address in label["facts"]}
    meant = {address[:-1] if address[-1] == "value" else address for address in meant}
    places = []
    for operand in table.field.operands:
        addresses = ((fact.file, *map(str, fact.address)) for fact in map(table.index.facts.__getitem__, operand.facts))
        places.append({address[:-1] if address[-1] == "value" else address for address in addresses})
    shares = []
    for candidate in table.candidates:
        used = [*places, set()][candidate.first] | [*places, set()][candidate.second]
        if candidate.operation == "rank":  # labels name some or all of the rivals
            shares.append(float(places[candidate.first] <= meant and (meant <= used or len(used & meant) > 2)))
        elif candidate.first >= 0 and table.field.operands[candidate.first].kind == "count":
            shares.append(0.5 + len(used & meant) / len(used | meant) / 2 if label["kind"] == "count" else 0)
        else:
            shares.append(len(used & meant) / len(used | meant) if used else 0)
    return np.array(shares)
