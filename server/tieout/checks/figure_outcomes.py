"""What is said of a figure once it is decided: its claim, message and fixes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tieout.binding.context import Site
from tieout.binding.index import FactIndex
from tieout.checks.moods import MOODS
from tieout.checks.outcome import Outcome, facts_of, working
from tieout.checks.slips import Slip
from tieout.checks.wrong_names import renaming
from tieout.claims.agreement import agrees
from tieout.claims.evaluator import quantity_of
from tieout.claims.expressions import Expression, Ref, show
from tieout.claims.results import Claim, Finding, Fix, Verdict
from tieout.edits.figures import write_like
from tieout.facts.factset import FactSet
from tieout.language.figures import Figure

MOST_NEAREST = 3
Nearest = Sequence[tuple[int, float]]  # facts, each with its value in the writer's unit


class FigureOutcomes:
    def __init__(self, site: Site, figure: Figure, index: FactIndex, facts: FactSet) -> None:
        self.site, self.figure, self.index, self.facts = site, figure, index, facts

    def _claim(self, verdict: Verdict, confidence: float, expression: Expression) -> Claim:
        reason, facts, figure = working(expression, self.facts), facts_of(expression, self.facts), self.figure
        return Claim(figure.span, verdict, round(float(confidence), 3), reason, facts, expression, figure, figure.whole)

    def _open_claim(self, confidence: float, reason: str, nearest: Nearest) -> Claim:
        figure, facts = self.figure, tuple(self.index.facts[fact] for fact, _ in nearest[:MOST_NEAREST])
        claim = Claim(figure.span, "unverified", round(float(confidence), 3), reason, figure=figure, whole=figure.whole)
        return replace(claim, nearest=facts)

    @property
    def _written(self) -> str:
        return self.site.reading.passage.text[slice(*self.figure.whole)]

    def _origins(self) -> list[int]:
        """The facts that hold the written value, the best named first."""
        matches = self.site.mention.matches
        if not matches or not len(matches.facts):
            return []
        order = (-self.index.scores(matches.facts, self.site.mention.salience)).argsort(kind="stable")[:MOST_NEAREST]
        return [
            fact for fact in matches.facts[order].tolist() if agrees(self.figure, quantity_of(self.index.facts[fact]))
        ]

    def supported(self, expression: Expression, confidence: float, rivals: tuple[Expression, ...] = ()) -> Outcome:
        claim = self._claim("supported", confidence, expression)
        return Outcome(replace(claim, rivals=rivals) if rivals else claim)

    def doubtful(self, expression: Expression, confidence: float, slip: Slip) -> Outcome:
        claim = self._claim("unverified", confidence, expression)
        message = f"{self._written} may be wrong: {claim.reason}" + (f"; {slip.remark}" if slip.remark else "")
        return Outcome(
            replace(claim, nearest=claim.facts if slip.fixes or not slip.remark else ()),
            Finding("doubtful", "warning", slip.span, message, slip.fixes, claim.facts),
        )

    def contradicted(self, expression: Expression, confidence: float, slip: Slip, meant: int | None) -> Outcome:
        claim, fixes = self._claim("contradicted", confidence, expression), slip.fixes
        says = (
            claim.reason.replace(f"{show(expression)} = ", f"{show(expression)} is ")
            if isinstance(expression, Ref)
            else claim.reason
        )
        message = f"{says}, not {self._written}" + (f": {slip.remark}" if slip.remark else "")
        origins = [] if slip.remark or meant is None else [fact for fact in self._origins() if fact != meant]
        if origins and meant is not None:
            rename = renaming(self.site, meant, origins[0], self.index)
            fixes += (rename,) if rename else ()
            if rename or self.figure.significant_digits > 2:  # fewer digits match by chance
                message = f"{self.figure.text} is {self.index.facts[origins[0]].key}; {says}"
        return Outcome(claim, Finding("contradiction", "error", slip.span, message, fixes, claim.facts))

    def undecided(self, confidence: float, nearest: Nearest) -> Outcome | None:
        reason = "it may follow from the data, but no fact is certain"
        return None if self.figure.tentative else Outcome(self._open_claim(confidence, reason, nearest))

    def unsourced(self, confidence: float, nearest: Nearest) -> Outcome | None:
        if self.figure.tentative:
            return None
        reason = f"{self._written} is not in the data"
        if mood := MOODS.get(self.site.sentence.mood(self.site.mention)):
            reason += f"; it reads as {mood}"
        elif self.figure.significant_digits > 2 and (origins := self._origins()):
            reason = (
                f"{self._written} matches {self.index.facts[origins[0]].key}, but the words around it do not name that"
            )
        claim = self._open_claim(confidence, reason, nearest)
        texts = (write_like(self.figure, value) for _, value in nearest)
        fixes = tuple(
            Fix(f"Replace with {text} ({fact.key})", self.figure.span, text)
            for fact, text in zip(claim.nearest, texts, strict=False)
            if text and text != self.figure.text
        )
        return Outcome(claim, Finding("unsourced", "warning", self.figure.span, reason, fixes, claim.nearest))
