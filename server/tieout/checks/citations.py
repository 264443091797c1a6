"""Cited figures, each checked against exactly what it cites."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from tieout.binding.candidates import Candidate
from tieout.binding.labels import read_label
from tieout.checks.certainty import CLEAR_LEAD, doubt_about_citation, naming_lead
from tieout.checks.merging import LaterFixes, Stretches, each_alone, superseded
from tieout.checks.outcome import Outcome, facts_of, working
from tieout.checks.prose import PassageChecker
from tieout.checks.records import describe_source
from tieout.checks.slips import Slip, slip_of
from tieout.checks.targets import Registered, Targets, Unknown, Value
from tieout.claims.agreement import agrees
from tieout.claims.evaluator import EvaluationError, Quantity, evaluate, quantity_of
from tieout.claims.expressions import Binary, Constant, Expression, Ref, show
from tieout.claims.results import Claim, Code, Finding, Fix, Verdict
from tieout.edits.comments import encode
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.conversion import conversion
from tieout.language.figure_reader import read_figures
from tieout.language.figures import Figure
from tieout.language.spans import Span
from tieout.language.tokens import Tokens
from tieout.prose.model import Block, Citation, Document

CLEARLY_NAMED = 0.9  # the binder's confidence

LONGEST_KEPT = 5000  # characters of a passage that a cache may hold on to
_agrees = lru_cache(maxsize=1 << 14)(agrees)


class _Cited(NamedTuple):
    quantity: Quantity | None  # None where it has no value
    facts: tuple[Fact, ...]
    reason: str


class Citations:
    """Remembers what each cited name comes to."""

    def __init__(self, facts: FactSet) -> None:
        self.facts = facts
        self.targets = Targets(facts)
        self.cited = lru_cache(maxsize=1 << 14)(self._evaluate)

    def check(
        self, document: Document, passages: PassageChecker, outcomes: list[Outcome]
    ) -> tuple[list[Outcome], list[Finding]]:
        """The outcomes with those of the cited figures replaced, and the findings on the citations themselves."""
        if not document.citations:
            return outcomes, []
        check = _DocumentCheck(self, document, passages, outcomes)
        innermost_first = sorted(document.citations, key=lambda each: each.content.end - each.content.start)
        return superseded(outcomes, each_alone(innermost_first, check.judge, lambda each: each.content)), check.findings

    def _evaluate(self, expression: Expression) -> _Cited:
        used = facts_of(expression, self.facts)
        try:
            return _Cited(evaluate(expression, self.facts.get), used, working(expression, self.facts))
        except EvaluationError as error:
            return _Cited(None, used, str(error))


class _DocumentCheck:
    def __init__(
        self, citations: Citations, document: Document, passages: PassageChecker, outcomes: list[Outcome]
    ) -> None:
        self.document, self.passages, self.outcomes = document, passages, outcomes
        self.figures = [outcome for outcome in outcomes if outcome.claim.figure]
        self.findings: list[Finding] = []
        self._resolve, self._cited = citations.targets.resolve, citations.cited
        self._ends = [outcome.claim.span.end for outcome in self.figures]
        self._taken: set[Span] = set()

    def judge(self, citation: Citation) -> list[Outcome]:
        target = self._resolve(citation.source)
        if isinstance(target, Unknown):
            self.findings.append(_bad_citation(self.document, citation, target))
        if target is None or isinstance(target, Unknown):
            return []
        first, last = bisect_right(self._ends, citation.content.start), bisect_right(self._ends, citation.content.end)
        inside = [outcome for outcome in self.figures[first:last] if outcome.claim.span not in self._taken]
        if isinstance(target, Registered):
            judged = [self._from_source(outcome, target) for outcome in inside]
        else:
            judged = list(self._pinned(citation, target, inside if first < last else self._overlooked(citation)))
        self._taken.update(outcome.claim.span for outcome in judged)
        return judged

    def _overlooked(self, citation: Citation) -> list[Outcome]:
        """A citation makes a figure of what would pass for a year or a name."""
        block, reader = self.document.block_at(citation.content.start), self.passages.binder.reader
        if not block:
            return []
        tokens = Tokens(block.passage.text, reader.names.lexicon, *map(block.to_text, citation.content))
        figures = [placed.figure for placed in read_figures(tokens, reader.decimal_mark) if not placed.first]
        places = ((each, block.to_source(each.span), block.to_source(each.whole)) for each in figures)
        return [Outcome(Claim(span, "unverified", 0, "", figure=each, whole=whole)) for each, span, whole in places]

    def _names_another(self, prose: Claim, cited: Claim) -> bool:
        """Whether the words around a figure clearly name a sibling of the fact that it cites."""
        if (
            prose.facts == cited.facts
            or prose.confidence < CLEARLY_NAMED
            or not len(prose.facts) == len(cited.facts) == 1
        ):
            return False
        block = self.document.block_at(prose.span.start)
        named, meant = (
            {word.term for label in claim.facts[0].labels for word in read_label(label, "en").words}
            for claim in (prose, cited)
        )
        return bool(
            block and named & meant and naming_lead(self.passages, block.passage, prose, cited.facts) >= CLEAR_LEAD
        )

    def _claim(self, prose: Claim, verdict: Verdict, expression: Expression, source: str) -> Claim:
        _, used, reason = self._cited(expression)
        return Claim(prose.span, verdict, 1.0, reason, used, expression, prose.figure, prose.whole, cited=source)

    def _states(self, claim: Claim, expression: Expression) -> bool:
        """The binder's word counts too, as only it knows the scale that the document gives to unscaled data."""
        if claim.verdict == "supported" and claim.expression == expression:
            return True
        quantity = self._cited(expression).quantity
        return quantity is not None and claim.figure is not None and _agrees(claim.figure, quantity)

    def _from_source(self, outcome: Outcome, target: Registered) -> Outcome:
        """A source vouches for the facts that the data takes from it or, if there are none, for any figure."""
        claim, finding = outcome
        if claim.verdict != "unverified" or not claim.figure or (finding and finding.code != "unsourced"):
            return outcome
        if not target.facts:
            return Outcome(replace(claim, reason=f"cited to {describe_source(target.source)}, outside the data"))
        stated = [Ref(fact.key) for fact in target.facts if _agrees(claim.figure, quantity_of(fact))]
        if not stated:
            return outcome
        return Outcome(replace(self._claim(claim, "supported", stated[0], ""), rivals=tuple(stated[1:])))

    def _pinned(self, citation: Citation, target: Value, inside: Sequence[Outcome]) -> Iterator[Outcome]:
        expression, source = target.expression, citation.source
        quantity = self._cited(expression).quantity
        if quantity is not None and not isinstance(quantity.value, Decimal):
            yield from self._quoted(citation, expression, str(quantity.value))
            return
        unexplained, is_stated = [], False
        for outcome in inside:
            claim = outcome.claim
            if self._states(claim, expression):
                is_stated = True
                yield self._right(outcome, expression, source)
            elif inputs := [Ref(fact.key) for fact in target.inputs if self._states(claim, Ref(fact.key))]:
                yield Outcome(replace(self._claim(claim, "supported", inputs[0], source), rivals=tuple(inputs[1:])))
            else:
                unexplained.append(claim)
        if is_stated:
            return
        meant = unexplained if len(inside) == 1 else _likeliest(unexplained, expression, quantity)
        if meant and (block := self.document.block_at(meant[0].span.start)):
            # A record's id may stand for one of its inputs, as the words around the figure tell.
            named = meant[0].expression if meant[0].facts and {*meant[0].facts} <= {*target.inputs} else None
            is_only = len(meant) == 1 and not (named and meant[0].verdict == "unverified")
            yield self._wrong(block, citation, meant[0], named or expression, is_only=is_only)

    @cached_property
    def _claimed(self) -> Stretches:
        return Stretches(outcome.claim.span for outcome in self.outcomes)

    def _quoted(self, citation: Citation, expression: Expression, value: str) -> Iterator[Outcome]:
        """Words that cite a text or a yes/no fact. They may paraphrase it, so other words are no error."""
        block, (_, used, reason) = self.document.block_at(citation.content.start), self._cited(expression)
        if block and block.passage.text[slice(*map(block.to_text, citation.content))].casefold() == value.casefold():
            stated = Binary("==", expression, Constant(value))
            yield Outcome(Claim(citation.content, "supported", 1.0, reason, used, stated, cited=citation.source))
        elif not self._claimed.overlaps(citation.content):
            yield Outcome(Claim(citation.content, "unverified", 0, reason, used, cited=citation.source))

    def _right(self, outcome: Outcome, expression: Expression, source: str) -> Outcome:
        prose, finding = outcome
        if finding and prose.expression == expression and finding.code == "doubtful" and not finding.fixes:
            return Outcome(self._claim(prose, "unverified", expression, source), finding)  # its sign, or points
        claim = self._claim(prose, "supported", expression, source)
        if not self._names_another(prose, claim):
            return Outcome(claim)
        message = f"This cites {show(expression)}, but the words name {prose.reason}"
        doubt = Finding("doubtful", "warning", prose.span, message, (), (*claim.facts, *prose.facts))
        return Outcome(replace(claim, verdict="unverified", nearest=prose.facts), doubt)

    def _wrong(
        self, block: Block, citation: Citation, prose: Claim, expression: Expression, *, is_only: bool
    ) -> Outcome:
        assert prose.figure
        figure, (quantity, used, reason) = prose.figure, self._cited(expression)
        if quantity is None:
            claim = self._claim(prose, "unverified", expression, citation.source)
            return Outcome(claim, Finding("unsourced", "warning", prose.span, reason, (), used))
        text = block.passage.text
        slip = (_known_slip if len(text) < LONGEST_KEPT else _slip)(figure, quantity, text)
        is_error = slip.is_certain and is_only
        claim = self._claim(prose, "contradicted" if is_error else "unverified", expression, citation.source)
        says = reason.replace(" = ", " is ") if isinstance(expression, Ref) else reason
        message = f"{says}, not {text[slice(*figure.whole)]}" + (f": {slip.remark}" if slip.remark else "")
        if is_rival := self._names_another(prose, claim):
            claim, message = replace(claim, nearest=prose.facts), f"{message}; the words name {prose.reason}"

        def fixes() -> Iterator[Fix]:
            is_safe = is_error and not is_rival and not doubt_about_citation(block, figure, quantity, used)
            for position, fix in enumerate(slip.fixes):
                yield replace(fix, span=block.to_source(fix.span), safe=is_safe and not position)

        code: Code = "contradiction" if is_error else "doubtful"
        span = block.to_source(slip.span)
        return Outcome(claim, Finding(code, "error" if is_error else "warning", span, message, LaterFixes(fixes), used))


