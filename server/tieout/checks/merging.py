"""How the checker's steps combine their outcomes. Here all spans are offsets in the document's source."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar, overload
from weakref import WeakKeyDictionary

from tieout.binding.reading import Reading
from tieout.checks.outcome import Outcome
from tieout.claims.results import Claim, Finding, Fix, Result
from tieout.language.spans import Span

T = TypeVar("T")


class Stretches:
    """Spans merged into one set of places."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.starts: list[int] = []
        self.ends: list[int] = []
        for start, end in sorted(spans):
            if self.ends and start < self.ends[-1]:
                self.ends[-1] = max(self.ends[-1], end)
            else:
                self.starts.append(start)
                self.ends.append(end)

    def around(self, span: Span) -> Span | None:
        """The last stretch that the span overlaps."""
        index = bisect_left(self.starts, span.end) - 1
        return Span(self.starts[index], self.ends[index]) if index >= 0 and self.ends[index] > span.start else None

    def overlaps(self, span: Span) -> bool:
        return self.around(span) is not None


def start_of(outcome: Outcome) -> int:
    return (outcome.claim.whole or outcome.claim.span).start


def paired(result: Result) -> tuple[list[Outcome], list[Finding]]:
    """Each claim with its finding, in the order of the source; and the findings that have no claim."""
    outcomes = sorted(map(Outcome, result.claims), key=start_of)
    loose = []
    for finding in result.findings:
        end = bisect_right(outcomes, finding.span.end - 1, key=start_of)
        for index in range(end - 1, max(end - 4, -1), -1):
            claim, taken = outcomes[index]
            is_open = not taken and claim.verdict != "supported" and finding.code != "unchecked"
            if is_open and (claim.whole or claim.span).overlaps(finding.span):
                outcomes[index] = Outcome(claim, finding)
                break
        else:
            loose.append(finding)
    return outcomes, loose


def superseded(outcomes: list[Outcome], newer: Sequence[Outcome]) -> list[Outcome]:
    """The newer outcomes take the place of those on the same words."""
    if not newer:
        return outcomes
    taken = Stretches(outcome.claim.span for outcome in newer)
    return sorted([*(each for each in outcomes if not taken.overlaps(each.claim.span)), *newer], key=start_of)


def describe_fault(error: Exception) -> str:
    return f"tieout failed on this ({type(error).__name__}: {error})"


def unchecked(span: Span, message: str) -> Outcome:
    return Outcome(Claim(span, "unverified", 0, message), Finding("unchecked", "error", span, message))


def each_alone(
    items: Iterable[T], judge: Callable[[T], Iterable[Outcome]], span_of: Callable[[T], Span]
) -> list[Outcome]:
    """A fault of ours in one item is reported there, and costs the others nothing."""
    outcomes: list[Outcome] = []
    for item in items:
        try:
            outcomes += judge(item)
        except Exception as error:
            outcomes.append(unchecked(span_of(item), describe_fault(error)))
    return outcomes


def once_per_reading(make: Callable[[Reading], T]) -> Callable[[Reading], T]:
    """The result is forgotten when the prose checker forgets the passage."""
    known: WeakKeyDictionary[Reading, T] = WeakKeyDictionary()
    return lambda reading: known[reading] if reading in known else known.setdefault(reading, make(reading))


class LaterFixes(Sequence[Fix]):
    """Fixes that are worked out when first read. Typing shows many findings, and asks for the fixes of few."""

    def __init__(self, make: Callable[[], Iterable[Fix]]) -> None:
        self._make = make

    @cached_property
    def _fixes(self) -> tuple[Fix, ...]:
        fixes: list[Fix] = []
        try:
            fixes.extend(self._make())
        except Exception:  # the finding stands, with the fixes made so far
            import logging

            logging.getLogger("tieout").exception("tieout failed on a fix")
        return tuple(fixes)

    @overload
    def __getitem__(self, index: int) -> Fix: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Fix]: ...

    def __getitem__(self, index: int | slice) -> Fix | Sequence[Fix]:
        return self._fixes[index]

    def __iter__(self) -> Iterator[Fix]:
        return iter(self._fixes)

    def __len__(self) -> int:
        return len(self._fixes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._fixes == tuple(other)

    def __hash__(self) -> int:
        return hash(self._fixes)

    def __repr__(self) -> str:
        return repr(self._fixes)
