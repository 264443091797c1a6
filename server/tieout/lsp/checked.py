"""The check of one version of a text, with its findings in the protocol's terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from lsprotocol import types

from tieout.claims.results import Claim, Finding, Severity
from tieout.facts.model import Fact
from tieout.language.spans import Span
from tieout.lsp.places import Places
from tieout.lsp.texts import Text
from tieout.project.report import DocumentReport, FileFinding
from tieout.reports.describing import counted

SOURCE = "tieout"
MOST_FINDINGS = 1000  # in one file
MOST_RELATED = 5
SEVERITIES: dict[Severity, types.DiagnosticSeverity] = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
}

AnyFinding = TypeVar("AnyFinding", Finding, FileFinding)


@dataclass(frozen=True, eq=False)
class Checked:
    """Never changed, so any thread may read it."""

    text: Text
    report: DocumentReport
    diagnostics: Sequence[types.Diagnostic]
    file_diagnostics: dict[FileFinding, types.Diagnostic]  # on the data and the config

    @property
    def claims(self) -> Sequence[Claim]:
        return self.report.result.claims

    @property
    def findings(self) -> Sequence[Finding]:
        return self.report.result.findings

    def claim_at(self, offset: int) -> Claim | None:
        """The narrowest claim under the cursor."""
        under = (claim for claim in self.claims if (span := extent(claim)).start <= offset <= span.end)
        return min(under, key=lambda claim: extent(claim).end - extent(claim).start, default=None)

    def facts_at(self, offset: int) -> Sequence[Fact]:
        """Those of the claim under the cursor, or the one that a citation's markup there names."""
        if claim := self.claim_at(offset):
            return claim.facts
        facts = self.report.facts
        cited = (each.source for each in self.report.document.citations if each.whole.contains(Span(offset, offset)))
        return [fact for name in cited if facts and (fact := facts.get(name))]

    def verified(self) -> Iterator[Span]:
        return (extent(claim) for claim in self.claims if claim.verdict == "supported")


def extent(claim: Claim) -> Span:
    return claim.whole or claim.span


def touches(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end


def present(text: Text, report: DocumentReport, places: Places) -> Checked:
    def range_of(finding: Finding | FileFinding) -> types.Range:
        return text.range(finding.span) if isinstance(finding, Finding) else places.location(finding.place).range

    def explained(finding: Finding | FileFinding) -> types.Diagnostic:
        diagnostic = diagnostic_of(finding, range_of(finding))
        related = (places.related(report.facts, fact) for fact in finding.facts[:MOST_RELATED])
        diagnostic.related_information = [*filter(None, related)] or None
        return diagnostic

    shown, rest = _capped(report.result.findings)
    diagnostics = [*map(explained, shown), *(_remainder(len(rest), range_of(first)) for first in rest[:1])]
    on_files, others = _capped(report.other_findings)
    file_diagnostics = {finding: explained(finding) for finding in on_files}
    file_diagnostics |= {first: _remainder(len(others), range_of(first)) for first in others[:1]}
    return Checked(text, report, diagnostics, file_diagnostics)


def _capped(findings: Sequence[AnyFinding]) -> tuple[Sequence[AnyFinding], Sequence[AnyFinding]]:
    """Those to show and the rest. Errors are the last to be left out."""
    if len(findings) > MOST_FINDINGS:
        findings = sorted(findings, key=lambda finding: SEVERITIES[finding.severity])
    return findings[:MOST_FINDINGS], findings[MOST_FINDINGS:]


def diagnostic_of(finding: Finding | FileFinding, range_: types.Range) -> types.Diagnostic:
    return types.Diagnostic(range_, finding.message, SEVERITIES[finding.severity], finding.code, source=SOURCE)


def _remainder(count: int, range_: types.Range) -> types.Diagnostic:
    message = f"{counted(count, 'more finding')} not shown; `tieout check` lists them all"
    return types.Diagnostic(range_, message, types.DiagnosticSeverity.Information, source=SOURCE)
