"""What a check returns. All spans are offsets in the document's source."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Literal

from tieout.claims.expressions import Expression
from tieout.claims.quotes import Quote
from tieout.facts.model import Fact
from tieout.language.figures import Figure
from tieout.language.spans import Span

Verdict = Literal["supported", "contradicted", "unverified"]
Severity = Literal["error", "warning", "info"]
Status = Literal["pass", "warning", "fail"]
AdjustableCode = Literal[
    "contradiction", "stale", "doubtful", "unsourced", "bad-citation", "bad-formula", "bad-comment"
]
Code = Literal[AdjustableCode, "broken-link", "unchecked"]


@dataclass(frozen=True, slots=True)
class Fix:
    title: str
    span: Span
    text: str
    safe: bool = False  # its fact is certain, so it may be applied in bulk
    appendix: str = ""  # goes at the end of the document, as a footnote's definition does


@dataclass(frozen=True, slots=True)
class Finding:
    code: Code
    severity: Severity
    span: Span
    message: str
    fixes: Sequence[Fix] = ()  # may be worked out only when they are read
    facts: tuple[Fact, ...] = ()
    assisted: bool = False  # it rests on a language model's reading


@dataclass(slots=True, unsafe_hash=True)
class Claim:
    """Never changed. A frozen class would take five times as long to make, and an edit moves thousands."""

    span: Span
    verdict: Verdict
    confidence: float
    reason: str
    facts: tuple[Fact, ...] = ()
    expression: Expression | None = None  # the value of a figure, or what a worded claim says is true
    figure: Figure | None = None  # None for a worded claim; its own spans are in its block's text
    whole: Span | None = None  # a figure with its currency, scale and unit
    rivals: tuple[Expression, ...] = ()  # other readings that explain a supported figure about as well
    nearest: tuple[Fact, ...] = ()  # what an undecided figure might have meant
    cited: str = ""  # the key or calculation that a citation pins the figure to
    evidence: tuple[Quote, ...] = ()
    assisted: bool = False

    def at(self, span: Span, whole: Span | None) -> Claim:
        moved = Claim(*_fields_of_claim(self))
        moved.span, moved.whole = span, whole
        return moved


_fields_of_claim = attrgetter(*(field.name for field in fields(Claim)))


@dataclass(frozen=True, slots=True)
class Result:
    claims: tuple[Claim, ...] = ()
    findings: tuple[Finding, ...] = ()
    sentences: tuple[Span, ...] = ()
    language: str = "en"

    @property
    def status(self) -> Status:
        severities = {finding.severity for finding in self.findings}
        if "error" in severities:
            return "fail"
        nothing_supported = self.claims and all(claim.verdict != "supported" for claim in self.claims)
        return "warning" if "warning" in severities or nothing_supported else "pass"
