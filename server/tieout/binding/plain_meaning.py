"""Where every word of a sentence is accounted for, the words decide, whatever the model's doubts."""

from __future__ import annotations

from collections import defaultdict
from itertools import takewhile

import numpy as np

from tieout.binding.arrays import Floats
from tieout.binding.candidate_features import Table
from tieout.binding.candidates import has_digits_of
from tieout.binding.index import Descriptor
from tieout.binding.names import Way
from tieout.binding.operands import Operand
from tieout.binding.plain import PLAIN, is_implied
from tieout.language.figures import Figure

HARMLESS = frozenset({"be", "of", "at", "in", "for", "about", "nearly", "just_over", "naming", "we", "current", "per"})
COMPARING = frozenset({"than", "versus", "with", "negation", "to", "from", "instead", "none"})
FILLERS = frozenset({"reporting", "decision"})  # "recorded", "the cheaper option"
CONTEXT_WINS = 0.6
CONTEXT_EXCLUDES = 0.8
FURTHEST_MISS = 100


def with_plain_meaning(table: Table, odds: Floats) -> Floats:
    """Give all the odds to the candidate that the words leave no doubt about, if there is one."""
    words = _Words(table)
    if not words.are_plain:
        return odds
    rows = [row for row in np.flatnonzero(table.is_something).tolist() if words.are_explained_by(row)]
    gaps = {row: gap for row in rows if (gap := words.left_unsaid(row)) is not None}
    best = [row for row, gap in gaps.items() if gap == min(gaps.values())]
    if len({table.values[row] for row in best}) != 1:
        return odds
    # The model may know better, from a context that the sentence does not repeat.
    if words.have_context and odds[~table.is_something].sum() > CONTEXT_EXCLUDES:
        return odds
    others = np.flatnonzero(table.is_something & (table.holds != table.holds[best[0]]) & (odds > 0.01)).tolist()
    if odds[[row for row in others if words.allow(row)]].sum() > CONTEXT_WINS:
        return odds
    return np.where(np.arange(len(odds)) == max(best, key=odds.__getitem__), PLAIN, 0) + odds * (1 - PLAIN)


