"""The validation report as JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from tieout.claims.quotes import Quote
from tieout.claims.results import Claim
from tieout.facts.model import Fact, Place
from tieout.reports.describing import unit_name
from tieout.reports.notices import MOST_FACTS_SHOWN, Locator, Notice, Range, Repair
from tieout.reports.validation import Validation, timestamp, words_of

Json = dict[str, Any]
LONGEST_STATEMENT = 1000  # it is repeated for each of its contradictions


def json_report(entries: Iterable[str]) -> Iterator[str]:
    """Joins what `json_entry` gave, one document a line."""
    yield '{"documents": ['
    for index, entry in enumerate(entries):
        yield (",\n" if index else "\n") + entry
    yield "\n]}\n"


def json_entry(locator: Locator, notices: Sequence[Notice], extra: Mapping[str, object]) -> str:
    """ASCII only, so that it is safe on any terminal and in any encoding."""
    report = locator.report
    validation = Validation(report)
    entry = {
        "path": locator.path,
        "status": report.status,
        "checked": report.checker is not None,
        "subject": validation.subject,
        "timestamp": timestamp(),
        "data": [locator.name(str(path)) for path in report.data_files],
        "findings": [_finding(notice) for notice in notices if notice.path == locator.path],
        "data_findings": [{"path": each.path} | _finding(each) for each in notices if each.path != locator.path],
        "claims": [_claim(claim, locator) for claim in validation.claims],
        "summary": _summary(validation),
        "contradictions": list(_contradictions(validation, locator)),
        "unverified_statements": [
            {"range": _range(locator.range(each.span)), "text": words_of(report.document, each.span)}
            for each in validation.statements
            if each.verdict == "unverified"
        ],
        "coverage": {
            "facts_used": len(validation.facts_used),
            "facts_available": validation.facts_available,
            "sources_used": len(validation.sources_used),
            "sources_available": len(validation.registry),
            "citations": len(report.document.citations),
            "sources": [asdict(source) for source in validation.sources_used],
        },
    }
    return json.dumps({**entry, **extra})


def _range(where: Range) -> Json:
    return {
        "start": {"line": where.line, "column": where.column},
        "end": {"line": where.end_line, "column": where.end_column},
    }


def _finding(notice: Notice) -> Json:
    finding = {
        "code": notice.code,
        "severity": notice.severity,
        "range": _range(notice.range),
        "message": notice.message,
        "fixes": [_fix(repair) for repair in notice.repairs],
    }
    return finding | ({"within": notice.within} if notice.within else {})


def _fix(repair: Repair) -> Json:
    first, *others = ({"text": edit.text, "range": _range(edit.range)} for edit in repair.edits)
    return {"title": repair.title, "safe": repair.safe, **first} | ({"further_edits": others} if others else {})


def _claim(claim: Claim, locator: Locator) -> Json:
    return {
        "range": _range(locator.range(claim.span)),
        "verdict": claim.verdict,
        "confidence": _rounded(claim.confidence),
        "facts": [fact.key for fact in claim.facts],
        "reason": locator.shorten(claim.reason),
        **({"assisted": True} if claim.assisted else {}),
        **({"quotes": [_quote(quote) for quote in claim.evidence]} if claim.evidence else {}),
    }


def _quote(quote: Quote) -> Json:
    return {"source": quote.source, "where": quote.where, "text": quote.text, "role": quote.role}


def _summary(validation: Validation) -> Json:
    statements, claims = validation.statement_counts, validation.claim_counts
    return {
        "statements_checked": len(validation.statements),
        "verified": statements["supported"],
        "unverified": statements["unverified"],
        "contradicted": statements["contradicted"],
        "claims": {verdict: claims[verdict] for verdict in ("supported", "unverified", "contradicted")},
        "verified_rate": _rounded(validation.verified_rate),
        "confidence": _rounded(validation.confidence),
    }


def _contradictions(validation: Validation, locator: Locator) -> Iterator[Json]:
    document = validation.report.document
    for statement in validation.statements:
        contradicted = [claim for claim in statement.claims if claim.verdict == "contradicted"]
        words = words_of(document, statement.span)[:LONGEST_STATEMENT] if contradicted else ""
        for claim in contradicted:
            yield {
                "range": _range(locator.range(claim.span)),
                "text": words_of(document, claim.span),
                "statement": words,
                "reason": locator.shorten(claim.reason),
                "evidence": [fact_entry(fact, locator.place(fact)) for fact in claim.facts[:MOST_FACTS_SHOWN]],
            }


def fact_entry(fact: Fact, place: Place | None) -> Json:
    is_beyond_json = isinstance(fact.value, float) and not math.isfinite(fact.value)
    entry = {
        "key": fact.key,
        "value": None if is_beyond_json else fact.value,
        "unit": unit_name(fact.unit),
        "place": place and str(place),
    }
    return entry | (asdict(fact.working) if fact.working else {})


def _rounded(share: float | None) -> float | None:
    return None if share is None else round(float(share), 4)
