"""What a rerun changed, between an earlier version of the facts and the present one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tieout.binding.index import FactIndex
from tieout.binding.labels import read_label
from tieout.binding.reading import Reading
from tieout.binding.sentences import Mention
from tieout.checks.certainty import POSITIONAL, SIGN, doubt_about_hedge
from tieout.checks.outcome import facts_of, working
from tieout.claims.agreement import agrees
from tieout.claims.evaluator import EvaluationError, Quantity, evaluate, quantity_of
from tieout.claims.expressions import Expression, keys_of, show, with_keys
from tieout.edits.figures import restate, write_exact
from tieout.facts import keys
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact, Value
from tieout.facts.vocabulary import DESCRIPTION, METADATA, PERIOD, role_name
from tieout.language.figures import Figure
from tieout.language.periods import is_period

IMPLIED_SCALES = (1e3, 1e6, 1e9)
NAMING_SLACK = 1  # how much worse than the best named fact another may be, and still be what was meant
DATING = PERIOD | {
    "as",
    "asof",
    "season",
    "zeitraum",
    "stichtag",
    "čtvrtletí",
    "obdobi",
    "snapshot",
    "cutoff",
    "semester",
}
QUALIFYING = frozenset({"fiscal", "financial", "reporting", "report", "current", "base", "of", "number"})
# When the pipeline ran says nothing about the period that it ran for.
RUN_STAMP = re.compile(r"(?:^|_)(?:run|generated|created|updated|modified|exported|computed|build|timestamp)(?:_|$)")
SUBJECTS = frozenset({"id", "name", "region", "site", "city", "country", "company", "project", "scenario", "model"})
RESCALED = (
    50  # a value that moves this many times over has more likely changed from a fraction to per cent, or the like
)
DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d|\d:\d\d")


class Revision(NamedTuple):
    """An expression that was bound to the earlier facts, taken to the present ones."""

    expression: Expression
    facts: tuple[Fact, ...]
    reason: str
    holds: bool
    is_gone: bool = False  # it has no value any more
    message: str = ""
    text: str | None = None  # the figure brought up to date
    doubt: str = ""  # why that may not be done unseen


class Changes:
    def __init__(self, old: FactSet, new: FactSet) -> None:
        self.old, self.new = old, new
        self.revise = lru_cache(maxsize=1 << 14)(self._revise)
        self.touches = lru_cache(maxsize=1 << 14)(self._touches)
        self._suspects: WeakKeyDictionary[Reading, frozenset[str]] = WeakKeyDictionary()
        self.was_stated = lru_cache(maxsize=1 << 12)(self._was_stated)

    def successor(self, fact: Fact) -> Fact | None:
        """Keys gain and lose their file's name as files of the same shape come and go."""
        file, parts = keys.split(fact.key)
        found = self.new.get(fact.key)
        if found or not parts:
            return found
        return self.new.get(keys.join(parts) if file else keys.qualify(PurePath(fact.file).name, fact.key))

    def _touches(self, facts: tuple[Fact, ...]) -> bool:
        return any(
            not (now := self.successor(fact)) or (now.value, now.unit) != (fact.value, fact.unit) for fact in facts
        )

    def suspects_in(self, reading: Reading, earlier: FactIndex) -> frozenset[str]:
        """The changed facts that a passage names, and whose earlier value it holds."""
        if reading not in self._suspects:
            found = (
                earlier.facts[fact] for mention in reading.figures for fact in _well_named_matches(mention, earlier)
            )
            self._suspects[reading] = frozenset(fact.key for fact in found if self.touches((fact,)))
        return self._suspects[reading]

    def _was_stated(self, figure: Figure, expression: Expression) -> bool:
        try:
            return agrees(figure, evaluate(expression, self.old.get))
        except EvaluationError:
            return False

    def _carried(self, expression: Expression) -> Expression:
        successors = {key: (fact := self.old.get(key)) and self.successor(fact) for key in keys_of(expression)}
        return with_keys(expression, lambda key: now.key if (now := successors[key]) else key)

    def _revise(self, expression: Expression, figure: Figure | None, rivals: tuple[Expression, ...]) -> Revision:
        """Without a figure, the expression is what a worded claim says."""
        present, before = self._carried(expression), evaluate(expression, self.old.get)
        earlier_facts, facts = facts_of(expression, self.old), facts_of(present, self.new)
        try:
            after = evaluate(present, self.new.get)
        except EvaluationError as error:
            message = f"{show(expression)} was {write_exact(before)}; now {error}"
            return Revision(present, facts, message, holds=False, is_gone=True, message=message)
        if figure is None:
            values = "; ".join(map(self._describe, earlier_facts[:4])) + ("; …" if len(facts) > 4 else "")
            return Revision(present, facts, f"{show(present)}: {values}", after.value is True, message=values)
        reason = working(present, self.new)
        message = f"{show(present)} was {write_exact(before)}, now {write_exact(after)}"
        if not isinstance(before.value, Decimal) or not isinstance(after.value, Decimal):
            return Revision(present, facts, reason, holds=False, is_gone=True, message=message)
        is_flipped = before.value * after.value < 0
        text: str | None
        if before[:2] == after[:2]:
            holds, text = True, figure.text
        else:
            before, after = _in_implied_scale(figure, before, after)
            holds = agrees(figure, after) and not is_flipped
            text = figure.text if holds else restate(figure, after, before)
        others = ((rival, self.revise(rival, figure, ())) for rival in rivals)
        doubt = next((f"it could also be {show(rival)}" for rival, other in others if other.text != text), "")
        if not holds:
            doubt = (
                self.doubt_about(earlier_facts) or doubt or (SIGN if is_flipped else doubt_about_hedge(figure, after))
            )
        return Revision(present, facts, reason, holds, message=message, text=text, doubt=doubt)

    def _describe(self, fact: Fact) -> str:
        now, before = self.successor(fact) or fact, write_exact(quantity_of(fact))
        return (
            f"{now.key} is {before}"
            if now.value == fact.value
            else f"{now.key} was {before}, now {write_exact(quantity_of(now))}"
        )

    def doubt_about(self, earlier_facts: Sequence[Fact]) -> str:
        """Why these facts may not be the same things any more."""
        for fact in self._with_inputs(earlier_facts):
            now = self.successor(fact)
            if not now:
                continue
            if now.unit != fact.unit and (now.file or now.unit.dimension != fact.unit.dimension):
                return "its unit has changed"
            if fact.file and _is_rescaled(fact, now):
                return "its scale may have changed"
            if heir := self._heirs.get((fact.file, fact.value)):
                return f"its value has moved to {heir.key}"
            if now.file.rpartition(".")[0] != fact.file.rpartition(".")[0]:
                return f"it now comes from {PurePath(now.file).name}"
            if _periods(fact.notes) != _periods(now.notes):
                return "its period has changed"
            for depth in range(len(fact.labels) + 1):
                if moved := self._moved_periods.get((fact.file, fact.labels[:depth])):
                    return moved
        is_positional = any(
            fact.positional or ((now := self.successor(fact)) and now.positional) for fact in earlier_facts
        )
        return POSITIONAL if is_positional else ""

    def _with_inputs(self, facts: Iterable[Fact]) -> Iterator[Fact]:
        pending = list(facts)
        seen = set(pending)
        for fact in pending:
            yield fact
            for each in map(self.old.get, fact.working.inputs if fact.working and not fact.file else ()):
                if each and each not in seen:
                    seen.add(each)
                    pending.append(each)

    @cached_property
    def _changed(self) -> list[tuple[Fact, Fact]]:
        """Among the facts that may date the others or choose between them."""
        telling = (
            fact
            for fact in self.old.facts
            if fact.labels and (isinstance(fact.value, str) or _is_dating_number(fact.labels[-1]))
        )
        return [(fact, now) for fact in telling if (now := self.successor(fact)) and now.value != fact.value]

    @cached_property
    def _moved_periods(self) -> dict[tuple[str, tuple[str, ...]], str]:
        """By the file and labels of the part of the data that a field dates."""
        moved = {}
        for fact, now in self._changed:
            name = role_name(fact.labels[-1])
            is_title = name in DESCRIPTION and _periods([str(fact.value)]) != _periods([str(now.value)])
            in_a_period = len(fact.labels) > 1 and role_name(fact.labels[-2]) in DATING  # period.start
            if (is_title or in_a_period or DATING.intersection(name.split("_"))) and not RUN_STAMP.search(name):
                scope = tuple(
                    label for label in fact.labels[:-1] if role_name(label) not in METADATA | DATING | QUALIFYING
                )
                moved[fact.file, scope] = _change_of(fact, now)
        return moved

    @cached_property
    def _heirs(self) -> dict[tuple[str, Value], Fact]:
        """Facts such as `revenue_previous`, by their new value: where it was another's, the periods have rolled on."""
        past = (fact for fact in self.old.facts if isinstance(fact.value, float) and any(map(_is_past, fact.labels)))
        pairs = ((fact, self.successor(fact)) for fact in past)
        return {(fact.file, now.value): now for fact, now in pairs if now and now.value and now.value != fact.value}

    @cached_property
    def overtaken(self) -> frozenset[Fact]:
        """The earlier facts that were the highest or lowest of their column, and no longer are."""
        leaders = _extremes(self.new)
        return frozenset(
            fact for end, fact in _extremes(self.old).items() if self.successor(fact) is not leaders.get(end)
        )

    def doubt_about_names(self, text: str) -> str:
        """Whether a text names what the data was about, and is about no longer."""
        return next((doubt for name, doubt in self._former_subjects if name.search(text)), "")

    @cached_property
    def _former_subjects(self) -> list[tuple[re.Pattern[str], str]]:
        return [
            (re.compile(rf"(?<!\w){re.escape(_plain(fact))}(?!\w)", re.IGNORECASE), _change_of(fact, now))
            for fact, now in self._changed
            if fact.value
            and role_name(fact.labels[-1]).rpartition("_")[2] in SUBJECTS
            and all(role_name(label) in METADATA for label in fact.labels[:-1])
        ]

    @cached_property
    def flipped_choices(self) -> frozenset[str]:
        """The old and new values."""
        return frozenset(
            str(each.value)
            for pair in self._changed
            if any("choice" in word.roles for label in pair[0].labels[-2:] for word in read_label(label, "en").words)
            and not pair[0].positional
            and str(pair[0].value).casefold() != str(pair[1].value).casefold()
            for each in pair
        )

    def may_mean_another(self, present_facts: Iterable[Fact]) -> bool:
        """Whether the same words may rightly lead to these facts now: a new quarter, or the other option."""
        return bool(self.flipped_choices) or any(self._is_new(fact) for fact in present_facts)

    def _is_new(self, fact: Fact) -> bool:
        earlier = self.old.get(fact.key)
        return earlier is None or self.successor(earlier) is not fact


