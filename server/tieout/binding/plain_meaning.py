"""Where every word of a sentence is accounted for, the words decide, whatever the model's doubts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

import numpy as np

from tieout.binding.arrays import Floats
from tieout.binding.candidate_features import Table
from tieout.binding.candidates import has_digits_of
from tieout.binding.names import Way
from tieout.binding.operands import Operand
from tieout.binding.plain import PLAIN, is_implied

HARMLESS = frozenset(
    {"be", "of", "at", "in", "for", "about", "nearly", "just_over", "naming", "we", "current", "per", "unscaled"}
)
COMPARING = frozenset({"than", "versus", "with", "negation", "to", "from", "instead", "none", "over", "under"})
FILLERS = frozenset({"reporting", "decision"})  # "recorded", "the cheaper option"
OVER_TIME = ("direction", "improvement", "flat")
SUMMING = {"sum": "total", "mean": "average"}
SURE_ANCHOR = 0.9
MOST_MENTIONS = 3
FURTHEST_MISS = 100
# The model may know better, from a context that the sentence does not repeat.
OTHER_FACT_WINS = 0.6
NO_FACT_WINS = 0.8


def with_plain_meaning(table: Table, odds: Floats) -> Floats:
    """Give all the odds to the candidate that the words leave no doubt about, if there is one."""
    site = table.site
    words = _plain_words(table)
    if not words:
        return odds
    rows = filter(words.are_explained_by, np.flatnonzero(table.is_something).tolist())
    gaps = {row: gap for row in rows if (gap := words.left_unsaid(row)) is not None}
    best = [row for row, gap in gaps.items() if gap == min(gaps.values())]
    if len({table.values[row] for row in best}) != 1:
        return odds
    frame = site.reading.frame
    has_context = site.number or frame.heading.unknown or frame.lead_in.unknown
    if has_context and odds[~table.is_something].sum() > NO_FACT_WINS:
        return odds
    others = np.flatnonzero(table.is_something & (table.holds != table.holds[best[0]]) & (odds > 0.01)).tolist()
    if odds[list(filter(words.allow, others))].sum() > OTHER_FACT_WINS:
        return odds
    return np.where(np.arange(len(odds)) == max(best, key=odds.__getitem__), PLAIN, 0) + odds * (1 - PLAIN)


def _plain_words(table: Table) -> _Words | None:
    mention = table.site.mention
    kinds: tuple[type[_Words], ...]
    if mention.cue:
        kinds = (_Significance,) if mention.cue.family == "significance" else (_TwoFigures, _Comparison)
    else:
        kinds = (_Figure,) if mention.figure else (_Words,)
    return next((words for kind in kinds if (words := kind(table)).are_plain()), None)


class _Words:
    """The words that a mention rests on: its sentence, or its phrase where other mentions share the sentence."""

    harmless = HARMLESS | {"negation"}

    def __init__(self, table: Table) -> None:
        self.table, self.index, self.site = table, table.index, table.site
        mention, sentence = self.mention, self.sentence = table.site.mention, table.site.sentence
        units = sentence.phrase if len(sentence.mentions) > 1 else [0] * len(sentence.tokens)
        beside = (*sentence.before(mention, units), *sentence.after(mention, units))
        self.scope = sorted(at for at in beside if sentence.tokens.kind(at) != "mark")
        self.named: dict[int, set[int]] = defaultdict(set)
        for position, descriptor, _ in sentence.hits:
            self.named[position].add(descriptor)
        self.outright = {hit.position for hit in sentence.hits if hit.way <= Way.INITIALS}.intersection(self.scope)
        self.said = self.named_at([*self.scope, *range(mention.first, mention.end)])

    def named_at(self, positions: Iterable[int]) -> set[int]:
        return set[int]().union(*(self.named[at] for at in positions))

    def are_plain(self) -> bool:
        sentence = self.sentence
        is_alone = len(sentence.mentions) <= MOST_MENTIONS and not any(
            each.first in self.scope for each in sentence.mentions
        )
        is_simple = len(sentence.run_of(self.mention)) == 1 and not sentence.refers_back
        is_known = all(map(self.is_filler, sentence.unknown)) and bool(self.outright)
        return is_alone and is_simple and is_known and not self.site.reading.passage.cell

    def is_filler(self, position: int) -> bool:
        return bool(self.sentence.tokens.roles(position) & FILLERS)

    def needs_explaining(self, position: int) -> bool:
        tokens = self.sentence.tokens
        if self.sentence.is_content[position]:
            return not self.is_filler(position)
        is_verbal = "be" in tokens.roles(position - 1)  # "came to"
        return not tokens.roles(position) <= (self.harmless | {"to"} if is_verbal else self.harmless)

    def are_explained_by(self, row: int) -> bool:
        (operand,) = self.table.operands_of(row)
        return all(self.named[at] & operand.descriptors for at in filter(self.needs_explaining, self.scope))

    def allow(self, row: int) -> bool:
        """Whether the words leave room for another candidate."""
        return self.are_explained_by(row)

    def is_granted(self, descriptor: int, row: int) -> bool:
        """Whether a part of the candidate may go without saying."""
        return (
            self.index.descriptors[descriptor].age == 0
            or len(self.table.operands_of(row)[0].descriptors & self.said) > 0
        )

    def left_unsaid(self, row: int) -> int | None:
        """How much of the candidate the words take for granted; None if that is too much."""
        held = frozenset[int]().union(*(operand.descriptors for operand in self.table.operands_of(row)))
        unsaid = [each for each in held - self.said if self.index.required[each]]
        everywhere = frozenset.intersection(*(operand.descriptors for operand in self.table.field.operands))
        open_parts = (
            each for each in unsaid if each not in everywhere and not is_implied(self.index.descriptors[each])
        )
        is_plain = all(self.is_granted(each, row) for each in open_parts)
        return len(unsaid) if is_plain else None


class _Figure(_Words):
    harmless = HARMLESS

    def is_filler(self, position: int) -> bool:
        """Also the "region" of "the average per region", which names a dimension and no fact."""
        tokens = self.sentence.tokens
        is_dimension = position in self.sentence.unknown and "per" in tokens.roles(position - 1)
        return (is_dimension and any("average" in token.roles for token in tokens.items)) or super().is_filler(position)

    def are_explained_by(self, row: int) -> bool:
        table, figure = self.table, self.mention.figure
        operation, clash = table.candidates[row].operation, table.routes[row].clash
        if not figure or figure.tentative or operation != "value" or clash == "dimension":
            return False
        smaller, larger = sorted((abs(table.values[row]), abs(figure.value)))
        if larger >= FURTHEST_MISS * (smaller or 1) and not has_digits_of(figure, table.values[row : row + 1])[0]:
            return False
        (operand,) = table.operands_of(row)
        words = set(filter(self.needs_explaining, self.scope))
        summing = {at for at in words if SUMMING.get(operand.kind) in self.sentence.tokens.roles(at)}
        is_called_for = operand.kind == "fact" or (bool(summing) and not any(self.named[at] for at in summing))
        return is_called_for and all(self.named[at] & operand.descriptors for at in words - summing)

    def allow(self, row: int) -> bool:
        held = frozenset[int]().union(*(operand.descriptors for operand in self.table.operands_of(row)))
        return all(self.named[position] & held for position in self.outright)

    def is_granted(self, descriptor: int, row: int) -> bool:
        """In "A costs 5 and B 6" the second phrase leans on the first."""
        opening = takewhile(lambda at: self.sentence.tokens.kind(at) != "figure", range(self.scope[0]))
        return descriptor in self.named_at(opening) or descriptor in self.site.reading.frame.heading.named


class _Comparison(_Words):
    harmless = HARMLESS | COMPARING

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.is_over_time = self.mention.cue is not None and self.mention.cue.family in OVER_TIME
        phrase, tokens = self.sentence.phrase, self.sentence.tokens
        markers = [at for at in self.scope if tokens.roles(at) & {"than", "versus", "from"}]
        is_continued = bool(self.scope) and "and" in tokens.roles(self.scope[0])  # "A is cheaper and cleaner"
        subject = range(self.sentence.mentions[0].first if is_continued else 0)
        if is_continued and not any(self.named[at] for at in self.scope if at < self.mention.first):
            self.scope = [*subject, *self.scope[1:]]
            self.said |= self.named_at(subject)
            self.outright |= {
                hit.position for hit in self.sentence.hits if hit.position in subject and hit.way <= Way.INITIALS
            }
        self.comparand = {at for at in self.scope for marker in markers if marker < at and phrase[at] == phrase[marker]}

    def is_filler(self, position: int) -> bool:
        tokens = self.sentence.tokens
        is_rank = 0 < self.mention.first - position < 3 and tokens.lexicon.ordinals.at(tokens.words, position)
        return bool(is_rank) or super().is_filler(position)

    def are_explained_by(self, row: int) -> bool:
        if self.table.candidates[row].operation == "sign":
            return False
        first, second = self.table.operands_of(row)
        if not self._are_comparable(first, second):
            return False
        # With no "than", what follows "exceeded" or "above" is the comparand, or the measure that both share.
        is_bare = second.kind == "fact" and not self.is_over_time and not self.comparand
        following = {at for at in self.scope if at > self.mention.first and self.sentence.tokens.kind(at) != "period"}
        comparand = following if is_bare else self.comparand
        words = filter(self.needs_explaining, self.scope)
        return all(self.named[at] & (second if at in comparand else first).descriptors for at in words)

    def _are_comparable(self, first: Operand, second: Operand) -> bool:
        if first.kind != "fact" or second.kind not in ("fact", "rivals"):
            return False
        if self.is_over_time:
            return self._is_only(second, first, 1, "earlier") and self._is_only(first, second, 0, "current")
        is_sibling = (second.group or first.groups & second.groups) and first.descriptors & second.descriptors
        # Of "West had the highest revenue in 2025", only West is ranked.
        leading = self.named_at(range(self.mention.first) if second.group else set(self.scope) - self.comparand)
        is_subject = first.descriptors & leading - second.descriptors or first.descriptors < second.descriptors
        return bool(is_subject and (is_sibling or second.descriptors <= self.named_at(self.comparand)))

    def _is_only(self, operand: Operand, other: Operand, age: int, role: str) -> bool:
        """Whether nothing but this time sets the operand apart. The present need not be marked."""
        own = [self.index.descriptors[each] for each in operand.descriptors - other.descriptors]
        return bool(own or not age) and all(each.age == age or role in each.roles for each in own)

    def is_granted(self, descriptor: int, row: int) -> bool:
        first, second = self.table.operands_of(row)
        if descriptor in first.descriptors:
            return self.index.descriptors[descriptor].age == 0
        # What is compared with may go unsaid where there is only one thing that it can be.
        partners = [
            each
            for each in self.table.field.operands
            if each.kind == "fact" and each.groups & first.groups & second.groups
        ]
        is_only_partner = len(partners) == 2 and not self.comparand and not self.index.descriptors[descriptor].period
        is_time_before = self._is_only(second, first, 1, "earlier") and self._is_only(first, second, 0, "current")
        return is_only_partner or (is_time_before and (self.is_over_time or not self.comparand))


class _Significance(_Words):
    """ "Significant" is about the p-value that its sentence gives, or about the only one there is."""

    def are_plain(self) -> bool:
        is_bare = all(self.sentence.tokens.roles(at) & {"gap", "decision", "change"} for at in self.sentence.unknown)
        return len(self._cited()) == 1 or (is_bare and len(self.table.field.operands) == 1)

    def _cited(self) -> list[int]:
        operands, anchors = (
            self.table.field.operands,
            [self.site.anchor_of(each).facts for each in self.sentence.figures],
        )
        return [
            each.facts[0] for each in operands if any(anchor.get(each.facts[0], 0) > SURE_ANCHOR for anchor in anchors)
        ]

    def are_explained_by(self, row: int) -> bool:
        is_one_claim = (
            sum(each.cue is not None and each.cue.family == "significance" for each in self.sentence.mentions) == 1
        )
        return is_one_claim and self._cited() in ([], list(self.table.operands_of(row)[0].facts))

    def left_unsaid(self, row: int) -> int | None:
        return 0


class _TwoFigures(_Words):
    """The figures that a word stands between say what it compares: "rose from 5 to 7", "5 against 7, it is less"."""

    def _facts(self) -> list[int]:
        """The subject's and then the comparand's, if the sentence has just these two figures and they are sure."""
        sentence, tokens = self.sentence, self.sentence.tokens
        bases = [each for each in sentence.figures if tokens.roles(each.first - 1) & {"from", "versus"}]
        if len(sentence.figures) != 2 or len(bases) != 1:
            return []
        anchors = [self.site.anchor_of(each).facts for each in sorted(sentence.figures, key=bases.__contains__)]
        return [fact for anchor in anchors for fact, share in anchor.items() if share > SURE_ANCHOR]

    def are_plain(self) -> bool:
        sentence, cue, tokens = self.sentence, self.mention.cue, self.sentence.tokens
        if not cue or len(sentence.mentions) != 3 or len(self._facts()) != 2:
            return False
        if cue.family in OVER_TIME:
            return (
                bool(tokens.roles(self.mention.end) & {"from", "to"}) and sentence.figures[0].first > self.mention.first
            )
        return not any(sentence.is_content[position] for position in self.scope)

    def are_explained_by(self, row: int) -> bool:
        operands, own = self.table.operands_of(row), self.named_at(range(self.mention.first, self.mention.end))
        is_its_measure = (
            not own
            or bool(own & operands[0].descriptors)
            or (self.mention.cue is not None and self.mention.cue.family in OVER_TIME)
        )
        return is_its_measure and [each.facts for each in operands] == [(fact,) for fact in self._facts()]

    def left_unsaid(self, row: int) -> int | None:
        return 0
