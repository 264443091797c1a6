"""A draft is words with slots. Only we fill a slot, with a figure and its citation."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from tieout.checks.outcome import working
from tieout.claims.evaluator import Quantity, evaluate
from tieout.claims.expressions import Expression, Ref, show
from tieout.claims.results import Fix
from tieout.edits.citations import Style, cite
from tieout.edits.comments import inline_comment, pinning
from tieout.edits.escaping import escape
from tieout.edits.figures import write_quantity
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.spans import Span
from tieout.prose.model import Syntax
from tieout.prose.readers import read_document

FIRST_MARK = 0xF0000  # a slot is one character of a private-use plane, which escaping leaves alone
MARK = re.compile("[\U000f0000-\U000fffff]")
_SUFFIXES: dict[Syntax, str] = {"markdown": "md", "text": "txt", "latex": "tex", "html": "html", "docx": "txt"}


class DraftError(Exception):
    """There is no draft. The message says why."""


class Slot(NamedTuple):
    kind: Literal["data", "source", "given", "own"]  # given by the question, or the writer's own and unverified
    name: str
    text: str  # the figure as it will read
    source: str = ""  # what its citation names
    working: str = ""
    assumptions: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # ids in the source registry
    is_calculated: bool = False

    @property
    def note(self) -> str:
        assumed = f"; assumes: {'; '.join(self.assumptions)}" if self.assumptions else ""
        return self.working + assumed


@dataclass(frozen=True)
class Draft:
    words: str  # with `mark(n)` where slot n stands
    slots: tuple[Slot, ...]
    missing: tuple[str, ...] = ()

    @property
    def in_order(self) -> list[Slot]:
        """The slots as they stand in the words, with repeats."""
        return list(map(self._slot, MARK.findall(self.words)))

    @property
    def used(self) -> list[Slot]:
        return list(dict.fromkeys(self.in_order))

    @property
    def remarks(self) -> list[str]:
        """How its figures came about, and what the data could not give."""
        notes = [f"{slot.text}: {slot.note}" for slot in self.used if slot.is_calculated]
        return notes + [f"missing calculation: {what}" for what in self.missing]

    def plain(self) -> tuple[str, list[Span]]:
        """The text with no markup, and where the figures stand in it."""
        spans, growth = [], 0
        for found in MARK.finditer(self.words):
            size = len(self._slot(found[0]).text)
            spans.append(Span(found.start() + growth, found.start() + growth + size))
            growth += size - 1
        return MARK.sub(lambda found: self._slot(found[0]).text, self.words), spans

    def written(self, syntax: Syntax, style: Style) -> tuple[str, list[str]]:
        """The paragraph's source, and the footnote definitions that go with it."""
        fixes = {slot: _figure(slot, syntax, style) for slot in self.used}
        text = MARK.sub(lambda found: fixes[self._slot(found[0])].text, escape(self.words, syntax))
        return text, list(dict.fromkeys(fix.appendix for fix in fixes.values() if fix.appendix))

    def _slot(self, found: str) -> Slot:
        return self.slots[ord(found) - FIRST_MARK]


def mark(number: int) -> str:
    return chr(FIRST_MARK + number)


def unmarked(text: str) -> str:
    """Text from elsewhere, on one line and unable to pass for a slot."""
    return " ".join(MARK.sub("", text).split())


def _figure(slot: Slot, syntax: Syntax, style: Style) -> Fix:
    text, nowhere = escape(slot.text, syntax), Span(0, 0)
    if slot.kind == "own" or style == "plain":
        return Fix("", nowhere, text)
    if slot.kind == "given":
        return Fix("", nowhere, text + inline_comment(pinning("outside", slot.source, slot.text), syntax))
    stand_in = read_document(f"draft.{_SUFFIXES[syntax]}", "x")
    return cite(stand_in, Span(0, 1), slot.text, slot.source, style, "", slot.note)


def name_of(fact: Fact) -> str:
    """Its labels as words, less a currency that the figure will state."""
    name = unmarked(", ".join(fact.labels or (fact.key,)).replace("_", " "))
    return name.removesuffix(f" {fact.unit.currency.lower()}")


def slot_of(expression: Expression, facts: FactSet, language: str, shown: Quantity | None = None) -> Slot:
    """Raises EvaluationError. `shown` is its value in a unit that the facts alone do not give."""
    text = write_quantity(shown or evaluate(expression, facts.get), language)
    slot = Slot("data", show(expression), text, show(expression), working(expression, facts))
    fact = facts.get(expression.key) if isinstance(expression, Ref) else None
    if fact and (own := fact.working):
        steps = f"{slot.working} ({own.formula})" if own.formula else slot.working
        slot = slot._replace(working=steps, assumptions=own.assumptions, sources=own.sources, is_calculated=True)
    return slot._replace(name=name_of(fact)) if fact else slot._replace(is_calculated=True)


@cache
def phrases(language: str) -> Mapping[str, str]:
    table = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
    found: Mapping[str, str] = table.get(language, {**table["en"], "language": "the language of the question"})
    return found


def stating_missing(words: str, missing: tuple[str, ...], language: str) -> str:
    what = "; ".join(unmarked(each).rstrip(".?") for each in missing)
    return f"{words} {phrases(language)['missing'].format(what=what)}".strip() if missing else words
