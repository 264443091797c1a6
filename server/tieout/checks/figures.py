"""Figures: supported, contradicted, doubtful or unsourced."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from tieout.binding.binder import Binder, Question, anchor_from, odds_of
from tieout.binding.candidates import NOTHING, has_digits_of
from tieout.binding.context import Site
from tieout.binding.index import Floats
from tieout.binding.plain import plainly_named, says_nothing_else
from tieout.binding.sentences import Anchor
from tieout.checks.outcome import MOODS, Outcome, facts_of, working
from tieout.checks.slips import diagnose, has_own_sign, replacement
from tieout.checks.thresholds import FIGURES
from tieout.claims.agreement import agrees
from tieout.claims.evaluator import evaluate, quantity_of
from tieout.claims.expressions import Expression, Ref, show
from tieout.claims.results import Claim, Finding, Fix, Verdict
from tieout.edits.figures import write_like
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.conversion import conversion
from tieout.language.figures import Figure
from tieout.language.spans import Span

PLAIN_CONFIDENCE = 0.99
FURTHEST_PLAIN_MISS = 100
RIVAL_SHARE = 0.15  # of the best reading's odds
MOST_NEAREST = 3
PLANNED = frozenset({"target", "forecast", "limit", "later", "low", "high"})
BEYOND = NOTHING.index("beyond")


def check_figure(site: Site, figure: Figure, binder: Binder, facts: FactSet) -> tuple[Outcome | None, Anchor]:
    check = _FigureCheck(site, figure, binder, facts)
    return check.outcome(), check.anchor


class _FigureCheck:
    def __init__(self, site: Site, figure: Figure, binder: Binder, facts: FactSet) -> None:
        self.site, self.figure, self.binder, self.facts = site, figure, binder, facts
        self.index = binder.index
        self.anchor = site.mention.anchor

    def outcome(self) -> Outcome | None:
        plain = plainly_named(self.site, self.index)
        if plain is not None and self._is_plainly_right(plain):
            return self._supported(Ref(self.index.facts[plain].key), PLAIN_CONFIDENCE)
        question = self.binder.question(self.site)
        if not question:
            return self._undecided(0, (), ())
        odds, table = odds_of(question), question.table
        if plain is not None and says_nothing_else(self.site, plain, self.index):
            odds = self._settled(question, odds, plain)
        self.anchor = anchor_from(table, odds)
        support = float(odds[table.holds].sum())
        if support >= FIGURES.supported:
            return self._from_holding(question, odds, support)
        row, likelihood, wrong = self._likeliest_miss(question, odds)
        is_assertion = row >= 0 and self._is_asserted(question, row)
        if is_assertion and likelihood >= (FIGURES.error if self.figure.tentative else FIGURES.doubtful):
            return self._wrong(
                question, row, likelihood, is_certain=wrong >= FIGURES.error and likelihood >= FIGURES.fix * wrong
            )
        return self._undecided(support + odds[BEYOND], *self._nearest(question, odds))

    def _is_plainly_right(self, number: int) -> bool:
        fact, figure = self.index.facts[number], self.figure
        is_exact = figure.hedge not in ("over", "under") and figure.significant_digits > 1 and not figure.tentative
        if not is_exact or number not in self.site.mention.anchor.facts or self._lacks_its_sign(number):
            return False
        route = conversion(fact.unit, figure.unit)
        return (route.stated or figure.unit.scale == 1) and not route.clash and agrees(figure, quantity_of(fact))

    def _settled(self, question: Question, odds: Floats, fact: int) -> Floats:
        """Give a plainly named fact all the odds, unless the model is sure that the value belongs elsewhere."""
        table = question.table
        for row, candidate in enumerate(table.candidates):
            if candidate.operation == "value" and table.field.operands[candidate.first].facts == (fact,):
                is_open = table.holds[row] or odds[table.holds].sum() < FIGURES.error
                sizes = sorted((abs(candidate.value), abs(self.figure.value)))
                is_near = sizes[1] < FURTHEST_PLAIN_MISS * sizes[0] or has_digits_of(self.figure, table.values)[row]
                if is_open and is_near and candidate.route.clash != "dimension":
                    return np.where(np.arange(len(odds)) == row, PLAIN_CONFIDENCE, odds * (1 - PLAIN_CONFIDENCE))
        return odds

    def _claim(self, verdict: Verdict, confidence: float, reason: str, expression: Expression | None = None) -> Claim:
        facts = facts_of(expression, self.facts) if expression else ()
        figure = self.figure
        return Claim(figure.span, verdict, round(float(confidence), 3), reason, facts, expression, figure, figure.whole)

    def _supported(self, expression: Expression, confidence: float) -> Outcome:
        return Outcome(self._claim("supported", confidence, working(expression, self.facts), expression))

    def _lacks_its_sign(self, fact: int) -> bool:
        """A negative result that is written as a positive one, with no word or bracket to say otherwise."""
        tokens, mention = self.site.sentence.tokens, self.site.mention
        if (
            self.index.values[fact] >= 0
            or self.figure.signed
            or "(" in (tokens.word(mention.first - 1), *tokens.words[mention.first : mention.end])
        ):
            return False
        is_signed = any("signed" in self.index.descriptors[each].roles for each in self.index.descriptors_of(fact))
        return (
            is_signed
            and not any("negative" in token.roles for token in tokens.items)
            and not any(each.cue for each in self.site.sentence.mentions)
        )

    def _from_holding(self, question: Question, odds: Floats, support: float) -> Outcome:
        table, holding = question.table, odds * question.table.holds
        best, *others = (
            row for row in np.argsort(-holding, kind="stable")[:4] if holding[row] >= RIVAL_SHARE * holding.max()
        )
        candidate = table.candidates[best]
        expression, operand = question.express(candidate), table.field.operands[candidate.first]
        if candidate.route.clash == "points":
            return self._doubtful(expression, support, self.figure.whole, "that is percentage points, not per cent")
        if candidate.operation == "value" and operand.kind == "fact" and self._lacks_its_sign(operand.facts[0]):
            return self._doubtful(expression, support, self.figure.span, "the text does not say that it is negative")
        if (
            self.figure.value < 0 < candidate.value
            and candidate.operation == "value"
            and has_own_sign(table, candidate)
        ):
            return self._doubtful(expression, support, self.figure.whole, "it is not negative")
        claim = self._supported(expression, support).claim
        return Outcome(replace(claim, rivals=tuple(question.express(table.candidates[row]) for row in others)))

    def _likeliest_miss(self, question: Question, odds: Floats) -> tuple[int, float, float]:
        """Its row, the odds of the candidates that share its value, and the odds of all that miss."""
        table = question.table
        missing = odds * (~table.holds & table.is_something)
        rows_by_value = defaultdict(list)
        for row in np.argsort(-missing, kind="stable")[:8].tolist():
            if missing[row]:
                rows_by_value[round(abs(table.values[row]), self.figure.decimals)].append(row)
        rows = max(rows_by_value.values(), key=lambda rows: missing[rows].sum(), default=[-1])
        return rows[0], float(missing[rows].sum()), float(missing.sum())

    def _is_asserted(self, question: Question, row: int) -> bool:
        """A target or a forecast can be wrong only where the data holds that very thing."""
        mood = self.site.sentence.mood(self.site.mention)
        if mood not in MOODS:
            return True
        table, candidate = question.table, question.table.candidates[row]
        operands = [table.field.operands[number] for number in (candidate.first, candidate.second) if number >= 0]
        descriptors = {each for operand in operands for each in operand.descriptors}
        tokens = self.site.sentence.tokens
        is_named = any(
            hit.descriptor in descriptors and mood in tokens.roles(hit.position) for hit in self.site.sentence.hits
        )
        is_planned = any(self.index.descriptors[each].roles & PLANNED for each in descriptors)
        return is_named or (mood in ("target", "forecast") and is_planned)

    def _doubtful(
        self, expression: Expression, confidence: float, span: Span, remark: str, fixes: tuple[Fix, ...] = ()
    ) -> Outcome:
        reason = working(expression, self.facts)
        claim = self._claim("unverified", confidence, reason, expression)
        message = f"If {self.figure.text} means {show(expression)}, check it: {reason}" + (
            f"; {remark}" if remark else ""
        )
        return Outcome(
            replace(claim, nearest=claim.facts), Finding("doubtful", "warning", span, message, fixes, claim.facts)
        )

    def _wrong(self, question: Question, row: int, confidence: float, *, is_certain: bool) -> Outcome | None:
        figure, candidate = self.figure, question.table.candidates[row]
        expression = question.express(candidate)
        slip = diagnose(figure, question.table, row, evaluate(expression, self.facts.get).unit)
        # A writer who derives a figure from rounded ones may be off by one in the last digit.
        is_rounding = (
            not isinstance(expression, Ref) and abs(abs(candidate.value) - abs(figure.value)) < 10.0**-figure.decimals
        )
        if (
            not (is_certain and slip.is_certain)
            or is_rounding
            or figure.form == "fraction"
            or figure.language == "other"
        ):
            return self._doubtful(expression, confidence, slip.span, slip.remark, slip.fixes)
        reason = working(expression, self.facts)
        claim = self._claim("contradicted", confidence, reason, expression)
        says = reason.replace(" = ", " is ") if isinstance(expression, Ref) else reason
        origin = None if slip.remark else self._origin(claim.facts)
        message = f"{figure.text} is {origin.key}; {says}" if origin else f"{says}, not {self._written()}"
        message += f": {slip.remark}" if slip.remark else ""
        return Outcome(claim, Finding("contradiction", "error", slip.span, message, slip.fixes, claim.facts))

    def _written(self) -> str:
        return self.site.reading.passage.text[slice(*self.figure.whole)]

    def _origin(self, meant: tuple[Fact, ...]) -> Fact | None:
        """The other fact that the written value was probably taken from."""
        taken = [self.index.facts[fact] for fact, share in self.site.mention.anchor.facts.items() if share > 0.5]
        return next((fact for fact in taken if fact not in meant and agrees(self.figure, quantity_of(fact))), None)

    def _nearest(self, question: Question, odds: Floats) -> tuple[tuple[Fact, ...], tuple[Fix, ...]]:
        table, facts, fixes = question.table, list[Fact](), list[Fix]()
        for row in np.argsort(-odds, kind="stable").tolist():
            candidate = table.candidates[row]
            operand = table.field.operands[candidate.first]
            if candidate.operation == "value" and operand.kind == "fact" and not candidate.route.clash:
                facts.append(self.index.facts[operand.facts[0]])
                for fix in replacement(
                    self.figure.span, None if table.holds[row] else write_like(self.figure, candidate.value)
                ):
                    fixes.append(replace(fix, title=f"{fix.title} ({facts[-1].key})"))
                if len(facts) == MOST_NEAREST:
                    break
        return tuple(facts), tuple(fixes)

    def _undecided(self, may_be_right: float, nearest: tuple[Fact, ...], fixes: tuple[Fix, ...]) -> Outcome | None:
        if self.figure.tentative:
            return None
        if may_be_right >= FIGURES.silent:
            claim = self._claim("unverified", may_be_right, "it may follow from the data, but no fact is certain")
            return Outcome(replace(claim, nearest=nearest))
        mood = MOODS.get(self.site.sentence.mood(self.site.mention))
        reason = f"{self._written()} is not in the data" + (f"; it reads as {mood}" if mood else "")
        if origin := None if mood else self._origin(()):
            reason = f"{self._written()} matches {origin.key}, but the words around it do not name that"
        claim = replace(self._claim("unverified", 1 - may_be_right, reason), nearest=nearest)
        return Outcome(claim, Finding("unsourced", "warning", self.figure.span, reason, fixes, nearest))
