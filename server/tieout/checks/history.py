"""Figures that match the earlier data and must stay as they are: the text tells of the past, or of something else.

Each function returns its doubt about updating a figure unseen, or nothing where it has none.
"""

from __future__ import annotations

from tieout.binding.labels import read_label
from tieout.binding.names import Way
from tieout.binding.reading import Frame, Reading
from tieout.binding.sentences import Mention, Sentence
from tieout.checks.certainty import sentence_of
from tieout.checks.changes import Changes
from tieout.checks.moods import MOODS, PLANNED, PLANS
from tieout.checks.prose import PassageChecker
from tieout.claims.expressions import Ref
from tieout.claims.results import Claim
from tieout.language.periods import is_period
from tieout.prose.model import Passage


def doubt_about_history(earlier: PassageChecker, changes: Changes, passage: Passage, claim: Claim, update: str) -> str:
    reading = earlier.read(passage)
    number = sentence_of(reading, claim)
    sentence = reading.sentences[number]
    mention = next((each for each in sentence.figures if claim.figure and each.span == claim.figure.span), None)
    if not mention:
        return ""
    if sentence.is_comparand[mention.first] and any(e.figure and e.figure.text == update for e in sentence.figures):
        return "the sentence compares it with the new value"
    return (
        _doubt_about_mood(reading.frame, sentence, mention, _roles_of(claim, earlier.binder.index.language))
        or _doubt_about_lead(earlier, changes, reading, number, claim)
        or changes.doubt_about_names(" ".join((*passage.headings, passage.lead_in, passage.text)))
    )


def _roles_of(claim: Claim, language: str) -> set[str]:
    """What the facts' own names say they are. A dated fact may be an earlier one."""
    labels = (label for fact in claim.facts for label in (*fact.labels, *fact.notes))
    words = [word for label in labels for word in read_label(label, language).words]
    return {role for word in words for role in word.roles} | {"earlier" for word in words if is_period(word.term)}


def _doubt_about_mood(frame: Frame, sentence: Sentence, mention: Mention, roles: set[str]) -> str:
    mood = sentence.mood(mention)
    if mood in MOODS and mood not in roles and not (mood in PLANS and roles & PLANNED):
        return f"it reads as {MOODS[mood]}"
    near = (*sentence.before(mention, sentence.phrase), mention.end)
    is_past = "earlier" in frame.row.roles.union(frame.column.roles, *map(sentence.tokens.roles, near))
    return "the text speaks of an earlier time" if is_past and not roles & {"earlier", "change"} else ""


def _doubt_about_lead(earlier: PassageChecker, changes: Changes, reading: Reading, number: int, claim: Claim) -> str:
    """ "The top model scores 91.2" names no row, and another row is on top now."""
    index = earlier.binder.index
    if not isinstance(claim.expression, Ref) or not claim.facts or claim.facts[0] not in index.number_of:
        return ""
    named = {hit.descriptor for hit in reading.sentences[number].hits if hit.way < Way.ROLE}
    named = named.union(reading.carried[number], *(title.named for title in reading.frame))
    is_unnamed = any(index.required[each] for each in {*index.descriptors_of(index.number_of[claim.facts[0]])} - named)
    return (
        "the text does not name its row, whose rank has changed"
        if is_unnamed and claim.facts[0] in changes.overtaken
        else ""
    )
