"""The semantic check: a model says what a sentence claims, and the evaluator says whether that is so."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import Literal

from tieout.assist.guards import (
    Rejected,
    fact_as_sent,
    literals_of,
    plain_words,
    read_proposal,
    rests_on_data,
    value_of,
)
from tieout.assist.sentences import OpenSentence
from tieout.assist.tasks import Answer, Answers, Json, Task
from tieout.checks.checker import Checker
from tieout.checks.outcome import facts_of, values_of, working
from tieout.checks.slips import replacement
from tieout.claims.agreement import agrees
from tieout.claims.expressions import COMPARISONS, Binary, Constant, Expression, show
from tieout.claims.results import Claim, Finding
from tieout.edits.figures import restate
from tieout.evidence.changes import Change
from tieout.evidence.matching import ONE_SIDED
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.conversion import conversion
from tieout.language.figures import Figure
from tieout.language.spans import Span
from tieout.prose.model import Document

CANDIDATES = 16
NEAR, FAR = 2, 1000  # how much other data may differ, for a figure and for an inequality


class Proposal(Answer):
    quote: str
    expression: str
    opinion: Literal["none", "entailed", "contradicted", "neutral"]
    keys: list[str]
    reason: str
    confidence: float


READ_CLAIMS = Task(
    """You read sentences of a report. Each item has a sentence and facts from the report's data.
