"""Worded claims: direction, comparison, rank, threshold, and yes/no or text facts."""

from __future__ import annotations

from dataclasses import replace

from tieout.binding.binder import Binder, odds_of
from tieout.binding.context import Site
from tieout.checks.moods import NOT_ASSERTED
from tieout.checks.outcome import Outcome, facts_of, in_case_of, values_of
from tieout.checks.slips import replacement
from tieout.checks.thresholds import RANKS_ERROR, WORDS
from tieout.claims.expressions import show
from tieout.claims.results import Claim, Finding, Fix
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact

LEAST_CLAIM = 0.5  # below these odds of being about the data, a word is just a word


def check_words(site: Site, binder: Binder, facts: FactSet) -> Outcome | None:
    mention = site.mention
    question = None if site.sentence.mood(mention) in NOT_ASSERTED or _is_passive(site) else binder.question(site)
    if not question:
        return None
    odds, table = odds_of(question), question.table
    holding, failing = odds * table.holds, odds * (~table.holds & table.is_something)
    right, wrong = float(holding.sum()), float(failing.sum())
    if right + wrong < LEAST_CLAIM and wrong < WORDS.doubtful:
        return None
    row = int((holding if right > wrong else failing).argmax())
    expression = question.express(table.candidates[row])
    used = facts_of(expression, facts)
    claim = Claim(
        mention.span,
        "unverified",
        round(max(right, wrong), 3),
        f"{show(expression)}: {values_of(used)}",
        used,
        expression,
    )
    if right >= WORDS.supported:
        return Outcome(replace(claim, verdict="supported"))
    if wrong < WORDS.doubtful:
        return Outcome(
            Claim(
                mention.span,
                "unverified",
                claim.confidence,
                "it is not certain which facts this compares",
                nearest=used,
            )
        )
    written = site.reading.passage.text[slice(*mention.span)]
    is_tie = mention.cue is not None and table.factors[row] == 0
    fixes = () if is_tie else _fixes(site, written, used)
    is_ranking = table.candidates[row].operation == "rank"  # who the rivals are is often left unsaid
    if wrong >= (RANKS_ERROR if is_ranking else WORDS.error) and (
        not question.comparison or question.comparison.is_certain(table.candidates[row])
    ):
        message = f"“{written}” does not hold: {values_of(used)}"
        return Outcome(
            replace(claim, verdict="contradicted"),
            Finding("contradiction", "error", mention.span, message, fixes, used),
        )
    return Outcome(
        claim, Finding("doubtful", "warning", mention.span, f"“{written}” may not hold: {values_of(used)}", fixes, used)
    )


def _is_passive(site: Site) -> bool:
    """ "A is outnumbered by B" turns the comparison round, unlike "A exceeded it by 5"."""
    mention, tokens = site.mention, site.sentence.tokens
    has_amount = any(0 < figure.first - mention.end < 5 for figure in site.sentence.figures)
    return mention.cue is not None and "by" in tokens.roles(mention.end) and not has_amount


def _fixes(site: Site, written: str, used: tuple[Fact, ...]) -> tuple[Fix, ...]:
    mention, cue = site.mention, site.mention.cue
    if not cue:
        value = used[0].value
        is_word = isinstance(value, str) and not site.sentence.is_negated(mention)
        return replacement(mention.span, in_case_of(written, str(value))) if is_word else ()
    # The opposite of a false "largest" need not be true.
    if not cue.opposite or cue.family in ("superlative", "best", "fastest"):
        return ()
    return replacement(mention.span, in_case_of(written, cue.opposite + written[len(cue.stem) :]))
