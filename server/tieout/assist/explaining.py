"""The model puts words around our results, and the checker reads them before anyone else does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tieout.assist.drafts import MARK, Draft, DraftError, Slot, mark, phrases, unmarked
from tieout.assist.guards import LONGEST_TEXT, foreign_numbers
from tieout.assist.model import Model
from tieout.assist.review import Run
from tieout.assist.summary import as_document, named_by
from tieout.assist.tasks import Json, Reply, Task
from tieout.checks.checker import Checker
from tieout.checks.merging import Stretches
from tieout.checks.prose import locale_of

PASSES = 3
LONGEST_DRAFT = 4000
MOST_PROBLEMS = 8
PLACEHOLDER = re.compile(r"\{+\s*(\w*)\s*\}+")
CLAUSE_END = re.compile(r"[,;.!?]\s")
_RULES = """Write plain prose in the language that is given: no markup, no headings, no addresses.
Write no number yourself, in digits or in words. For a figure, write its placeholder, such as {a}; it already
includes the unit.
Say nothing that the results do not show. If there is feedback on an earlier attempt, mend what it names."""


class Words(Reply):
    paragraph: str


EXPLAIN = Task(f"Answer the question in one short paragraph, from the results alone.\n{_RULES}", Words)
REWRITE = Task(
    f"Rewrite the paragraph so that it is clear and agrees with the results. Keep every placeholder.\n{_RULES}", Words
)


def placeholder(number: int) -> str:
    """In letters, so that the model has no digit to write."""
    return (placeholder(number // 26 - 1) if number >= 26 else "") + chr(ord("a") + number % 26)


@dataclass
class Explanation:
    task: Task[Words]
    subject: Json  # the question or the paragraph
    slots: Sequence[Slot]
    known: str  # the words whose years and names may be repeated
    language: str
    checker: Checker

    async def write(self, model: Model, run: Run) -> Draft:
        """Raises DraftError or Fault."""
        data = {**self.subject, "language": phrases(self.language)["language"], **self._results()}
        for attempt in range(1, PASSES + 1):
            words = (await model.ask(self.task, data)).paragraph
            read: tuple[Draft, list[str]] = await run(partial(self._read, words))
            draft, problems = read
            if not problems:
                return draft
            data = {**data, "feedback": {"attempt": attempt, "text": words[:LONGEST_DRAFT], "problems": problems}}
        raise DraftError(f"the draft still failed the check after {PASSES} passes, so none is given: {problems[0]}")

    def _results(self) -> Json:
        results = []
        for number, slot in enumerate(self.slots):
            fields = {
                "placeholder": f"{{{placeholder(number)}}}",
                "name": slot.name[:LONGEST_TEXT],
                "value": slot.text,
                "formula": slot.working[: 2 * LONGEST_TEXT],
                "assumptions": [each[:LONGEST_TEXT] for each in slot.assumptions],
                "sources": list(slot.sources),
            }
            results.append({name: value for name, value in fields.items() if value})
        registry = self.checker.facts.sources
        cited = [
            registry[name] for name in dict.fromkeys(n for slot in self.slots for n in slot.sources) if name in registry
        ]
        return {
            "results": results,
            "sources": [{"id": each.id, "title": each.title, "year": each.year} for each in cited],
        }

    def _read(self, words: str) -> tuple[Draft, list[str]]:
        if len(words) > LONGEST_DRAFT:
            return Draft("", ()), ["it is too long"]
        numbers = {placeholder(number): number for number in range(len(self.slots))}
        unknown = [found[0] for found in PLACEHOLDER.finditer(words) if found[1] not in numbers]
        if unknown:
            return Draft("", ()), [f"{unknown[0][:40]} is not a placeholder"]
        marked = PLACEHOLDER.sub(lambda found: mark(numbers[found[1]]), unmarked(words))
        for number, slot in enumerate(self.slots):  # "{a} CZK", where the figure ends in CZK already
            if unit := re.search(r"[^\d\s]+$", slot.text):
                marked = re.sub(rf"(?<={mark(number)}) ?{re.escape(unit[0])}(?![\w/])", "", marked)
        draft = Draft(marked, tuple(self.slots))
        return draft, (list(self._faults_of_form(draft)) or self._findings(draft) or list(self._misplaced(draft)))[
            :MOST_PROBLEMS
        ]

    def _faults_of_form(self, draft: Draft) -> Iterator[str]:
        text, figures = draft.plain()
        locale = locale_of(as_document(text, self.language))
        known = " ".join((self.known, *(slot.name for slot in self.slots), *self._source_names()))
        for number in foreign_numbers(text, locale, known, figures):
            yield f"{number} is a number that no result gives"
        if not text.replace("\xa0", " ").replace("\u202f", " ").isprintable() or re.search(r"://|www\.|[{}]", text):
            yield "it holds an address or a sign that is not prose"
        if self.task is REWRITE:
            left_out = (number for number in range(len(self.slots)) if mark(number) not in draft.words)
            yield from (f"it leaves out {{{placeholder(number)}}}" for number in left_out)
        if not text or (self.task is EXPLAIN and all(slot.kind != "data" for slot in draft.used)):
            yield "it states no result"

    def _source_names(self) -> Iterator[str]:
        return (f"{each['title']} {each['year']}" for each in self._results()["sources"])

    def _findings(self, draft: Draft) -> list[str]:
        """The checker knows no source texts, so only the figures from the data are cited for it."""
        slots = tuple(slot if slot.kind == "data" else slot._replace(kind="own") for slot in draft.slots)
        document = as_document(replace(draft, slots=slots).written("markdown", "tag")[0], self.language, "draft.md")
        result = self.checker.check(document)
        uncited = Stretches(claim.whole or claim.span for claim in result.claims if claim.figure and not claim.cited)
        doubts = (each for each in result.findings if each.code in ("doubtful", "unsourced"))
        return [
            *(each.message for each in result.findings if each.code not in ("doubtful", "unsourced")),
            *(each.message for each in doubts if not uncited.overlaps(each.span)),
        ] or [claim.reason for claim in result.claims if claim.verdict == "contradicted"]  # its code may be turned off

    def _misplaced(self, draft: Draft) -> Iterator[str]:
        """A citation vouches for its figure wherever it stands, so the words around it are read without it."""
        between = MARK.split(draft.words)
        for slot, before, after in zip(draft.in_order, between, between[1:], strict=False):
            if slot.kind == "data" and (fact := self.checker.facts.get(slot.source)):
                clause = f"{CLAUSE_END.split(before)[-1]} {CLAUSE_END.split(after)[0]}"
                named = named_by(clause, self.language, self.checker)
                alike = (
                    each
                    for each in named
                    if isinstance(each.value, float) and each.unit.dimension == fact.unit.dimension
                )
                if other := next((each for each in alike if named[each] > named.get(fact, 0)), None):
                    yield f"{slot.text} is {fact.key}, but the words around it name {other.key}"
