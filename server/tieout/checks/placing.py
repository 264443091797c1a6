"""From a passage's outcomes to a result in the document's source."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from tieout.checks.outcome import Outcome
from tieout.claims.results import Finding, Fix, Result
from tieout.language.spans import Span
from tieout.prose.model import Block, Run

Move = Callable[[Span], Span]


class Decided:
    """One passage's outcomes. It remembers where it last stood, since an edit leaves most blocks as they were."""

    def __init__(self, outcomes: Sequence[Outcome], sentences: Sequence[Span]) -> None:
        findings = tuple(finding for _, finding in outcomes if finding)
        self._in_passage = Result(tuple(claim for claim, _ in outcomes), findings, tuple(sentences))
        self._placed = Result()
        self._pieces: tuple[Run, ...] = ()
        self._offset = 0

    def at(self, block: Block) -> Result:
        if block.pieces != self._pieces:
            self._placed = _moved(self._in_passage, block.to_source)
        elif by := block.offset - self._offset:
            self._placed = _moved(self._placed, lambda span: Span(span[0] + by, span[1] + by))
        self._pieces, self._offset = block.pieces, block.offset
        return self._placed


def _moved(result: Result, move: Move) -> Result:
    claims = [claim.at(move(claim.span), claim.whole and move(claim.whole)) for claim in result.claims]
    findings = [_moved_finding(finding, move) for finding in result.findings]
    return Result(tuple(claims), tuple(findings), tuple(map(move, result.sentences)))


def _moved_finding(finding: Finding, move: Move) -> Finding:
    fixes = tuple(Fix(fix.title, move(fix.span), fix.text, fix.safe, fix.appendix) for fix in finding.fixes)
    return replace(finding, span=move(finding.span), fixes=fixes)
