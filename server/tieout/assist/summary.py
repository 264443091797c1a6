"""The facts that a question is about, and the draft that lists them with no model."""

from __future__ import annotations

from collections import defaultdict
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


def named_by(words: str, language: str, checker: Checker) -> dict[Fact, float]:
    """The facts that the words name in part or whole, each with how much of it they name."""
    binder = checker.prose.passages(locale_of(as_document(words, language))).binder
    found: defaultdict[Fact, float] = defaultdict(float)
    for part, strength in binder.reader.title(words).named.items():
        for number in binder.index.descriptors[part].facts:
            found[binder.index.facts[number]] += strength
    return dict(found)


def summarise(question: str, language: str, checker: Checker) -> Draft:
    """With no question, the calculation results and then the first facts."""
    refuse_if_long(question)
    if question:
        named = named_by(question, language, checker)
        facts = [fact for fact in facts_about(question, language, checker, MOST_SUMMARISED) if fact in named]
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
