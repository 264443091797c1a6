"""What the writer has waved through: ignore comments, and figures accepted as coming from outside the data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from tieout.checks.merging import Stretches
from tieout.checks.outcome import Outcome
from tieout.claims.results import Code, Finding, Fix
from tieout.language.spans import Span
from tieout.prose.directives import misspelt
from tieout.prose.model import Document, Ignore, Mistake

_CODES = get_args(Code)


def bad_comments(document: Document) -> Iterator[Finding]:
    for span, message, meant in (*document.mistakes, *_unknown_codes(document)):
        fixes = [Fix(f"Replace with {meant}", span, meant)] if meant else []
        yield Finding("bad-comment", "warning", span, message, fixes)


def _unknown_codes(document: Document) -> Iterator[Mistake]:
    for ignore in document.ignores:
        for code in sorted(ignore.codes.difference(_CODES)):
            start = document.source.find(code, *ignore.comment or ())
            yield misspelt("code", code, Span(start, start + len(code)), _CODES)


class Ignores:
    def __init__(self, ignores: Sequence[Ignore]) -> None:
        comments = [each for each in ignores if not each.outside_source]
        self._everything = Stretches(each.span for each in comments if not each.codes)
        self._by_code: dict[str, Stretches] = {}
        self._comments = comments
        notes = [each for each in ignores if each.outside_source]
        self._outside = Stretches(each.span for each in notes)
        self._notes = {each.span.end: each.outside_source for each in notes}

    def covers(self, finding: Finding) -> bool:
        if finding.code not in self._by_code:
            self._by_code[finding.code] = Stretches(each.span for each in self._comments if finding.code in each.codes)
        return self._everything.overlaps(finding.span) or self._by_code[finding.code].overlaps(finding.span)

    def apply(self, outcome: Outcome) -> Outcome | None:
        """None where the text is not to be checked at all. A claim that is waved through never counts as verified."""
        claim, finding = outcome
        if self._everything.overlaps(claim.span):
            return None
        if claim.figure and (noted := self._outside.around(claim.span)):
            reason = f"from outside the data: {self._notes[noted.end]}"
            return Outcome(
                replace(claim, verdict="unverified", reason=reason, facts=(), expression=None, nearest=(), cited="")
            )
        if finding and self.covers(finding):
            return Outcome(replace(claim, verdict="unverified", reason=f"ignored: {finding.message}"))
        return outcome
