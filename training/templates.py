"""Plain sentences about a case's data, made from templates.

They teach which words of a sentence go with which figure, and who is compared with whom: grammar that the written
reports hold too little of. They teach nothing about how people paraphrase, so they are a small part of the whole.
"""

from __future__ import annotations

import re
from random import Random

from examples import Json, open_case
from tieout.binding.index import FactIndex
from tieout.binding.operands import Operands
from tieout.claims.evaluator import quantity_of
from tieout.edits.figures import write_quantity
from tieout.language.vocabulary import vocabulary

# A and B differ in one dimension, and m and n in another. {Am} is the figure for A's m, and [up/down] a claim about
# the first of these two against the second: whichever word is true gets written.
OF_ENTITIES = """
{A} had {m} of {Am} and {B} {Bm}.
The {m} of {A} was {Am}, against {Bm} for {B}.
{A} and {B} had {m} of {Am} and {Bm} respectively.
{m} was {Am} for {A} and {Bm} for {B}.
{A} reported {m} of {Am}. Its {n} was {An}.
{A} finished with {Am} {m} and {An} {n}, while {B} had {Bm} {m}.
{B} recorded {Bn} {n}. {A} followed with {Am} {m}, {Ao} {o} and {An} {n}.
{A} put in a good showing, with {An} {n}, {Am} {m} and {Ao} {o}.
{A} added {Ao} {o} and {An} {n}, and {B} contributed {Bn} {n} and {Bm} {m}.
For {A}, {m} came to {Am} and {n} to {An}. For {B} the figures were {Bm} and {Bn}.
{A} has [higher/lower:Am:Bm] {m} than {B}.
{A} is not [higher/lower:Bm:Am] than {B} on {m}.
The {m} of {A} is [above/below:Am:Bm] that of {B}.
At {Am}, the {m} of {A} is [larger/smaller:Am:Bm] than that of {B}.
{A} has {n} of {An}. It also has [more/less:Am:Bm] {m} than {B}.
{B} has {m} of {Bm}. For {A} it is [higher/lower:Am:Bm], at {Am}.
{A} has [more/less:Am:Bm] {m} than {B} but [more/less:An:Bn] {n}.
Compared with {B}, {A} shows a [higher/lower:Am:Bm] {m}.
{A} [exceeded/fell short of:Am:Bm] {B} on {m}, by {difference}.
""".strip().splitlines()
OF_PERIODS = """
{m} [rose/fell:Am:Bm] from {Bm} in {B} to {Am} in {A}.
{m} [increased/decreased:Am:Bm] by {difference} to {Am} in {A}, compared to {Bm} in {B}.
In {A}, {m} was {Am}, [up/down:Am:Bm] {change} on {B}.
{m} [increased/decreased:Am:Bm] {difference}, or {change}, in {A} compared with {B}.
{m} [grew/declined:Am:Bm] in {A}, while {n} [rose/fell:An:Bn].
{m} was {Am} in {A} and {Bm} in {B}.
{m} for {A} and {B} was {Am} and {Bm}, respectively.
{m} was [higher/lower:Am:Bm] in {A} than in {B}.
{n} was {An} in {A}. {m} [climbed/dropped:Am:Bm] to {Am}.
""".strip().splitlines()
SLOT = re.compile(r"\{(\w+)\}|\[(.+?)/(.+?):(\w+):(\w+)\]")
SENTENCES = 4
TRIES = 60
SYNONYM = 0.15  # the chance that a word gives way to its concept


def templated(case: Json) -> Json | None:
    """The case with another text, or None if its data has no two dimensions."""
    random, index = Random(case["id"]), FactIndex(open_case(case)[1], "en")
    numbers = [fact for fact in index.is_number.nonzero()[0].tolist() if not index.facts[fact].positional]
    operands, text, labels, made = Operands(index), "", [], 0
    for _ in range(TRIES if numbers else 0):
        if made < SENTENCES and (slots := _Slots.around(random.choice(numbers), operands, random)):
            template = random.choice(OF_PERIODS if slots.is_of_periods else OF_ENTITIES)
            if written := slots.fill(template, len(text)):
                text, labels, made = f"{text}{written[0]}\n\n", labels + written[1], made + 1
    files = {**case["files"], "templated.md": text}
    return {**case, "document": "templated.md", "files": files, "labels": labels} if made else None


