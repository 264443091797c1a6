"""The figures of the validation report: what was checked, how it came out, and what it rests on."""

from __future__ import annotations

import os
import re
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from tieout.claims.results import Claim, Verdict
from tieout.facts.model import Fact, Source
from tieout.language.spans import Span
from tieout.project.report import DocumentReport
from tieout.prose.model import OPAQUE, Document

_WORST_FIRST: tuple[Verdict, ...] = ("contradicted", "unverified", "supported")
_SUBJECT = re.compile(r"(?:meta(?:data)?\.)?(?:(?!source|run|model|git|commit)\w+_)?id", re.IGNORECASE)
_FACTS_SEARCHED_FOR_SUBJECT = 1000


class Statement(NamedTuple):
    span: Span
    claims: list[Claim]

    @property
    def verdict(self) -> Verdict:
        return min((claim.verdict for claim in self.claims), key=_WORST_FIRST.index, default="unverified")


class Validation:
    def __init__(self, report: DocumentReport) -> None:
        self.report = report
        self.claims = sorted(report.result.claims, key=lambda claim: claim.span)
        self.claim_counts = Counter(claim.verdict for claim in self.claims)

    @cached_property
    def statements(self) -> list[Statement]:
        """The sentences, and the headings and table cells that make a claim."""
        statements = [Statement(span, []) for span in sorted(self.report.result.sentences)]
        for claim in self.claims if statements else ():
            index = bisect_right(statements, claim.span.start, key=lambda statement: statement.span.start)
            statements[max(0, index - 1)].claims.append(claim)
        return [statement for statement in statements if statement.claims or not self._is_label(statement.span)]

    def _is_label(self, span: Span) -> bool:
        block = self.report.document.block_at(span.start)
        return block is not None and block.passage.kind in ("heading", "cell")

    @cached_property
    def statement_counts(self) -> Counter[Verdict]:
        return Counter(statement.verdict for statement in self.statements)

    @property
    def verified_rate(self) -> float | None:
        return self.claim_counts["supported"] / len(self.claims) if self.claims else None

    @property
    def confidence(self) -> float | None:
        """The mean over the claims that were decided."""
        decided = [claim.confidence for claim in self.claims if claim.verdict != "unverified"]
        return sum(decided) / len(decided) if decided else None

    @cached_property
    def facts_used(self) -> list[Fact]:
        """An unverified claim uses none: its facts are only guesses."""
        decided = (claim for claim in self.claims if claim.verdict != "unverified")
        return list({fact.key: fact for claim in decided for fact in claim.facts}.values())

    @property
    def facts_available(self) -> int:
        return len(self.report.facts.facts) if self.report.facts else 0

    @property
    def registry(self) -> Mapping[str, Source]:
        return self.report.facts.sources if self.report.facts else {}

    @cached_property
    def sources_used(self) -> list[Source]:
        """Those that are cited, and those behind a fact that is used."""
        names = {citation.source.casefold() for citation in self.report.document.citations}
        names.update(name.casefold() for fact in self.facts_used if fact.working for name in fact.working.sources)
        return [each for each in self.registry.values() if {each.id.casefold(), each.title.casefold()} & names - {""}]

    @property
    def subject(self) -> str | None:
        """What the data is about, where it says so once: `cluster_id`, `id`."""
        facts = self.report.facts.facts[:_FACTS_SEARCHED_FOR_SUBJECT] if self.report.facts else ()
        ids = (fact.value for fact in facts if _SUBJECT.fullmatch(fact.key))
        return next((f"{id:.15g}" if isinstance(id, float) else id for id in ids if isinstance(id, float | str)), None)


def timestamp() -> str:
    """Now, in UTC. SOURCE_DATE_EPOCH sets it, for reproducible builds."""
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "")
    seconds = int(fixed) if re.fullmatch(r"[0-9]{1,10}", fixed) else None
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def words_of(document: Document, span: Span) -> str:
    """A stretch of the document as a reader sees it, without markup and comments."""
    block = document.block_at(span.start)
    text = block.passage.text[block.to_text(span.start) : block.to_text(span.end)] if block else ""
    return text.replace(OPAQUE, "…")