def _well_named_matches(mention: Mention, index: FactIndex) -> list[int]:
    if not mention.matches or not len(matches := mention.matches.facts):
        return []
    best = index.scores(index.pool(mention.salience), mention.salience).max(initial=0)
    return list(matches[index.scores(matches, mention.salience) >= best - NAMING_SLACK].tolist())


def _is_rescaled(fact: Fact, now: Fact) -> bool:
    if not (isinstance(fact.value, float) and isinstance(now.value, float) and fact.value and now.value):
        return False
    return not 1 / RESCALED < abs(now.value / fact.value) < RESCALED


@lru_cache(maxsize=1 << 12)
def _is_past(label: str) -> bool:
    return any("earlier" in word.roles for word in read_label(label, "en").words)


def _extremes(facts: FactSet) -> dict[tuple[str, str, int], Fact]:
    """By file, column and direction."""
    best: dict[tuple[str, str, int], tuple[float, Fact]] = {}
    for fact in facts.facts:
        if isinstance(fact.value, float) and len(fact.labels) > 1:
            for sign in (1, -1):
                end = (fact.file, fact.labels[-1], sign)
                if end not in best or sign * fact.value > best[end][0]:
                    best[end] = (sign * fact.value, fact)
    return {end: fact for end, (_, fact) in best.items()}


def _change_of(fact: Fact, now: Fact) -> str:
    return f"{fact.key} has changed from {_plain(fact)} to {_plain(now)}"


def _plain(fact: Fact) -> str:
    return f"{fact.value:g}" if isinstance(fact.value, float) else str(fact.value)


@lru_cache(maxsize=1 << 12)
def _is_dating_number(label: str) -> bool:
    """`fiscal_year`, but not `payback_year` or `cost_per_year`."""
    parts = set(role_name(label).split("_"))
    return bool(parts & DATING) and parts <= DATING | QUALIFYING


def _periods(texts: Iterable[str]) -> set[str]:
    words = (word for text in texts if not DATE_OR_TIME.search(text) for word in read_label(text, "en").words)
    return {word.term for word in words if is_period(word.term)}


def _in_implied_scale(figure: Figure, before: Quantity, after: Quantity) -> tuple[Quantity, Quantity]:
    """Data that states no scale is in the one under which the figure was right."""
    if not agrees(figure, before) and before.unit == after.unit:
        for scale in IMPLIED_SCALES:
            unit = before.unit._replace(scale=scale)
            if agrees(figure, before._replace(unit=unit)):
                return before._replace(unit=unit), after._replace(unit=unit)
    return before, after