class _Slots:
    def __init__(self, index: FactIndex, random: Random) -> None:
        self.index, self.random = index, random
        self.words: dict[str, str] = {}
        self.facts: dict[str, int] = {}
        self.is_of_periods = False

    @classmethod
    def around(cls, fact: int, operands: Operands, random: Random) -> _Slots | None:
        index, groups = operands.index, operands.siblings.groups_of(fact)
        bag = {
            each: index.descriptors_of(each)
            for group in groups
            for each in group.members.tolist()
            if index.is_number[each]
        }
        along = [
            group
            for group in groups
            if not group.has_base and not (group.is_last_label and len(groups) > 1 and random.random() < 0.8)
        ]
        peers = [each for each in operands.peers(random.choice(along), fact).tolist() if each != fact] if along else []
        if not peers:
            return None
        slots, other = cls(index, random), random.choice(peers)
        periods = [
            max((index.descriptors[each].age for each in bag[a] - bag[b]), default=-1)
            for a, b in ((fact, other), (other, fact))
        ]
        slots.is_of_periods = min(periods) >= 0
        fact, other = (other, fact) if periods[0] > periods[1] else (fact, other)
        own, others = bag[fact] - bag[other], bag[other] - bag[fact]
        slots.words = {"A": slots._name(fact, own), "B": slots._name(other, others)}
        metrics = [each for each in bag if each != fact and own <= bag[each]]
        for letter, each in zip("mno", [fact, *random.sample(metrics, len(metrics))], strict=False):
            slots.words[letter], slots.facts[f"A{letter}"] = slots._name(each, bag[each] - own), each
            twins = (twin for group in operands.siblings.groups_of(each) for twin in group.members.tolist())
            for twin in (
                twin
                for twin in twins
                if index.is_number[twin] and index.descriptors_of(twin) == bag[each] - own | others
            ):
                slots.facts[f"B{letter}"] = twin
        return slots

    def _name(self, fact: int, descriptors: frozenset[int]) -> str:
        index, words = self.index, []
        for text in index.facts[fact].labels:
            label = index.labels[text, False].words
            kept = [
                word
                for word in label
                if index.of_term[word.term, False] in descriptors and index.required[index.of_term[word.term, False]]
            ]
            if kept and len(kept) == len(label) and "_" not in text:
                words.append(re.sub(r"\(.*?\)|[^\w /-]", "", text))
            else:
                words += [self._word(word.term, word.written) for word in kept]
        return " ".join(" ".join(words).split())

    def _word(self, term: str, written: str) -> str:
        senses = [sense.concept for sense in vocabulary("en").senses(term) if not sense.rest and not sense.is_hint]
        return (
            self.random.choice(senses)
            if senses and self.random.random() < SYNONYM
            else written.replace("@y", "").replace("@q", "Q")
        )

    def fill(self, template: str, offset: int) -> tuple[str, list[Json]] | None:
        text, labels, done = "", [], 0
        for slot in SLOT.finditer(template):
            text, done = text + template[done : slot.start()], slot.end()
            if not (filled := self._filled(slot)):
                return None
            written, kind, used = filled
            if mark := re.search(r"-?\d[\d,.]*" if slot[1] else ".+", written) if kind else None:
                start, facts = (
                    offset + len(text) + mark.start(),
                    [[each.file, *each.address] for each in map(self.index.facts.__getitem__, used)],
                )
                labels.append(
                    {
                        "start": start,
                        "end": start + len(mark[0]),
                        "text": mark[0],
                        "label": "right",
                        "kind": kind,
                        "fix": None,
                        "facts": facts,
                    }
                )
            text += written
        return text[0].upper() + text[1:] + template[done:], labels

    def _filled(self, slot: re.Match[str]) -> tuple[str, str, list[int]] | None:
        """The text of a slot, the kind of claim that it makes if any, and its facts."""
        name = slot[1]
        if name in ("A", "B", "m", "n", "o"):
            return (words, "", []) if (words := self.words.get(name)) and "@" not in words else None
        keys = [slot[4], slot[5]] if not name else [name] if len(name) == 2 else ["Am", "Bm"]
        if not self.facts.keys() >= set(keys):
            return None
        used = [self.facts[key] for key in keys]
        first, *second = (quantity_of(self.index.facts[fact]) for fact in used)
        if not second:
            return write_quantity(first), "value", used
        if first.value == second[0].value or min(first.value, second[0].value) <= 0:
            return None
        if not name:
            return slot[2] if first.value > second[0].value else slot[3], "comparison", used
        if name == "change":
            return f"{abs(first.value / second[0].value - 1):.1%}", "derived", used
        is_share = first.unit.dimension in ("percent", "fraction")
        return (
            None
            if is_share
            else (write_quantity(first._replace(value=abs(first.value - second[0].value))), "derived", used)
        )
