"""A word such as "recommend" or "feasible" in its sentence: what the decision checks share."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from tieout.binding.names import Hit
from tieout.binding.reading import Reading
from tieout.binding.sentences import Mention, Sentence
from tieout.checks.options import Options
from tieout.checks.outcome import Outcome, facts_of, values_of
from tieout.claims.evaluator import evaluate
from tieout.claims.expressions import Expression, show
from tieout.claims.results import Claim, Finding, Fix
from tieout.facts.factset import FactSet
from tieout.language.spans import Span

CONFIDENCE = 0.97


@dataclass(frozen=True)
class DecisionWord:
    reading: Reading
    sentence: Sentence
    mention: Mention
    options: Options
    facts: FactSet

    @property
    def is_negated(self) -> bool:
        return self.sentence.is_negated(self.mention)

    @property
    def span(self) -> Span:
        """With the "not" that stands right before it."""
        first = self.mention.first
        return self.sentence.tokens.span(first - self.has("negation", [first - 1]), self.mention.end)

    def text(self, span: Span) -> str:
        return self.reading.passage.text[slice(*span)]

    def hits(self, positions: Iterable[int]) -> list[Hit]:
        inside = set(positions)
        return [hit for hit in self.sentence.hits if hit.position in inside]

    def has(self, role: str, positions: Iterable[int]) -> bool:
        return any(role in self.sentence.tokens.roles(position) for position in positions)

    def outcome(self, span: Span, expression: Expression, fixes: tuple[Fix, ...] = ()) -> Outcome:
        used = facts_of(expression, self.facts)
        reason = f"{show(expression)}: {values_of(used)}"
        if evaluate(expression, self.facts.get).value:
            return Outcome(Claim(span, "supported", CONFIDENCE, reason, used, expression))
        message = f"This needs {show(expression)}, but {values_of(used)}"
        finding = Finding("contradiction", "error", span, message, fixes, used)
        return Outcome(Claim(span, "contradicted", CONFIDENCE, reason, used, expression), finding)
