"""Evidence from source texts, in stages: retrieval, relevance, existence, consistency and completeness."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from tieout.assist.faults import Fault
from tieout.assist.model import Model
from tieout.assist.sentences import Need, OpenSentence, section_name
from tieout.assist.tasks import Answer, Answers, Json, Task
from tieout.claims.quotes import Quote, Role
from tieout.claims.results import Claim, Finding
from tieout.evidence.changes import Change
from tieout.evidence.library import TOP, Candidate, Library, Query
from tieout.evidence.matching import has_value_of, is_at_odds, is_comparable
from tieout.evidence.paragraphs import Paragraph
from tieout.evidence.statements import NamedFigure, section_of, terms_of
from tieout.evidence.tracing import disagreement, traced
from tieout.language.spans import Span

RETRIES = 3
MOST_CANDIDATES_SHOWN = 4


class Judgement(Answer):
    paragraph: int
    quote: str
    relevance: Literal["relevant", "irrelevant", "unknown"]
    stance: Literal["agrees", "disagrees", "neither"]
    confidence: float


JUDGE_PARAGRAPHS = Task(
    """You look for the evidence behind sentences of a report.
Each item has a sentence and numbered paragraphs from sources.
Give one answer for each paragraph, with the item's id and the paragraph's number.
quote: the words of the paragraph that bear on the sentence, copied exactly, with their figure. Empty if there are none.
relevance: "relevant" only if the paragraph speaks of the very thing that the sentence claims; "unknown" if unsure.
stance: whether the quote agrees or disagrees with the sentence.
confidence: from 0 to 1.""",
    Answers[Judgement],
)


class Evidence(NamedTuple):
    paragraph: Paragraph
    span: Span  # of the quote
    agrees: bool
    confidence: float

    @property
    def figures(self) -> list[NamedFigure]:
        named = (each for statement in self.paragraph.statements for each in statement.figures)
        return [each for each in named if self.span.contains(each.figure.span)]

    def quote(self, role: Role) -> Quote:
        return self.paragraph.quote(self.span, role)


def retrieve(sentence: OpenSentence, library: Library, retry: int = 0) -> list[Candidate]:
    """Each retry takes more paragraphs, from any section."""
    section = frozenset() if retry else section_of(sentence.block.passage, sentence.locale[0])
    sources = dict.fromkeys(need.source for need in sentence.needs)
    queries = (Query(sentence.statement, section, source) for source in sources)
    return list(dict.fromkeys(each for query in queries for each in library.search(query, TOP * (retry + 1))))


def relevant(judgements: Sequence[Judgement], least_confidence: float) -> list[Judgement]:
    return [
        each
        for each in judgements
        if each.relevance == "relevant" and each.stance != "neither" and least_confidence <= each.confidence <= 1
    ]


def existing(judgements: Sequence[Judgement], sent: Mapping[int, Paragraph]) -> Iterator[Evidence]:
    """A judgement whose paragraph or quote does not exist is unknown, and so no evidence."""
    for each in judgements:
        if (paragraph := sent.get(each.paragraph)) and (span := paragraph.find(each.quote)):
            yield Evidence(paragraph, span, each.stance == "agrees", each.confidence)


def bearing_on(need: Need, sentence: OpenSentence, found: Sequence[Evidence]) -> tuple[list[Evidence], list[Evidence]]:
    """What backs it and what disagrees with it. Figures are compared here, whatever the model made of them."""
    written, backing, against = sentence.figures_in(need.span), [], []
    is_figure = need.claim is not None and need.claim.figure is not None
    for each in found:
        stated = each.figures
        quoted = terms_of(each.paragraph.block.passage.text[slice(*each.span)], sentence.locale[0])
        if is_figure:
            bears = any(is_comparable(mine.figure, theirs.figure) for mine in written for theirs in stated)
        else:
            bears = not quoted.isdisjoint(sentence.statement.terms)
        has_all = all(any(_states(mine, theirs) for theirs in stated) for mine in written)
        if bears and each.agrees and has_all and need.source in ("", each.paragraph.origin.name):
            backing.append(each)
        elif bears and not each.agrees and not (is_figure and has_all and len(stated) == 1):
            against.append(each)
    return backing, against


def _states(written: NamedFigure, stated: NamedFigure) -> bool:
    return has_value_of(written.figure, stated.figure) and not is_at_odds(written, stated)


@dataclass(eq=False)
class Inquiry:
    """The search for one sentence's evidence."""

    sentence: OpenSentence
    first: list[Candidate]
    sent: dict[Paragraph, None] = field(default_factory=dict)
    found: list[Evidence] = field(default_factory=list)
    was_cut_short: bool = False  # by a fault, so that a lack of evidence means nothing

    @property
    def is_complete(self) -> bool:
        return all(any(bearing_on(need, self.sentence, self.found)) for need in self.sentence.needs)

    def next_paragraphs(self, library: Library, retry: int) -> dict[int, Paragraph]:
        candidates = retrieve(self.sentence, library, retry) if retry else self.first
        new = [each.paragraph for each in candidates if not each.is_filler and each.paragraph not in self.sent]
        self.sent |= dict.fromkeys(new)
        return dict(enumerate(new, 1))

    def changes(self) -> Iterator[Change]:
        for need in self.sentence.needs:
            if change := self._conclude(need, *bearing_on(need, self.sentence, self.found)):
                yield change

    def _conclude(self, need: Need, backing: list[Evidence], against: list[Evidence]) -> Change | None:
        claim = need.claim or Claim(need.span, "unverified", 0, "")
        is_disputed = any(quote.role == "disagrees" for quote in claim.evidence)  # by the offline tracing
        if against:
            quotes = (*(each.quote("candidate") for each in backing[:1]), against[0].quote("disagrees"))
            words = self.sentence.words_of(need.span) if need.source and not need.claim else self.sentence.text
            reason = disagreement(*quotes) if backing else f"The report says “{words}”, but {quotes[0]}"
            claim = replace(claim, reason=reason, confidence=against[0].confidence, evidence=quotes, assisted=True)
            return Change(claim, Finding("doubtful", "warning", need.span, reason), overrules=not need.is_doubted)
        if backing and not need.is_doubted and not is_disputed:
            return Change(replace(traced(claim, backing[0].quote("supports"), backing[0].confidence), assisted=True))
        if need.source and not need.claim and not self.was_cut_short:
            reason = f"nothing in {need.source} was found to back this"
            claim = replace(claim, reason=reason, evidence=self._shown(), assisted=True)
            return Change(claim, Finding("unsourced", "warning", need.span, claim.reason))
        if need.claim and not claim.evidence and self.first:
            return Change(replace(claim, evidence=self._shown()), overrules=False)
        return None

    def _shown(self) -> tuple[Quote, ...]:
        return tuple(
            paragraph.quote(paragraph.span, "filler" if is_filler else "candidate")
            for paragraph, is_filler in self.first[:MOST_CANDIDATES_SHOWN]
        )


