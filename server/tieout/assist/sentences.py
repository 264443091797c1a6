"""The sentences that the rules left open, and all that is sent about each."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tieout.checks.merging import Stretches
from tieout.claims.results import Claim, Result
from tieout.evidence.library import Library
from tieout.evidence.paragraphs import find_words
from tieout.evidence.statements import Locale, NamedFigure, Statement, label_of, read_statements
from tieout.evidence.tracing import CitedSources
from tieout.language.spans import Span
from tieout.prose.model import OPAQUE, Block, Document, Passage

FEWEST_TERMS = 2  # in a sentence that is worth asking about, though it has no claim
LONGEST_CONTEXT = 300


class Need(NamedTuple):
    """What wants support: an unverified claim, a phrase that cites a source, or a sentence with no claim."""

    span: Span  # in the document's source
    claim: Claim | None = None
    source: str = ""  # the source text that it cites
    is_doubted: bool = False  # a warning says that it is probably wrong, which no model can clear


@dataclass(frozen=True, slots=True, eq=False)
class OpenSentence:
    block: Block
    statement: Statement
    locale: Locale
    before: str
    needs: tuple[Need, ...]
    decided: tuple[Claim, ...]

    @property
    def span(self) -> Span:
        return self.block.to_source(self.statement.span)

    @property
    def text(self) -> str:
        return self.block.passage.text[slice(*self.statement.span)]

    @property
    def has_figures(self) -> bool:
        return any(not named.figure.tentative for named in self.statement.figures)

    def figures_in(self, span: Span) -> list[NamedFigure]:
        """Also those that made no claim, such as "nine stations"."""
        return [each for each in self.statement.figures if self.block.to_source(each.figure.span).overlaps(span)]

    def occurrences(self, words: str) -> Iterator[Span]:
        """In the passage's text."""
        start, end = self.statement.span
        while found := find_words(words, self.block.passage.text, Span(start, end)):
            yield found
            start = found.end

    def words_of(self, span: Span) -> str:
        return self.block.passage.text[slice(*map(self.block.to_text, span))].replace(OPAQUE, "…")

    def as_sent(self) -> dict[str, object]:
        figures = [need.claim.whole or need.span for need in self.needs if need.claim and need.claim.figure]
        fields = {
            "section": section_name(self.block.passage),
            "sentence_before": self.before[-LONGEST_CONTEXT:],
            "sentence": self.text,
            "figures_to_check": list(map(self.words_of, figures)),
        }
        return {name: value for name, value in fields.items() if value}


def section_name(passage: Passage) -> str:
    return " > ".join(filter(None, (*passage.headings, passage.lead_in, label_of(passage))))[-LONGEST_CONTEXT:]


def open_sentences(document: Document, result: Result, library: Library, locale: Locale) -> Iterator[OpenSentence]:
    """Ignored text is not sent, and nor is a sentence in which the rules found an error."""
    ignored = Stretches(ignore.span for ignore in document.ignores if not ignore.outside_source)
    accepted = Stretches(ignore.span for ignore in document.ignores if ignore.outside_source)
    errors = [finding.span for finding in result.findings if finding.code in ("bad-citation", "stale")]
    closed = Stretches([*errors, *(claim.span for claim in result.claims if claim.verdict == "contradicted")])
    doubted = Stretches(finding.span for finding in result.findings if finding.code == "doubtful")
    claims = sorted(result.claims, key=lambda claim: claim.span)
    cited = CitedSources(document, library)
    for block in (block for block in document.blocks if block.passage.kind != "heading"):
        before = ""
        for statement in read_statements(block.passage, locale):
            span = block.to_source(statement.span)
            if ignored.overlaps(span):
                before = ""
                continue
            own = claims[slice(*(bisect_left(claims, edge, key=lambda claim: claim.span.start) for edge in span))]
            left = [each for each in own if each.verdict == "unverified" and not accepted.overlaps(each.span)]
            needs = [
                Need(claim.span, claim, cited.at(claim.span), bool(claim.expression) or doubted.overlaps(claim.span))
                for claim in left
                if not claim.cited
            ]
            for content, source in cited.within(span):
                needs += [] if any(claim.span.overlaps(content) for claim in own) else [Need(content, None, source)]
            if not own and not needs and not block.passage.cell and len(statement.terms) >= FEWEST_TERMS:
                needs = [Need(span)]
            if needs and not closed.overlaps(span):
                decided = tuple(claim for claim in own if all(claim is not need.claim for need in needs))
                yield OpenSentence(block, statement, locale, before, tuple(needs), decided)
            before = block.passage.text[slice(*statement.span)]
