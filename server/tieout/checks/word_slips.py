"""A figure with the wrong scale word or unit is so far off that it binds badly. So it is read again, mended."""

from __future__ import annotations

import numpy as np

from tieout.binding.arrays import Floats
from tieout.binding.binder import Binder, Question, odds_of
from tieout.binding.candidates import has_digits_of
from tieout.binding.context import Site
from tieout.checks.slips import diagnose
from tieout.claims.evaluator import evaluate
from tieout.claims.results import Fix
from tieout.facts.factset import FactSet
from tieout.language.figures import Figure

MOST_SUSPECTS = 2
LEAST_SUPPORT = 0.95


def with_word_slip(figure: Figure, question: Question, odds: Floats, binder: Binder, facts: FactSet) -> Floats:
    """If one changed word would make the figure clearly right, the reading that it then has gets those odds."""
    table = question.table
    if figure.significant_digits < 2 or not (figure.scale_span or figure.unit_span):
        return odds
    has_digits = has_digits_of(figure, table.values) | has_digits_of(figure, table.values / table.factors)
    suspects = np.flatnonzero(has_digits & table.is_something & ~table.holds).tolist()
    for row in sorted(suspects, key=lambda row: -odds[row])[:MOST_SUSPECTS]:
        expression = question.express(table.candidates[row])
        fixes = diagnose(figure, table, row, evaluate(expression, facts.get).unit).fixes
        again = fixes and fixes[0].span != figure.span and _asked_again(table.site, fixes[0], binder)
        if again:
            holding = odds_of(again) * again.table.holds
            is_same = (
                again.express(again.table.candidates[int(holding.argmax())]) == expression if holding.any() else False
            )
            if is_same and (support := holding.sum()) >= LEAST_SUPPORT:
                mended: Floats = np.where(np.arange(len(odds)) == row, support, 0) + odds * (1 - support)
                return mended
    return odds


def _asked_again(site: Site, fix: Fix, binder: Binder) -> Question | None:
    passage = site.reading.passage
    start, end = site.reading.sentences[max(0, site.number - 2)].span.start, site.sentence.span.end
    text = passage.text[start : fix.span.start] + fix.text + passage.text[fix.span.end : end]
    reading = binder.reader.read(passage._replace(text=text))
    figures, place = reading.sentences[-1].figures, site.sentence.figures.index(site.mention)
    if len(figures) != len(site.sentence.figures):
        return None
    return binder.question(Site(figures[place], reading, len(reading.sentences) - 1, site.surroundings, {}))