def _question(sentence: OpenSentence, paragraphs: Mapping[int, Paragraph]) -> Json:
    listed = [
        {"paragraph": number, "section": section_name(paragraph.block.passage), "text": paragraph.text}
        for number, paragraph in paragraphs.items()
    ]
    return {**sentence.as_sent(), "paragraphs": listed}


async def ground(
    sentences: Sequence[OpenSentence], library: Library, model: Model, faults: list[Fault]
) -> list[Change]:
    """A retry widens the search. The checks on a quote stay as they are."""
    inquiries = await asyncio.to_thread(lambda: [Inquiry(each, retrieve(each, library)) for each in sentences])

    def next_round(retry: int) -> list[tuple[Inquiry, dict[int, Paragraph]]]:
        short = (inquiry for inquiry in inquiries if not inquiry.was_cut_short and not inquiry.is_complete)
        return [(inquiry, new) for inquiry in short if (new := inquiry.next_paragraphs(library, retry))]

    for retry in range(1 + RETRIES):
        asked = await asyncio.to_thread(next_round, retry)
        questions = [_question(inquiry.sentence, paragraphs) for inquiry, paragraphs in asked]
        replies = await model.ask_each(JUDGE_PARAGRAPHS, questions, faults)
        for (inquiry, paragraphs), judgements in zip(asked, replies, strict=True):
            inquiry.was_cut_short = judgements is None
            inquiry.found += existing(relevant(judgements or (), model.settings.min_confidence), paragraphs)
    return [change for inquiry in inquiries for change in inquiry.changes()]
