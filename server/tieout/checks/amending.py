"""Bringing the verdicts of sources and models into a finished result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tieout.checks.checker import Checker
from tieout.checks.merging import Stretches
from tieout.checks.prose import locale_of
from tieout.claims.results import Result
from tieout.evidence.changes import Change
from tieout.evidence.tracing import CitedSources, Tracer
from tieout.prose.model import Document


def with_sources(result: Result, document: Document, checker: Checker, tracer: Tracer) -> Result:
    """A citation of a source text is no bad one, and a figure that such a text states is traced to it."""
    names = {citation.source_span for citation, _ in CitedSources(document, tracer.library).citations}
    findings = (each for each in result.findings if each.code != "bad-citation" or each.span not in names)
    result = replace(result, findings=tuple(findings))
    waved_through = Stretches(ignore.span for ignore in document.ignores)
    changes = [
        change._replace(finding=next(checker.at_configured_severity(filter(None, [change.finding])), None))
        for change in tracer.changes(document, result, locale_of(document))
        if not waved_through.overlaps(change.claim.span)
    ]
    return amend(result, changes)


def amend(result: Result, changes: Sequence[Change]) -> Result:
    if not changes:
        return result
    newer = {change.claim.span: change.claim for change in changes}
    overruled = Stretches(claim.whole or claim.span for claim, _, overrules in changes if overrules)
    claims = [claim for claim in result.claims if claim.span not in newer] + list(newer.values())
    findings = [finding for finding in result.findings if not overruled.overlaps(finding.span)]
    findings += [change.finding for change in changes if change.finding]
    return replace(
        result,
        claims=tuple(sorted(claims, key=lambda claim: claim.span)),
        findings=tuple(sorted(findings, key=lambda finding: finding.span)),
    )
