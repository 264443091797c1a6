"""The wrong name for a right figure: "Birch made 934", where Alder did."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from tieout.binding.context import Site
from tieout.binding.index import FactIndex
from tieout.binding.names import Way
from tieout.checks.outcome import Outcome, in_case_of
from tieout.claims.results import Claim, Finding, Fix

RENAME = "Change the name to "


def renaming(site: Site, meant: int, origin: int, index: FactIndex) -> Fix | None:
    """The change of one name that would make the sentence speak of the fact whose value it gives."""
    labels = [index.facts[fact].labels for fact in (meant, origin)]
    others = [new for old, new in zip(*labels, strict=False) if old != new]
    if len(others) != 1 or len(labels[0]) != len(labels[1]):
        return None
    dropped, added = (index.descriptors_of(a) - index.descriptors_of(b) for a, b in ((meant, origin), (origin, meant)))
    places = sorted(
        {
            hit.position
            for hit in site.sentence.hits
            if hit.descriptor in dropped and hit.way <= Way.INITIALS and not index.descriptors[hit.descriptor].is_note
        }
    )
    if not places or places[-1] - places[0] >= len(places) or site.mention.first <= places[0] < site.mention.end:
        return None
    is_key = "_" in others[0] or len(labels[0]) == 1
    name = (
        " ".join(word.written for each in sorted(added) for word in index.descriptors[each].words)
        if is_key
        else others[0]
    )
    span = site.sentence.tokens.span(places[0], places[-1] + 1)
    written = site.reading.passage.text[slice(*span)]
    name = name.upper() if is_key and (written.isupper() or len(name) < 3) else in_case_of(written, name)
    return Fix(RENAME + name, span, name) if name and "@" not in name else None


def with_names_blamed(outcomes: list[Outcome]) -> list[Outcome]:
    """Where one change of name would put several of a sentence's figures right, the name is the error."""
    mended: dict[Fix, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        for fix in outcome.finding.fixes if outcome.finding else ():
            if fix.title.startswith(RENAME):
                mended[fix].append(outcome)
    for fix, wrong in mended.items():
        # The name stands if a right figure rests on it too.
        shared = set.intersection(*({label for fact in each.claim.facts for label in fact.labels} for each in wrong))
        is_borne_out = any(
            each.claim.verdict == "supported"
            and each.claim.figure
            and any(shared <= set(fact.labels) for fact in each.claim.facts)
            for each in outcomes
        )
        if len(wrong) > 1 and not is_borne_out:
            facts = tuple(fact for each in wrong for fact in each.claim.facts)
            reason = f"These figures are those of {fix.text}: " + "; ".join(each.claim.reason for each in wrong)
            claim = Claim(fix.span, "contradicted", max(each.claim.confidence for each in wrong), reason, facts)
            outcomes = [
                Outcome(replace(each.claim, verdict="unverified")) if each in wrong else each for each in outcomes
            ]
            outcomes.append(Outcome(claim, Finding("contradiction", "error", fix.span, reason, (fix,), facts)))
    return outcomes
