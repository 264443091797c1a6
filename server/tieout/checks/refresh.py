"""After a rerun: bind against the earlier data, then evaluate the same expressions on the new."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tieout.binding.reading import Reading
from tieout.checks.certainty import CLEAR_LEAD, doubt_about_subject, naming_lead
from tieout.checks.changes import Changes, Revision
from tieout.checks.history import doubt_about_history
from tieout.checks.merging import LaterFixes, Stretches, each_alone, start_of
from tieout.checks.outcome import Outcome, facts_of
from tieout.checks.prose import PassageChecker
from tieout.claims.expressions import show
from tieout.claims.results import Claim, Finding, Fix, Verdict
from tieout.prose.model import Block, Document

CERTAIN = 0.9  # the least confidence of a binding that is updated unseen
GUESSED = "its fact is not certain"

BlockFilter = Callable[[Block, Reading], bool]
Place = tuple[int, bool]  # where a claim starts, and whether it is worded


class Baseline(NamedTuple):
    """One earlier version of the data."""

    passages: PassageChecker
    changes: Changes
    read: Callable[[BlockFilter], list[Outcome]]  # the document in hand, against that version


class _Witness(NamedTuple):
    """A claim that an earlier version supported."""

    claim: Claim
    baseline: Baseline
    worded: Collection[int] = ()  # where the worded claims start that the version supported

    def revision(self) -> Revision:
        assert self.claim.expression
        return self.baseline.changes.revise(self.claim.expression, self.claim.figure, self.claim.rivals)


def _witnesses(present: Mapping[Place, Outcome], baselines: Sequence[Baseline]) -> dict[Place, list[_Witness]]:
    """Binding is what costs, so a version is asked only about the blocks where it may have something to add."""
    witnesses: dict[Place, list[_Witness]] = defaultdict(list)
    unsupported = {place: now.claim.span for place, now in present.items() if now.claim.verdict != "supported"}
    witnessed_keys: set[str] = set()

    def is_wanted(baseline: Baseline, unexplained: Stretches, block: Block, reading: Reading) -> bool:
        if unexplained.starts and unexplained.overlaps(block.span):
            return True
        is_first_or_last = baseline is baselines[0] or baseline is baselines[-1]
        if is_first_or_last and reading.has_worded_claims:
            return True  # words that the new data no longer takes for a claim
        return not baseline.changes.suspects_in(reading, baseline.passages.binder.index) <= witnessed_keys

    for baseline in baselines:
        unexplained = Stretches(span for place, span in unsupported.items() if place not in witnesses)
        outcomes = baseline.read(partial(is_wanted, baseline, unexplained))
        supported = {_place(each): each.claim for each in outcomes if each.claim.verdict == "supported"}
        worded = {start for start, is_worded in supported if is_worded}
        for place, claim in supported.items():
            is_settled = place in present and place not in unsupported and not claim.rivals
            if claim.expression and (not is_settled or baseline.changes.touches(claim.facts)):
                witnesses[place].append(_Witness(claim, baseline, worded))
                witnessed_keys.update(fact.key for fact in claim.facts)
    return witnesses


def refresh(document: Document, outcomes: list[Outcome], baselines: Sequence[Baseline]) -> list[Outcome]:
    """`baselines` come latest first."""
    present = {_place(outcome): outcome for outcome in outcomes}
    witnesses = _witnesses(present, baselines)
    unwitnessed = [
        place for place, now in present.items() if now.finding and now.claim.figure and place not in witnesses
    ]

    def judge(place: Place) -> list[Outcome]:
        now, found = present.get(place), witnesses.get(place)
        if not found:
            return [_without_witness(document, present[place], baselines)]
        outcome = _figure(document, now, found) if found[0].claim.figure else _words(document, now, found[0])
        return [outcome] if outcome else []

    places = [*witnesses, *unwitnessed]
    judged = each_alone(places, judge, lambda place: (present.get(place) or witnesses[place][0]).claim.span)
    for place in places:
        present.pop(place, None)
    return sorted([*present.values(), *judged], key=start_of)


def _place(outcome: Outcome) -> Place:
    return start_of(outcome), outcome.claim.figure is None


def _revised(was: Claim, revision: Revision, verdict: Verdict) -> Claim:
    expression = None if revision.is_gone else revision.expression
    return Claim(
        was.span,
        verdict,
        was.confidence,
        revision.reason,
        revision.facts,
        expression,
        was.figure,
        was.whole,
        cited=was.cited,
    )


def _figure(document: Document, now: Outcome | None, witnesses: list[_Witness]) -> Outcome | None:
    witness = max(witnesses, key=lambda each: each.claim.confidence)
    same = next(each for each in witnesses if each.claim.expression == witness.claim.expression)  # the latest of them
    was, revision = same.claim, same.revision()
    if was.cited and (not now or not now.claim.cited or revision.holds or revision.is_gone):
        return now
    if revision.holds:
        return _still_right(now, same, revision)
    doubt = revision.doubt or (GUESSED if was.confidence < CERTAIN else "")
    if now and now.claim.expression != revision.expression:
        if was.cited and len(now.claim.facts) > 1:
            return now  # a formula with a star covers other rows now
        if now.claim.verdict == "supported" and now.claim.expression:
            lead = -CLEAR_LEAD if revision.is_gone else _lead_over(document, same, now.claim)
            if lead <= -CLEAR_LEAD:
                return now
            if lead < CLEAR_LEAD:  # the writer may have updated it already
                stale = _stale(document, same, revision, f"it also matches {show(now.claim.expression)}").finding
                doubtful = stale and replace(stale, code="doubtful", severity="warning")
                return Outcome(_revised(was, revision, "unverified"), doubtful)
    for other in (each.revision() for each in witnesses if each.claim.expression != was.expression):
        doubt = doubt or (f"it could also be {show(other.expression)}" if other.text != revision.text else "")
    if revision.is_gone:
        guesses = now.finding.fixes if now and now.finding else ()
        finding = Finding("stale", "error", was.span, revision.message, guesses, revision.facts)
        return Outcome(_revised(was, revision, "unverified"), finding)
    return _stale(document, same, revision, doubt)


def _lead_over(document: Document, witness: _Witness, other: Claim) -> float:
    was, baseline, _ = witness
    block, rivals = document.block_at(was.span.start), (baseline.changes.old.get(fact.key) for fact in other.facts)
    return naming_lead(baseline.passages, block.passage, was, list(filter(None, rivals))) if block else 0


def _stale(document: Document, witness: _Witness, revision: Revision, doubt: str) -> Outcome:
    was = witness.claim
    message = f"{revision.message}; check before updating, as {doubt}" if doubt else revision.message
    fixes = LaterFixes(partial(_update, document, witness, revision.text, doubt))
    return Outcome(
        _revised(was, revision, "contradicted"), Finding("stale", "error", was.span, message, fixes, revision.facts)
    )


def _update(document: Document, witness: _Witness, text: str | None, doubt: str) -> Iterator[Fix]:
    was, baseline, worded = witness
    block = document.block_at(was.span.start)
    if not text or not block or not was.figure or text == was.figure.text:
        return
    if doubt in ("", GUESSED) and not was.cited:
        doubt = (
            doubt_about_subject(baseline.passages, block, was, baseline.changes.flipped_choices, worded)
            or doubt_about_history(baseline.passages, baseline.changes, block.passage, was, text)
            or doubt
        )
    title = f"Update to {text} (check first: {doubt})" if doubt else f"Update to {text}"
    yield Fix(title, block.to_source(was.figure.span), text, safe=not doubt)


def _still_right(now: Outcome | None, witness: _Witness, revision: Revision) -> Outcome:
    """With its neighbours out of date, the new data's reading of a figure is only a guess."""
    was, doubt, fixes = witness.claim, revision.doubt, now.finding.fixes if now and now.finding else ()
    if now and now.claim.verdict == "supported" and not doubt:
        return now
    if now and now.claim.verdict == "contradicted" and witness.baseline.changes.may_mean_another(now.claim.facts):
        doubt = f"the words may now mean {now.claim.reason}"
    elif doubt:
        doubt, fixes = f"{doubt}, which has changed", ()
    else:
        return Outcome(_revised(was, revision, "supported"))
    finding = Finding(
        "doubtful", "warning", was.span, f"This is still {revision.reason}, but {doubt}", fixes, revision.facts
    )
    return Outcome(_revised(was, revision, "unverified"), finding)


