"""The assisted check of one document. The rules' verdicts stand, and a fault leaves them whole."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from tieout.assist import semantic
from tieout.assist.faults import Fault
from tieout.assist.grounding import ground
from tieout.assist.model import Model
from tieout.assist.sentences import OpenSentence, open_sentences
from tieout.checks.amending import amend
from tieout.checks.checker import Checker
from tieout.checks.prose import locale_of
from tieout.claims.results import Result
from tieout.evidence.changes import Change
from tieout.evidence.library import Library
from tieout.prose.model import Document

MOST_SENTENCES = 500  # of one document
LABEL = "Assisted: "

Run = Callable[[Callable[[], Any]], Awaitable[Any]]  # on the one thread that may use the checker


class Reviewed(NamedTuple):
    result: Result
    notices: list[str]


@dataclass
class Review:
    document: Document
    checker: Checker
    library: Library  # of the sources that may be sent
    model: Model
    run: Run
    may_send_facts: bool = True

    async def of(self, result: Result) -> Reviewed:
        faults: list[Fault] = []
        sentences = await asyncio.to_thread(self._open, result)
        notices = [f"only the first {MOST_SENTENCES} open sentences were sent"] * (len(sentences) > MOST_SENTENCES)
        sentences = sentences[:MOST_SENTENCES]
        if self.may_send_facts:
            result = self._amended(result, await self._read_claims(sentences, faults))
        if self.library.paragraphs and sentences:
            end = sentences[-1].span.end
            left = [each for each in await asyncio.to_thread(self._open, result) if each.span.start < end]
            result = self._amended(result, await ground(left, self.library, self.model, faults))
        if faults:
            notices.append(f"model assistance failed: {faults[0]}. The results of the offline check stand")
        return Reviewed(result, notices)

    def _open(self, result: Result) -> list[OpenSentence]:
        found = open_sentences(self.document, result, self.library, locale_of(self.document))
        return list(islice(found, MOST_SENTENCES + 1))

    async def _read_claims(self, sentences: list[OpenSentence], faults: list[Fault]) -> list[Change]:
        asked = []
        for sentence in sentences:  # one at a time, so that a check of new typing never waits long
            if offered := await self.run(partial(semantic.candidates, sentence, self.document, self.checker)):
                asked.append((sentence, offered))
        replies = await self.model.ask_each(semantic.READ_CLAIMS, [semantic.question(*each) for each in asked], faults)
        least = self.model.settings.min_confidence
        changes = (
            change
            for (sentence, offered), proposals in zip(asked, replies, strict=True)
            for change in semantic.decide(sentence, offered, proposals or (), least)
        )
        return await asyncio.to_thread(list, changes)

    def _amended(self, result: Result, changes: Iterable[Change]) -> Result:
        return amend(result, [self._labelled(change) for change in changes])

    def _labelled(self, change: Change) -> Change:
        claim, finding, _ = change
        if claim.assisted:
            claim = replace(claim, reason=LABEL + claim.reason.removeprefix(LABEL))
        if finding and self.checker.settings.severity.get(finding.code) != "off":
            message, severity = LABEL + finding.message, self.model.settings.severity
            return change._replace(
                claim=claim, finding=replace(finding, message=message, severity=severity, assisted=True)
            )
        return change._replace(claim=claim, finding=None)
