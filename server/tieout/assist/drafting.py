"""Drafting an answer and rewriting a paragraph, with a model."""

from __future__ import annotations

from dataclasses import replace

from tieout.assist.calculating import calculate
from tieout.assist.drafts import Draft, DraftError, Slot, slot_of, stating_missing, unmarked
from tieout.assist.explaining import EXPLAIN, REWRITE, Explanation, placeholder
from tieout.assist.model import Model
from tieout.assist.review import Run
from tieout.assist.summary import refuse_if_long
from tieout.checks.checker import Checker
from tieout.claims.evaluator import evaluate
from tieout.claims.results import Claim, Result
from tieout.edits.figures import restate
from tieout.prose.model import Block, Document


async def answer(question: str, language: str, checker: Checker, model: Model, run: Run) -> Draft:
    """Raises DraftError or Fault."""
    refuse_if_long(question)
    slots, missing = await calculate(question, language, checker, model, run)
    draft = Draft("", ())
    if any(slot.kind == "data" for slot in slots):
        draft = await Explanation(EXPLAIN, {"question": question}, slots, question, language, checker).write(model, run)
    return replace(draft, words=stating_missing(draft.words, missing, language), missing=missing)


async def rewrite(document: Document, block: Block, result: Result, checker: Checker, model: Model, run: Run) -> Draft:
    """Each figure becomes a slot: as it is if it is right, corrected if it is wrong. Raises DraftError or Fault."""
    text = block.passage.text
    refuse_if_long(text)
    inside = [claim for claim in result.claims if block.span.contains(claim.span)]
    slots: list[Slot] = []
    pieces, done = [], 0
    for claim in inside:
        if claim.figure and claim.figure.whole.start >= done:
            pieces += [text[done : claim.figure.whole.start], f"{{{placeholder(len(slots))}}}"]
            slots.append(_slot_for(claim, text, document, checker))
            done = claim.figure.whole.end
    words = unmarked("".join(pieces) + text[done:])
    wrong = [claim.reason for claim in inside if claim.verdict == "contradicted" and not claim.figure]
    subject = {"paragraph": words, "wrong_words": wrong}
    draft = await Explanation(REWRITE, subject, slots, words, result.language, checker).write(model, run)
    return replace(draft, missing=tuple(slot.text for slot in slots if slot.kind == "own"))


def _slot_for(claim: Claim, text: str, document: Document, checker: Checker) -> Slot:
    assert claim.figure
    figure, expression = claim.figure, claim.expression
    written = text[slice(*figure.whole)]
    cited = next((each.source for each in document.citations if each.content.overlaps(claim.span)), "")
    if claim.verdict == "unverified" or claim.assisted or not expression:
        source = cited or next((quote.source for quote in claim.evidence if quote.role == "supports"), "")
        return Slot("source" if source else "own", "", written, source)
    slot = slot_of(expression, checker.facts, figure.language)
    if cited and not claim.cited:  # an entry of the source registry, or a free label
        slot = slot._replace(source=cited)
    if claim.verdict == "supported":
        return slot._replace(text=written)
    digits = restate(figure, evaluate(expression, checker.facts.get))
    if digits is None:
        raise DraftError(f"{written} is wrong in a way that only you can mend: {claim.reason}")
    return slot._replace(
        text=text[figure.whole.start : figure.span.start] + digits + text[figure.span.end : figure.whole.end]
    )