def _without_witness(document: Document, now: Outcome, baselines: Sequence[Baseline]) -> Outcome:
    """A figure that no earlier version supported, and that the new data finds fault with."""
    claim, finding = now
    assert finding
    if not claim.figure or not claim.expression or finding.code not in ("contradiction", "doubtful"):
        return now
    for baseline in baselines:
        changes = baseline.changes
        if changes.was_stated(claim.figure, claim.expression):
            revision = changes.revise(claim.expression, claim.figure, ())
            if not revision.holds and not revision.is_gone:
                return _stale(document, _Witness(claim, baseline), revision, revision.doubt or GUESSED)
    if not claim.cited:
        return now
    expression = claim.expression

    def fixes() -> Iterator[Fix]:
        has_moved = any(each.changes.doubt_about(facts_of(expression, each.changes.old)) for each in baselines)
        return (replace(fix, safe=fix.safe and not has_moved) for fix in finding.fixes)

    return Outcome(claim, replace(finding, fixes=LaterFixes(fixes)))


def _words(document: Document, now: Outcome | None, witness: _Witness) -> Outcome | None:
    """Words that the rerun made false are the writer's to mend, so no fix of theirs is ever safe."""
    was, revision, changes = witness.claim, witness.revision(), witness.baseline.changes
    if revision.is_gone:
        return now
    may_mean_another = changes.may_mean_another(now.claim.facts if now else ())
    if now and now.claim.verdict != "unverified":
        is_supported = now.claim.verdict == "supported"
        shares_facts = not is_supported and bool({*now.claim.facts} & {*revision.facts})
        if is_supported == revision.holds or may_mean_another or shares_facts or now.claim.confidence > was.confidence:
            return now
    if revision.holds:
        return now if may_mean_another else Outcome(_revised(was, revision, "supported"))
    fixes = now.finding.fixes if now and now.finding and now.claim.expression == revision.expression else ()
    block = document.block_at(was.span.start)
    written = block.passage.text[slice(*map(block.to_text, was.span))] if block else ""
    message = f"“{written}” no longer holds: {revision.message}"
    return Outcome(
        _revised(was, revision, "contradicted"),
        Finding("contradiction", "error", was.span, message, fixes, revision.facts),
    )
