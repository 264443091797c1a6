"""Tracing a figure to the source that states it, with no model."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tieout.claims.quotes import Quote, Role
from tieout.claims.results import Claim, Finding, Result
from tieout.evidence.changes import Change
from tieout.evidence.library import Library, Query
from tieout.evidence.matching import has_value_of, is_at_odds, is_comparable, likeness
from tieout.evidence.paragraphs import Paragraph
from tieout.evidence.statements import Locale, NamedFigure, read_statements
from tieout.language.spans import Span
from tieout.prose.model import Document, Passage

PARAGRAPHS_READ = 8
NEARBY = 16  # citations that one sentence may have
ALIKE = 0.25  # of the words around a figure, for a source to be speaking of the same thing
ALIKE_IF_DISTINCTIVE = 0.15
DISTINCTIVE_DIGITS = 3
PLAINLY_ALIKE = 0.6  # so that another value there is worth showing
RIVAL_SHARE = 0.9  # of the likeness of the figure that has the value


class Sighting(NamedTuple):
    """A figure of a source, and how like the report's figure its words are."""

    likeness: float
    paragraph: Paragraph
    stated: NamedFigure

    def quote(self, role: Role) -> Quote:
        return self.paragraph.quote(self.stated.figure.span, role)


class Trace(NamedTuple):
    match: Sighting | None = None
    rival: Sighting | None = None  # another value for what the report speaks of


class CitedSources:
    """The citations of a document that name a source text."""

    def __init__(self, document: Document, library: Library) -> None:
        named = ((citation, library.named(citation.source)) for citation in document.citations)
        self.citations = sorted(((each, name) for each, name in named if name), key=lambda pair: pair[0].content)

    def at(self, span: Span) -> str:
        """The innermost, where citations nest."""
        return ["", *(name for _, name in self.within(span))][-1]

    def within(self, span: Span) -> Iterator[tuple[Span, str]]:
        """The parts of a sentence that cite a source, and the name of each source."""
        index = bisect_right(self.citations, span.end, key=lambda pair: pair[0].content.start)
        for citation, name in self.citations[max(0, index - NEARBY) : index]:
            if citation.content.overlaps(span):
                yield Span(max(citation.content.start, span.start), min(citation.content.end, span.end)), name


class Tracer:
    """Remembers each passage's figures, so that an edit costs only the passage that it changed."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._statements = lru_cache(maxsize=1 << 13)(read_statements)
        self.trace = lru_cache(maxsize=1 << 15)(self._trace)

    def changes(self, document: Document, result: Result, locale: Locale) -> Iterator[Change]:
        """For each figure that the data does not hold, or that cites a source."""
        cited = CitedSources(document, self.library)
        for claim in result.claims:
            source = cited.at(claim.span) if cited.citations else ""
            is_open = (source or claim.verdict == "unverified") and not claim.cited
            if claim.figure and is_open and (block := document.block_at(claim.span.start)):
                trace = self.trace(block.passage, locale, claim.figure.span, source)
                if change := _decide(claim, trace, source, block.passage.text[slice(*claim.figure.whole)]):
                    yield change

    def _trace(self, passage: Passage, locale: Locale, span: Span, source: str) -> Trace:
        for statement in self._statements(passage, locale):
            for written in statement.figures if statement.span.overlaps(span) else ():
                if written.figure.span.overlaps(span):
                    query = Query(replace(statement, figures=(written,)), source=source)
                    found = self.library.search(query, PARAGRAPHS_READ)
                    paragraphs = [each.paragraph for each in found if not each.is_filler]
                    return trace_in(written, paragraphs, is_cited=bool(source), is_supposed=statement.is_supposed)
        return Trace()


def trace_in(written: NamedFigure, paragraphs: list[Paragraph], *, is_cited: bool, is_supposed: bool) -> Trace:
    """A citation says which source is meant, so there the words need only tell its figures apart."""
    figures = [
        Sighting(likeness(written, stated), paragraph, stated)
        for paragraph in paragraphs
        for statement in paragraph.statements
        for stated in statement.figures
        if is_comparable(written.figure, stated.figure)
        and not is_at_odds(written, stated)
        and (is_supposed or not statement.is_supposed)
    ]
    figures.sort(key=lambda each: -each.likeness)
    is_distinctive = written.figure.significant_digits >= DISTINCTIVE_DIGITS
    least = 0 if is_cited else ALIKE_IF_DISTINCTIVE if is_distinctive else ALIKE
    same = (each for each in figures if has_value_of(written.figure, each.stated.figure))
    others = (each for each in figures if not has_value_of(written.figure, each.stated.figure))
    match = next((each for each in same if each.likeness >= least), None)
    rival = next((each for each in others if not each.stated.figure.tentative), None)
    bar = max(ALIKE, RIVAL_SHARE * match.likeness) if match else PLAINLY_ALIKE
    if match and rival and _in_one_sentence(match, rival):
        bar = max(ALIKE, match.likeness)  # they share most of their words
    return Trace(match, rival if rival and rival.likeness >= bar else None)


def _in_one_sentence(first: Sighting, second: Sighting) -> bool:
    return any(first.stated in each.figures and second.stated in each.figures for each in first.paragraph.statements)


def _decide(claim: Claim, trace: Trace, cited: str, written: str) -> Change | None:
    match, rival = trace
    if claim.verdict == "unverified" and claim.expression and not cited:  # the data's doubt stands
        return Change(replace(claim, evidence=(match.quote("candidate"),)), overrules=False) if match else None
    if match and not rival:
        return Change(traced(claim, match.quote("supports"), 0.5 + match.likeness / 2))
    if claim.verdict == "contradicted" or not (rival or cited):
        return None
    quotes = tuple(filter(None, (match and match.quote("candidate"), rival and rival.quote("disagrees"))))
    if match and rival and match.paragraph.origin.name != rival.paragraph.origin.name:
        finding = Finding("doubtful", "warning", claim.span, disagreement(*quotes))
    else:
        lack = f"{cited} does not state {written}" if cited else f"{written} is not in the data"
        message = f"{lack}; {quotes[-1]}" if quotes else lack
        finding = Finding("unsourced", "warning", claim.span, message)
    reason = claim.reason if claim.verdict == "supported" else finding.message
    return Change(replace(claim, reason=reason, evidence=quotes), finding)


def traced(claim: Claim, quote: Quote, confidence: float) -> Claim:
    """It rests on the quote now, and on no fact."""
    figure, whole = claim.figure, claim.whole
    return Claim(claim.span, "supported", round(confidence, 3), str(quote), (), None, figure, whole, evidence=(quote,))


def disagreement(first: Quote, second: Quote) -> str:
    return f"The sources disagree: {first}, but {second}"