class _Words:
    """The words that a mention's meaning rests on: its clause, or its phrase where others share the clause."""

    def __init__(self, table: Table) -> None:
        self.table, self.index, site = table, table.index, table.site
        mention, sentence = self.mention, self.sentence = site.mention, site.sentence
        tokens, others = sentence.tokens, [each for each in sentence.mentions if each is not site.mention]
        units = sentence.phrase if others else [0] * len(tokens)
        left, right = list(sentence.before(mention, units)), list(sentence.after(mention, units))
        self.named: dict[int, set[int]] = defaultdict(set)
        for position, descriptor, _ in sentence.hits:
            self.named[position].add(descriptor)
        self.outright = {hit.position for hit in sentence.hits if hit.way <= Way.INITIALS}
        self.scope = [at for at in (*left, *right) if tokens.kind(at) != "mark"]
        # In "A costs 5 and B 6" the second phrase leans on the first.
        opening = takewhile(lambda at: tokens.kind(at) != "figure", range(min(left, default=0)))
        self.leaned_on = set[int]().union(*(self.named[at] for at in opening), site.reading.frame.heading.named)
        self.own = set[int]().union(*(self.named[at] for at in range(mention.first, mention.end)))
        frame = site.reading.frame
        self.have_context = bool(site.number or frame.heading.unknown or frame.lead_in.unknown)
        is_alone = not any(each.first in self.scope for each in others)
        is_known = all(tokens.roles(at) & FILLERS for at in sentence.unknown) and not self.outright.isdisjoint(
            self.scope
        )
        is_simple = len(sentence.run_of(mention)) == 1 and not sentence.refers_back and len(others) < 3
        self.are_plain = is_alone and is_known and is_simple and not site.reading.passage.cell and not mention.statement

    def allow(self, row: int) -> bool:
        """Whether a candidate has at least the names that the words give outright."""
        operands = self.table.operands_of(row)
        if self.mention.cue:
            return self.are_explained_by(row)
        held = frozenset[int]().union(*(operand.descriptors for operand in operands))
        return all(self.named[position] & held for position in self.outright.intersection(self.scope))

    def _needs_explaining(self, position: int) -> bool:
        roles = self.sentence.tokens.roles(position)
        if self.sentence.is_content[position]:
            return not roles & FILLERS
        harmless = HARMLESS | COMPARING if self.mention.cue else HARMLESS
        is_verbal = "be" in self.sentence.tokens.roles(position - 1)  # "came to"
        return not roles <= (harmless | {"to"} if is_verbal else harmless)

    def _is_comparand(self, position: int) -> bool:
        phrase = self.sentence.phrase
        earlier = (at for at in self.scope if at < position and phrase[at] == phrase[position])
        return any(self.sentence.tokens.roles(at) & {"than", "versus", "from"} for at in earlier)

    def are_explained_by(self, row: int) -> bool:
        candidate, figure = self.table.candidates[row], self.mention.figure
        if figure and (self.table.fact_of(row) is None or not self._is_in_reach(figure, row)):
            return False
        first, second = (self.table.operands_of(row) * 2)[:2]
        if candidate.operation == "sign" or first.kind != "fact":
            return False
        if candidate.operation != "value" and not self._are_alike(first, second):
            return False
        has_than = any(map(self._is_comparand, self.scope))
        for position in filter(self._needs_explaining, self.scope):
            sides = [second] if self._is_comparand(position) else [first]
            if (
                position > self.mention.first
                and not has_than
                and candidate.operation == "comparison"
                and not self._is_direction
            ):
                sides = [second]
            if not any(self.named[position] & side.descriptors for side in sides):
                return False
        return True

    @property
    def _is_direction(self) -> bool:
        return self.mention.cue is not None and self.mention.cue.family in ("direction", "improvement", "flat")

    def _is_in_reach(self, figure: Figure, row: int) -> bool:
        smaller, larger = sorted((abs(self.table.values[row]), abs(figure.value)))
        is_near = larger < FURTHEST_MISS * (smaller or 1) or has_digits_of(figure, self.table.values[row : row + 1])[0]
        return bool(is_near) and self.table.routes[row].clash != "dimension" and not figure.tentative

    def _are_alike(self, first: Operand, second: Operand) -> bool:
        """Two of a kind, unless the words name what is compared with."""
        said = set[int]().union(*(self.named[at] for at in self.scope if at > self.mention.first))
        is_sibling = bool((second.group or first.groups & second.groups) and first.descriptors & second.descriptors)
        return is_sibling or (any(map(self._is_comparand, self.scope)) and second.descriptors <= said)

    def left_unsaid(self, row: int) -> float | None:
        """How much of the candidate the words take for granted; None if it is more than may go without saying."""
        first, second = (self.table.operands_of(row) * 2)[:2]
        said = self.own.union(*(self.named[at] for at in self.scope))
        if self.mention.cue and not (first.descriptors & said - second.descriptors or self._is_direction):
            return None  # the subject must be named
        gap = 0.0
        for number in (first.descriptors | second.descriptors) - said:
            each = self.index.descriptors[number]
            if each.is_optional:
                continue
            if number not in first.descriptors:
                is_granted = self._is_yardstick(each, first, second)
            else:
                is_granted = is_implied(each) or (each.age == 0 if self.mention.cue else number in self.leaned_on)
            if not is_granted:
                return None
            gap += 0.5 if number in self.leaned_on else 1
        return None if self._is_direction and not self._is_before(second, first) else gap

    def _is_before(self, earlier: Operand, later: Operand) -> bool:
        own = [
            [self.index.descriptors[each] for each in a.descriptors - b.descriptors]
            for a, b in ((earlier, later), (later, earlier))
        ]
        return (
            bool(own[0])
            and all(each.age == 1 or "earlier" in each.roles for each in own[0])
            and all(each.age == 0 or "current" in each.roles for each in own[1])
        )

    def _is_yardstick(self, descriptor: Descriptor, first: Operand, second: Operand) -> bool:
        """What is compared with may go unsaid where there is only one thing that it can be."""
        if self._is_direction:
            return True
        is_partner = (
            each.kind == "fact" and each.groups & first.groups & second.groups for each in self.table.field.operands
        )
        return (
            not descriptor.period and sum(map(bool, is_partner)) == 2 and not any(map(self._is_comparand, self.scope))
        )