def _slip(figure: Figure, quantity: Quantity, text: str) -> Slip:
    route, value = conversion(quantity.unit, figure.unit), float(quantity.value)
    factor = route.factor_for(value, figure.value)
    return slip_of(figure, Candidate("value", value=value * factor, factor=factor, route=route), quantity.unit, text)


_known_slip = lru_cache(maxsize=1 << 11)(_slip)


def _likeliest(claims: list[Claim], expression: Expression, quantity: Quantity | None) -> list[Claim]:
    """Which of a phrase's figures its citation is for."""
    if bound := [claim for claim in claims if claim.expression == expression]:
        return bound
    fitting = [
        claim
        for claim in claims
        if claim.verdict == "unverified"
        and claim.figure
        and not (quantity and conversion(quantity.unit, claim.figure.unit).clash)
    ]
    alike = [c for c in fitting if quantity and c.figure and c.figure.unit.dimension == quantity.unit.dimension]
    return alike or fitting


def _bad_citation(document: Document, citation: Citation, target: Unknown) -> Finding:
    fixes = LaterFixes(partial(_recitations, document, citation, target.nearest))
    span = citation.source_span if citation.source else citation.whole
    return Finding("bad-citation", "error", span, target.message, fixes)


def _recitations(document: Document, citation: Citation, names: Sequence[str]) -> Iterator[Fix]:
    """A name in a tag is replaced as it stands; one in a comment may need quotes."""
    span = citation.source_span
    is_quoted = document.source[span.start - 1 : span.start] in "\"'"
    for name in names:
        text = encode(name).replace("'", "&#39;").replace("%", "&#37;")
        yield Fix(f"Cite {name}", span, text if is_quoted or (text == name and " " not in name) else f'"{text}"')
