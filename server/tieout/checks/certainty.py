"""Whether a figure may be rewritten unseen. Each function returns its doubt, or nothing where it has none."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from tieout.binding.labels import read_label
from tieout.binding.names import Way
from tieout.binding.reading import Reading
from tieout.checks.prose import PassageChecker
from tieout.claims.agreement import agrees
from tieout.claims.evaluator import Quantity
from tieout.claims.expressions import Ref
from tieout.claims.results import Claim
from tieout.facts.model import Fact
from tieout.language.conversion import conversion
from tieout.language.figures import Figure
from tieout.language.lexicon import Lexicon, lexicon
from tieout.language.tokens import Tokens, label_tokens
from tieout.prose.model import Block, Passage

POSITIONAL = "its row is known only by position"
SIGN = "the sign may have changed"
SIGN_REACH = 4  # tokens before a figure that may carry its sign
FARTHEST_GUESS = 8  # how far a figure may move where its size is all that tells the scale
CLEAR_LEAD = 0.3  # in naming a fact, where 1 is a word of its key beside the figure
CHOOSING = frozenset({"choice", "recommend", "decision"})


def doubt_about_hedge(figure: Figure, quantity: Quantity) -> str:
    """ "Over 100" may be a threshold, and "nearly 80" is false of 80.4."""
    if figure.hedge in ("", "about"):
        return ""
    value = float(quantity.value)
    size = abs(value * conversion(quantity.unit, figure.unit).factor_for(value, figure.value))
    rounded = round(size, figure.decimals)
    if figure.hedge == "nearly" and not figure.trailing_zeros and size < rounded:
        return ""
    return "" if figure.hedge == "just_over" and not figure.trailing_zeros and size > rounded else "it is hedged"


def doubt_about_citation(block: Block, figure: Figure, quantity: Quantity, facts: Sequence[Fact]) -> str:
    """With no earlier value to go by, the text must settle the sign and the scale."""
    route, value = conversion(quantity.unit, figure.unit), float(quantity.value)
    if any(fact.positional for fact in facts):
        return POSITIONAL
    if route.clash:
        return "the unit differs"
    size, written = abs(value * route.factor_for(value, figure.value)), abs(figure.value)
    is_guessed = len(route.factors) > 1 or (not route.stated and figure.unit.size != 1)
    if is_guessed and not written / FARTHEST_GUESS <= size <= written * FARTHEST_GUESS:
        return "the scale is not certain"
    words = lexicon(figure.language)
    is_a_loss = any(_has_negative_word(label, words) for fact in facts for label in fact.labels)
    if value and (value < 0) != _reads_as_negative(block.passage.text, figure, words) and not (is_a_loss and value > 0):
        return SIGN
    return "" if agrees(figure, quantity) else doubt_about_hedge(figure, quantity)


def _negative_words(tokens: Tokens, first: int) -> Iterator[bool]:
    for position in range(max(first, 0), len(tokens)):
        cue = tokens.lexicon.cues.at(tokens.words, position)
        yield "negative" in tokens.roles(position) or bool(cue and cue[1].family == "direction" and cue[1].sign < 0)


def _has_negative_word(label: str, words: Lexicon) -> bool:
    return any(any(_negative_words(label_tokens(label, each), 0)) for each in {words, lexicon("en")})


def _reads_as_negative(text: str, figure: Figure, words: Lexicon) -> bool:
    if figure.signed:
        return figure.value < 0
    before = Tokens(text, words, max(0, figure.whole.start - 80), figure.whole.start)
    is_level = any(before.roles(len(before) - back) & {"to", "from"} for back in (1, 2))  # "fell to about 75"
    return not is_level and any(_negative_words(before, len(before) - SIGN_REACH))


def doubt_about_subject(
    earlier: PassageChecker, block: Block, claim: Claim, choices: Collection[str], worded: Collection[int]
) -> str:
    """ "The chosen option" and "the largest region" may be another one now.

    `choices` are the old and new values of a choice that flipped. Ranks that start at a `worded` offset are claims.
    """
    reading = earlier.read(block.passage)
    number = sentence_of(reading, claim)
    sentence, carried = reading.sentences[number], reading.carried[number]
    ranks = (each for each in sentence.mentions if each.cue and each.cue.family == "superlative")
    if isinstance(claim.expression, Ref) and any(block.to_source(each.span).start not in worded for each in ranks):
        return "it is named by its rank"
    if not choices:
        return ""
    frame, language = reading.frame, earlier.binder.index.language
    labelled = (word for fact in claim.facts for label in fact.labels for word in read_label(label, language).words)
    roles = frame.row.roles.union(frame.column.roles, *(token.roles for token in sentence.tokens.items))
    named = {hit.descriptor for hit in sentence.hits if hit.way <= Way.COMPOUND}.union(
        frame.row.named, frame.column.named
    )
    if not roles & CHOOSING:
        named = named.union(carried, frame.heading.named, frame.lead_in.named)
    own = _descriptors_of_options(earlier, choices, claim.facts)
    if any("choice" in word.roles for word in labelled) or (own and not own & named):
        return "the choice has changed"
    return ""


def sentence_of(reading: Reading, claim: Claim) -> int:
    assert claim.figure
    return bisect_right(reading.sentences, claim.figure.span.start, key=lambda sentence: sentence.span.start) - 1


def naming_lead(checker: PassageChecker, passage: Passage, claim: Claim, others: Sequence[Fact]) -> float:
    """How much better the words name a figure's facts than these others, whatever the values are."""
    index, reading = checker.binder.index, checker.read(passage)
    figures = reading.sentences[sentence_of(reading, claim)].figures
    salience = next((each.salience for each in figures if claim.figure and each.span == claim.figure.span), {})
    sides = [[index.number_of[fact] for fact in side if fact in index.number_of] for side in (claim.facts, others)]
    own, other = (float(index.scores(np.array(side), salience).mean()) if all(sides) else 0 for side in sides)
    return own - other


def _descriptors_of_options(earlier: PassageChecker, choices: Collection[str], facts: Collection[Fact]) -> set[int]:
    """What marks these facts as being about one of the chosen options."""
    index = earlier.binder.index
    hits = {hit.descriptor for choice in choices for hit in earlier.options.hits_of(choice) if hit.way <= Way.COMPOUND}
    own = {each for fact in facts if fact in index.number_of for each in index.descriptors_of(index.number_of[fact])}
    return {each for each in hits & own if index.required[each]}
