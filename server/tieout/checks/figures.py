"""Figures: supported, contradicted, doubtful or unsourced."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from tieout.binding.arrays import Floats
from tieout.binding.binder import Binder, Question, anchor_from, odds_of
from tieout.binding.candidate_features import Table
from tieout.binding.candidates import NOTHING
from tieout.binding.context import Site
from tieout.binding.plain import PLAIN, plainly_named
from tieout.binding.sentences import Anchor
from tieout.checks.figure_outcomes import FigureOutcomes
from tieout.checks.moods import is_asserted, states_a_yardstick
from tieout.checks.outcome import Outcome
from tieout.checks.signs import sign_slip
from tieout.checks.slips import Slip, diagnose
from tieout.checks.thresholds import FIGURES
from tieout.checks.word_slips import with_word_slip
from tieout.claims.agreement import agrees
from tieout.claims.evaluator import evaluate, quantity_of
from tieout.claims.expressions import Ref
from tieout.facts.factset import FactSet
from tieout.language.conversion import conversion
from tieout.language.figures import Figure
from tieout.language.lexicon import OTHER

FURTHEST_OFFER = 30  # times the written value
RIVAL_SHARE = 0.15  # of the best reading's odds
BEYOND = NOTHING.index("beyond")


class Miss(NamedTuple):
    """The likeliest reading under which a figure is wrong."""

    row: int
    odds: float  # of the readings that give its value
    any_odds: float  # of all readings that miss


def check_figure(site: Site, figure: Figure, binder: Binder, facts: FactSet) -> tuple[Outcome | None, Anchor]:
    """The outcome, and what the figure tells its neighbours."""
    say = FigureOutcomes(site, figure, binder.index, facts)
    plain = plainly_named(site, binder.index)
    if plain is not None and _is_plainly_right(say, plain):
        anchor = Anchor({plain: PLAIN}, dict.fromkeys(binder.index.descriptors_of(plain), PLAIN))
        return say.supported(Ref(binder.index.facts[plain].key), PLAIN), anchor
    question = binder.question(site)
    if not question:
        return say.unsourced(1, ()), site.mention.anchor
    odds = odds_of(question)
    if (
        odds[question.table.holds].sum() < FIGURES.supported
        and odds[question.table.is_something].max(initial=0) < FIGURES.error
    ):
        odds = with_word_slip(figure, question, odds, binder, facts)
    return _decide(say, question, odds), anchor_from(question.table, odds)


def _is_plainly_right(say: FigureOutcomes, number: int) -> bool:
    fact, figure = say.index.facts[number], say.figure
    if figure.hedge in ("over", "under") or figure.significant_digits < 2 or figure.tentative:
        return False
    route = conversion(fact.unit, figure.unit)
    is_certain = (route.stated or figure.unit.scale == 1) and not route.clash
    return is_certain and agrees(figure, quantity_of(fact)) and not sign_slip(say.site, figure, number, say.index)


def _decide(say: FigureOutcomes, question: Question, odds: Floats) -> Outcome | None:
    table, figure = question.table, say.figure
    support = float(odds[table.holds].sum())
    if support >= FIGURES.supported:
        return _holding(say, question, odds * table.holds)
    miss = _likeliest_miss(figure, question, odds)
    least = FIGURES.tentative if figure.tentative else FIGURES.doubtful
    if miss and miss.odds >= least and is_asserted(table, miss.row) and not states_a_yardstick(table):
        return _missing(say, question, miss)
    nearest = [
        (fact, table.values[row])
        for row in np.argsort(-odds, kind="stable")[:20]
        if (fact := table.fact_of(row)) is not None and _is_near(figure, table, row)
    ]
    may_be_right = support + odds[BEYOND]
    return (
        say.undecided(may_be_right, nearest)
        if may_be_right >= FIGURES.silent
        else say.unsourced(1 - may_be_right, nearest)
    )


def _holding(say: FigureOutcomes, question: Question, odds: Floats) -> Outcome:
    table, figure = question.table, say.figure
    best, *others = (row for row in np.argsort(-odds, kind="stable")[:4] if odds[row] >= RIVAL_SHARE * odds.max())
    candidate, fact = table.candidates[best], table.fact_of(best)
    expression, confidence = question.express(candidate), float(odds.sum())
    if candidate.route.clash == "points" and candidate.operation == "difference":
        return say.doubtful(expression, confidence, Slip(figure.whole, "that is percentage points, not per cent"))
    if fact is not None and (remark := sign_slip(say.site, figure, fact, say.index)):
        return say.doubtful(expression, confidence, Slip(figure.whole, remark))
    return say.supported(expression, confidence, tuple(question.express(table.candidates[row]) for row in others))


def _is_near(figure: Figure, table: Table, row: int) -> bool:
    smaller, larger = sorted((abs(table.values[row]), abs(figure.value)))
    return not table.routes[row].clash and larger <= FURTHEST_OFFER * (smaller or 1)


def _likeliest_miss(figure: Figure, question: Question, odds: Floats) -> Miss | None:
    table = question.table
    missing = odds * (~table.holds & table.is_something)
    rows_by_value = defaultdict(list)
    for row in np.argsort(-missing, kind="stable")[:8].tolist():
        if missing[row]:
            rows_by_value[round(abs(table.values[row]), figure.decimals)].append(row)
    rows = max(rows_by_value.values(), key=lambda rows: missing[rows].sum(), default=None)
    return Miss(rows[0], float(missing[rows].sum()), float(missing.sum())) if rows else None


def _missing(say: FigureOutcomes, question: Question, miss: Miss) -> Outcome:
    figure, candidate = say.figure, question.table.candidates[miss.row]
    expression = question.express(candidate)
    slip = diagnose(figure, question.table, miss.row, evaluate(expression, say.facts.get).unit)
    fact = question.table.fact_of(miss.row)
    is_sure = miss.any_odds >= FIGURES.error and miss.odds >= FIGURES.fix * miss.any_odds and slip.is_certain
    # A writer who derives a figure from rounded ones may be off by one in the last digit.
    is_last_digit = abs(abs(candidate.value) - abs(figure.value)) < 10.0**-figure.decimals
    roles = say.index.roles_of(question.table.operands_of(miss.row)[0].descriptors)
    is_rounding = is_last_digit and (not isinstance(expression, Ref) or "change" in roles)
    if not is_sure or is_rounding or figure.form == "fraction" or figure.language == OTHER:
        return say.doubtful(expression, miss.odds, slip)
    return say.contradicted(expression, miss.odds, slip, fact)
