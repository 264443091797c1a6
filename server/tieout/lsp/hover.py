"""Hover: a claim's verdict, and all that it rests on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from lsprotocol import types

from tieout.claims.results import Claim
from tieout.facts.model import Fact, Source
from tieout.lsp.checked import Checked, extent, touches
from tieout.lsp.evidence import evidence_lines
from tieout.lsp.session import Session
from tieout.project.files import relative
from tieout.reports.describing import source_text, value_text
from tieout.reports.notices import printable

MOST_FACTS = 6
LONGEST_QUOTE = 500

Quote = Callable[[str], str]


def register(session: Session) -> None:
    session.handle(types.TEXT_DOCUMENT_HOVER, hover, session)


async def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    checked = await session.current(params.text_document.uri)
    claim = checked.claim_at(checked.text.offset(params.position)) if checked else None
    if not checked or not claim:
        return None
    is_markdown = types.MarkupKind.Markdown in (session.supports("text_document.hover.content_format") or ())
    lines = await session.worker.read(lambda: list(_lines(checked, claim, is_markdown)))
    content = types.MarkupContent(
        types.MarkupKind.Markdown if is_markdown else types.MarkupKind.PlainText, "\n".join(lines)
    )
    return types.Hover(content, checked.text.range(extent(claim))) if session.is_current(checked.text) else None


def _lines(checked: Checked, claim: Claim, is_markdown: bool) -> Iterator[str]:
    quote = _as_code if is_markdown else _as_line
    codes = {finding.code for finding in checked.findings if touches(finding.span, claim.span)}
    verdict = next((code for code in ("stale", "unsourced", "doubtful") if code in codes), claim.verdict).capitalize()
    confidence = f" (confidence {claim.confidence:.0%})" if claim.verdict != "unverified" else ""
    yield (f"**{verdict}**" if is_markdown else verdict) + confidence
    facts = claim.facts or claim.nearest
    if not (len(claim.facts) == 1 and claim.reason == f"{facts[0].key} = {value_text(facts[0])}"):
        yield from ("", quote(claim.reason))
    yield from evidence_lines(claim, quote)
    if facts:
        yield from ("",) if claim.facts else ("", "Nearest facts:")
    for fact in facts[:MOST_FACTS]:
        yield from _fact_lines(checked, fact, quote)
    if len(facts) > MOST_FACTS:
        yield f"- and {len(facts) - MOST_FACTS:,} more"


def _fact_lines(checked: Checked, fact: Fact, quote: Quote) -> Iterator[str]:
    facts = checked.report.facts
    place = facts.place(fact) if facts else None
    where = ", calculated"
    if place:
        name = relative(place.file, (checked.text.path or Path(place.file)).parent)
        where = " in " + quote(f"{name}, {place.sheet}!{place.cell}" if place.cell else f"{name}:{place.line}")
    yield f"- {quote(fact.key)} = {quote(value_text(fact))}{where}"
    if fact.working and facts:
        yield from [f"  - Formula: {quote(fact.working.formula)}"] if fact.working.formula else []
        yield from (f"  - Assumes: {quote(assumption)}" for assumption in fact.working.assumptions)
    for source in _sources(checked, fact):
        yield f"  - Source: {quote(source_text(source))}"


def _sources(checked: Checked, fact: Fact) -> list[Source]:
    registry = checked.report.facts.sources if checked.report.facts else {}
    names = (*(fact.working.sources if fact.working else ()), *(note for note in fact.notes if note in registry))
    return [registry.get(name, Source(name)) for name in dict.fromkeys(names)]


def _as_line(text: str) -> str:
    return printable(text[:LONGEST_QUOTE]) + "…" * (len(text) > LONGEST_QUOTE)


def _as_code(text: str) -> str:
    """In a code span nothing is markup, and no address becomes a link."""
    line = _as_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padding = " " * (fence != "`" or not line)
    return f"{fence}{padding}{line}{padding}{fence}"