Give one answer for each claim that the sentence makes about those facts, with the item's id. Give none if no fact fits.
quote: the exact words of the sentence that make the claim. For a figure, quote that one figure with its unit.
expression: a formula over the facts' keys, with + - * / sum mean min max abs < <= > >= == != and or not.
- For a figure, it gives the value that the figure is meant to state: `a`, or `(a - b) / b`, never times 100.
- For a claim in words, it is what the sentence says is true: `a < b`.
Choose keys by what the words mean, never because a value matches, and spell them exactly.
Do not calculate. Use no number that is not in the sentence.
opinion: "none", except for a sentence with no figure that no formula captures. Then leave expression empty, say whether
the facts entail it, contradict it or are neutral, list the keys that you used, and give a short reason with no numbers.
confidence: from 0 to 1.""",
    Answers[Proposal],
)


def candidates(sentence: OpenSentence, document: Document, checker: Checker) -> dict[str, Fact]:
    """Nothing where all that is open cites a source text."""
    if all(need.source for need in sentence.needs):
        return {}
    nearest = [fact for need in sentence.needs if need.claim for fact in need.claim.nearest]
    suggested = checker.prose.suggest(document, sentence.span.end, CANDIDATES)
    facts = {fact.key: fact for fact in (*nearest[:CANDIDATES], *suggested) if fact.value is not None}
    return dict(sorted(facts.items()))


def question(sentence: OpenSentence, offered: Mapping[str, Fact]) -> Json:
    return {**sentence.as_sent(), "facts": [fact_as_sent(fact) for fact in offered.values()]}


def decide(
    sentence: OpenSentence, offered: Mapping[str, Fact], proposals: Sequence[Proposal], least_confidence: float
) -> Iterator[Change]:
    """Of several proposals on the same words, the first that passes the guards counts."""
    taken = [claim.span for claim in sentence.decided] + [need.span for need in sentence.needs if need.source]
    for proposal in proposals:
        with suppress(Rejected):
            if least_confidence <= proposal.confidence <= 1:
                change = _Judge(sentence, offered, proposal, taken).change()
                taken += [change.claim.span] if change.claim else []
                yield change


class _Judge:
    def __init__(
        self, sentence: OpenSentence, offered: Mapping[str, Fact], proposal: Proposal, taken: Sequence[Span]
    ) -> None:
        self.sentence, self.offered, self.proposal = sentence, offered, proposal
        self.facts = FactSet(list(offered.values()))
        places = map(sentence.block.to_source, sentence.occurrences(proposal.quote))
        free = [span for span in places if not any(map(span.overlaps, taken))]
        if len(free) != 1:
            raise Rejected("the quote names no one open place of the sentence")
        self.span = free[0]
        needs = [need for need in sentence.needs if need.span.overlaps(self.span)]
        self.is_doubted = any(need.is_doubted for need in needs)
        self.claims = [need.claim for need in needs if need.claim]
        self.figures = [claim for claim in self.claims if claim.figure]

    def change(self) -> Change:
        if not self.proposal.expression.strip():
            return self._opinion()
        literals = literals_of(named.figure for named in self.sentence.statement.figures)
        expression = read_proposal(self.proposal.expression, self.offered, literals, self.sentence.text)
        if len(self.figures) == 1 and (figure := self.figures[0].figure):
            return self._figure(self.figures[0], figure, _measured(expression, figure))
        if self.sentence.figures_in(self.span):
            raise Rejected("the quote holds several figures, or a number that may be a name")
        return self._words(expression)

    def _figure(self, earlier: Claim, figure: Figure, expression: Expression) -> Change:
        others = literals_of(named.figure for named in self.sentence.statement.figures) - literals_of([figure])
        read_proposal(show(expression), self.offered, others, self.sentence.text)  # a figure never proves itself
        quantity = value_of(expression, self.offered)
        if not isinstance(quantity.value, Decimal) or conversion(quantity.unit, figure.unit).clash == "dimension":
            raise Rejected("the expression is not a quantity of the figure's kind")
        if agrees(figure, quantity):
            reach = FAR if figure.hedge in ONE_SIDED else NEAR
            if self.is_doubted or not rests_on_data(expression, self.offered, lambda q: agrees(figure, q), reach):
                raise Rejected("a doubt of the rules stands, and so does a figure that no data could fail")
            return Change(self._claim(earlier, True, expression, working(expression, self.facts)))
        claim = self._claim(earlier, False, expression, working(expression, self.facts))
        written = self.sentence.words_of(earlier.whole or earlier.span)
        fixes = tuple(replacement(earlier.span, restate(figure, quantity)))
        message = f"{claim.reason}, not {written}"
        return Change(claim, Finding("contradiction", "warning", claim.span, message, fixes, claim.facts))

    def _words(self, expression: Expression) -> Change:
        truth = value_of(expression, self.offered).value
        if not isinstance(truth, bool):
            raise Rejected("the words state no figure")
        earlier = self.claims[0] if self.claims else Claim(self.span, "unverified", 0, "")
        if truth and (self.is_doubted or not rests_on_data(expression, self.offered, lambda q: bool(q.value), FAR)):
            raise Rejected("a doubt of the rules stands, and so do words that no data could fail")
        values = values_of(facts_of(expression, self.facts))
        claim = self._claim(earlier, truth, expression, f"{show(expression)} is {str(truth).lower()}: {values}")
        finding = Finding("contradiction", "warning", claim.span, claim.reason, (), claim.facts)
        return Change(claim, None if truth else finding)

    def _claim(self, earlier: Claim, holds: bool, expression: Expression, reason: str) -> Claim:
        if self.sentence.statement.is_supposed and not holds:
            raise Rejected("a hypothetical is never a contradiction")
        return replace(
            earlier,
            verdict="supported" if holds else "contradicted",
            confidence=self.proposal.confidence,
            reason=reason,
            facts=facts_of(expression, self.facts),
            expression=expression,
            nearest=(),
            evidence=(),
            assisted=True,
        )

    def _opinion(self) -> Change:
        """Nothing was evaluated, so the claim stays unverified."""
        proposal, sentence = self.proposal, self.sentence
        keys = dict.fromkeys(proposal.keys)
        if proposal.opinion in ("none", "neutral") or not keys or not keys.keys() <= self.offered.keys():
            raise Rejected("there is no opinion on existing keys")
        if sentence.has_figures or self.is_doubted:
            raise Rejected("an opinion decides no figure")
        facts = tuple(self.offered[key] for key in keys)
        values = values_of(facts)
        remark = plain_words(proposal.reason, sentence.locale, f"{sentence.text} {values}").rstrip(".")
        stance = "supports" if proposal.opinion == "entailed" else "contradicts"
        reason = f"in the model's opinion the data {stance} this" + (f": {remark}" if remark else "") + f" ({values})"
        span = self.claims[0].span if self.claims else self.span
        claim = Claim(span, "unverified", proposal.confidence, reason, facts, assisted=True)
        finding = Finding("doubtful", "warning", claim.span, reason, (), facts)
        return Change(claim, finding if proposal.opinion == "contradicted" else None, overrules=False)


def _measured(expression: Expression, figure: Figure) -> Expression:
    """Of `churn < 5%`, the side that the figure speaks of. How the two compare is read from the prose, by us."""
    if not isinstance(expression, Binary) or expression.operator not in COMPARISONS:
        return expression
    sides = [side for side in (expression.left, expression.right) if not isinstance(side, Constant)]
    if len(sides) != 1 or not (expression.operator == "==" or figure.hedge in ONE_SIDED):
        raise Rejected("the prose does not compare this figure")
    return sides[0]
