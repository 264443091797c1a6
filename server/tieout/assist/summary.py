"""The facts that a question is about, and the draft that lists them with no model."""

from __future__ import annotations

from dataclasses import replace

from tieout.assist.drafts import Draft, DraftError, mark, phrases, slot_of, stating_missing
from tieout.checks.checker import Checker
from tieout.checks.prose import locale_of
from tieout.claims.expressions import Ref
from tieout.facts.model import Fact
from tieout.prose.model import Document
from tieout.prose.readers import read_document

MOST_SUMMARISED = 8
LONGEST_QUESTION = 2000


def as_document(text: str, language: str, name: str = "question.txt") -> Document:
    return replace(read_document(name, text), language=language)


def refuse_if_long(text: str) -> None:
    if len(text) > LONGEST_QUESTION:
        raise DraftError(f"the text has {len(text):,} characters; the limit for a draft is {LONGEST_QUESTION:,}")


def facts_about(question: str, language: str, checker: Checker, limit: int) -> list[Fact]:
    """The numbers that the words name, the best first, and then any others."""
    found = checker.prose.suggest(as_document(question, language), len(question), 4 * limit)
    return [fact for fact in found if isinstance(fact.value, float)][:limit]


def _named_by(question: str, language: str, checker: Checker) -> list[Fact]:
    binder = checker.prose.passages(locale_of(as_document(question, language))).binder
    index = binder.index
    named = {
        index.facts[fact] for each in binder.reader.title(question).named for fact in index.descriptors[each].facts
    }
    return [fact for fact in facts_about(question, language, checker, MOST_SUMMARISED) if fact in named]


def summarise(question: str, language: str, checker: Checker) -> Draft:
    """With no question, the calculation results and then the first facts."""
    refuse_if_long(question)
    if question:
        facts = _named_by(question, language, checker)
    else:
        numbers = (fact for fact in checker.facts.facts if isinstance(fact.value, float))
        facts = sorted(numbers, key=lambda fact: not fact.working)[:MOST_SUMMARISED]
    if not facts and not question:
        raise DraftError("the data holds no numbers")
    slots = tuple(slot_of(Ref(fact.key), checker.facts, language) for fact in facts)
    template = phrases(language)["fact"]
    sentences = (template.format(name=slot.name, figure=mark(number)) for number, slot in enumerate(slots))
    missing = () if facts else (question,)
    return Draft(stating_missing(" ".join(sentences), missing, language), slots, missing)
