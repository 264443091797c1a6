"""Copies of a labelled report with other errors in it, and with a part of its data taken away.

The written errors are few and have their authors' habits. These teach what the rest look like, and that a figure
whose fact is missing is not a wrong figure for the nearest one left.
"""

from __future__ import annotations

import re
from itertools import pairwise
from random import Random

from examples import Json, address_of, open_case, plain_address, questions
from tieout.binding.binder import Question
from tieout.edits.figures import write_like
from tieout.language.lexicon import lexicon
from tieout.language.phrases import fold

REPAIR = 0.6  # the chance that a written error is put right
PLANT = 0.15  # the chance that a right claim is made wrong
DROP = 0.5  # the chance that a row or column is removed


def variants_of(case: Json, count: int, plant: float = PLANT) -> list[Json]:
    random = Random(case["id"])
    bound = {
        id(label): (question, int(answers.argmax()))
        for question, label, answers in questions(case)
        if label and label["label"] == "right" and answers is not None and question.table.first[answers.argmax()] >= 0
    }
    return [_with_less_data(_with_other_errors(case, bound, plant, random), random) for _ in range(count)]


def _with_other_errors(case: Json, bound: dict[int, tuple[Question, int]], plant: float, random: Random) -> Json:
    exchanged = _exchanged(case, bound, plant, random)
    source, text, labels, done = case["files"][case["document"]], "", [], 0
    for label in sorted(case["labels"], key=lambda label: label["start"]):
        if label["start"] < done:
            continue
        text, done, new = text + source[done : label["start"]], label["end"], dict(label)
        if label["label"] == "wrong" and label["fix"] and random.random() < REPAIR:
            new |= {"text": label["fix"], "label": "right", "fix": None}
        elif id(label) in exchanged:
            new |= {"text": exchanged[id(label)], "label": "wrong", "kind": "swap", "fix": label["text"]}
        elif id(label) in bound and "facts" in label and random.random() < plant:
            question, row = bound[id(label)]
            if wrong := _wrong_scale(question, source, label, random):
                new |= {"text": wrong[0], "label": "wrong", "kind": "scale"}
                done = wrong[1]
            elif (planted := _wrong_text(question, row, label["text"], random)) not in (None, label["text"]):
                new |= {"text": planted, "label": "wrong", "fix": label["text"]}
                new["kind"] = "value" if label["kind"] in ("scale", "unit") else label["kind"]
        labels.append(new | {"start": len(text), "end": len(text) + len(new["text"])})
        text += new["text"]
    files = {**case["files"], case["document"]: text + source[done:]}
    return {**case, "id": f"{case['id']}-{random.random()}", "files": files, "labels": labels}


def _exchanged(case: Json, bound: dict[int, tuple[Question, int]], plant: float, random: Random) -> dict[int, str]:
    """New texts for neighbouring figures that change places, or of which one repeats the other."""
    figures = [
        label for label in case["labels"] if id(label) in bound and label["kind"] == "value" and "facts" in label
    ]
    texts: dict[int, str] = {}
    for first, second in pairwise(figures):
        sites = [bound[id(label)][0].table.site for label in (first, second)]
        units = {site.mention.figure and site.mention.figure.unit[:3] for site in sites}
        is_alike = len(units) == 1 or any(site.mention.figure and not site.mention.figure.unit_span for site in sites)
        is_fresh = id(first) not in texts and first["text"] != second["text"]
        if sites[0].sentence is sites[1].sentence and is_alike and is_fresh and random.random() < plant / 2:
            swap = [(id(first), second["text"]), (id(second), first["text"])]
            texts |= random.choice((swap, swap, swap[:1], swap[1:]))
    return texts


def _wrong_scale(question: Question, source: str, label: Json, random: Random) -> tuple[str, int] | None:
    figure = question.table.site.mention.figure
    word = re.compile(r"(\s?)([^\W\d]+)").match(source, label["end"])
    scale = figure and figure.scale_span and word and lexicon(figure.language).scales.get(fold(word[2]))
    if not word or not scale or random.random() > 0.25:
        return None
    other = {1e3: 1, 1e6: random.choice((2, 2, 0))}.get(scale.size, 1)
    return label["text"] + word[1] + scale.style[other], word.end()


def _wrong_text(question: Question, row: int, written: str, random: Random) -> str | None:
    table, mention = question.table, question.table.site.mention
    if mention.cue and mention.cue.opposite and written.lower().startswith(mention.cue.stem):
        return mention.cue.opposite + written[len(mention.cue.stem) :]
    figure = mention.figure
    if not figure or figure.text.lstrip("+-−") != written.lstrip("+-−") or figure.hedge or figure.form == "fraction":
        return None
    step, size, meant = 10.0**-figure.decimals, abs(figure.value), table.candidates[row]
    own = table.field.operands[meant.first]
    siblings = [
        abs(each.value)
        for each in table.candidates
        if each.operation == meant.operation and size / 30 - 5 * step < abs(each.value) < size * 30 + 5 * step
        if table.field.operands[each.first].groups & own.groups
    ]
    digits = list(f"{size / step:.0f}")
    place = random.randrange(len(digits))
    retyped = [*digits[:place], str(random.randrange(place == 0, 10)), *digits[place + 1 :]]
    shifted = size * random.choice((random.uniform(0.6, 0.97), random.uniform(1.03, 1.4)))
    if size < 30 * step:
        shifted = abs(size + step * random.choice((-9, -5, -3, -2, -1, 1, 2, 3, 4, 6, 11)))
    value = random.choice([int("".join(retyped)) * step, shifted, shifted, *random.choices(siblings or [shifted], k=2)])
    is_off = abs(value - size) > step * 10**figure.trailing_zeros * (0.9 if meant.operation == "value" else 1.9)
    planted = write_like(figure, value if figure.value >= 0 else -value) if is_off else None
    return planted and (planted if figure.text == written else planted.lstrip("+-−"))


def _with_less_data(case: Json, random: Random) -> Json:
    facts = open_case(case)[1].facts
    by_address = {address_of(fact): fact for fact in facts}
    used = {
        id(label): [by_address.get(plain_address(each)) for each in label.get("facts", ())] for label in case["labels"]
    }
    names = sorted({name for found in used.values() for fact in found if fact for name in fact.labels})
    names = [
        name for name in names if not re.search(r"\d", name) and sum(name in f.labels for f in facts) < len(facts) / 3
    ]
    if not names or random.random() > DROP:
        return case
    dropped = random.choice(names)

    def relabelled(label: Json) -> Json:
        if not any(fact and dropped in fact.labels for fact in used[id(label)]):
            return label
        # What was derived from a missing fact may still follow from others.
        return {**label, "label": "absent" if len(label["facts"]) <= 2 else "skip"}

    return {**case, "dropped": dropped, "labels": list(map(relabelled, case["labels"]))}
