"""Candidates for worded claims: which values "cheaper", "rose" or "largest" would compare, and whether it holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from tieout.binding.candidates import (
    BEST_PAIRS,
    NO_OPERAND,
    Candidate,
    Field,
    are_comparable,
    best_pairs,
    pair_merits,
    unit_of_operand,
)
from tieout.binding.context import Site
from tieout.binding.names import Names
from tieout.binding.operands import Operand, Operands
from tieout.claims.evaluator import OPERATIONS
from tieout.claims.expressions import Binary, Call, Constant, Expression
from tieout.language.lexicon import Cue
from tieout.language.units import AMBIGUOUS

RANKING = ("superlative", "best", "fastest")
OF_MERIT = ("improvement", "merit", "attainment", "speed", "best", "fastest")
OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}
FLAT = 0.03  # the largest change that still reads as none
BEST_SUBJECTS = 12


def with_rivals(found: Sequence[Operand], operands: Operands) -> list[Operand]:
    """The best named facts, each followed by the groups that it could be ranked in."""
    extended = []
    for subject in [operand for operand in found if operand.kind == "fact"][:BEST_SUBJECTS]:
        extended.append(subject)
        for group in operands.siblings.groups_of(subject.facts[0]):
            if rivals := operands.rivals(group, subject.facts[0]):
                extended.append(Operand("rivals", rivals, subject.value, subject.unit_id, group.common, group))
    return extended


class Comparison:
    """One comparing word in its sentence."""

    def __init__(self, site: Site, cue: Cue, field: Field, names: Names) -> None:
        self.cue, self.field, self.names, self.index = cue, field, names, names.index
        tokens, first = site.sentence.tokens, site.mention.first
        self.is_negated = site.sentence.is_negated(site.mention)
        self.is_of_loss = any(token.roles & {"negative", "outlay"} for token in tokens.items)
        before = first - 1 - (tokens.word(first - 1) == "-")
        ordinal = tokens.lexicon.ordinals.at(tokens.words, before) if before >= 0 else None
        self.baseline = names.alpha if cue.family == "significance" else 0.0
        self.rank = ordinal[1] if ordinal else 1

    def candidates(self) -> Iterator[Candidate]:
        operands = self.field.operands
        if self.cue.family in RANKING:
            subject = 0
            for number, operand in enumerate(operands):
                if operand.kind == "fact":
                    subject = number
                elif len(operand.facts) >= self.rank - 1:
                    yield self._candidate("rank", subject, number)
            return
        if self.cue.family == "significance":
            yield from (self._candidate("sign", number, NO_OPERAND) for number in range(len(operands)))
            return
        if self.cue.family in ("direction", "improvement", "comparison"):
            facts = (number for number, operand in enumerate(operands[:BEST_SUBJECTS]) if operand.kind == "fact")
            yield from (self._candidate("sign", number, NO_OPERAND) for number in facts)
        for pair in best_pairs(pair_merits(self.field, self.index), self.field, BEST_PAIRS):
            if are_comparable(*(unit_of_operand(operands[number], self.index) for number in pair)):
                yield self._candidate("comparison", *pair)
                yield self._candidate("comparison", *pair[::-1])

    def polarity(self, operand: Operand) -> int:
        """-1 where less is better, +1 where more is, 0 where the words do not tell."""
        known = [self.names.polarity[each] for each in operand.descriptors if each in self.names.polarity]
        is_time = unit_of_operand(operand, self.index).dimension in ("time", AMBIGUOUS)
        if is_time and (self.cue.family in ("speed", "fastest") or not known):
            return -1
        return min(known, default=0)

    def _roles(self, operand: Operand) -> frozenset[str]:
        return self.index.roles_of(operand.descriptors)

    def _sense(self, first: Operand, second: Operand | None) -> int:
        """+1 where the cue's "more" means a larger value, -1 where a smaller, and 0 where the words do not tell."""
        family = self.cue.family
        if family == "significance":
            return -1
        if family not in (*OF_MERIT, "bound"):
            return 1
        # The measure decides, not a word in the name of one of the things measured.
        measure = first._replace(descriptors=first.descriptors & second.descriptors) if second else first
        polarity = self.polarity(measure) or (0 if second and second.group else self.polarity(first))
        side = self._side_of_yardstick(first, second)
        if family == "attainment":
            return side or polarity
        if family != "bound":
            return polarity
        if side > 0 or (polarity > 0 and second and "target" in self._roles(second)):
            return -1
        return 0 if polarity > 0 and not side else 1

    def _side_of_yardstick(self, first: Operand, second: Operand | None) -> int:
        """+1 for a floor, -1 for a ceiling."""
        roles = self._roles(second) - self._roles(first) if second else frozenset()
        return ("low" in roles) - ("high" in roles)

    def is_certain(self, candidate: Candidate) -> bool:
        """False where the claim fails only by a tie, or by a guess at which way is better or what a minus means."""
        first, second = self._sides(*candidate[:3])
        sense = self._sense(first, second)
        is_told = self.cue.family in ("speed", "fastest") or self._side_of_yardstick(first, second)
        is_guess = (
            self.cue.family in OF_MERIT
            and sense < 0
            and not is_told
            and self.names.sure_polarity.isdisjoint(first.descriptors)
        )
        are_negative = second is not None and max(first.value, second.value) < 0 and not self.is_of_loss
        return bool(candidate.factor and sense) and not is_guess and not are_negative

    def _relation(self, first: Operand, second: Operand | None) -> str:
        sign, family = self.cue.sign * (self._sense(first, second) or 1), self.cue.family
        allows_equal = family in RANKING or (family, self.cue.sign) in (("attainment", 1), ("bound", -1))
        relation = (">" if sign > 0 else "<") + "=" * allows_equal
        return OPPOSITE[relation] if self.is_negated else relation

    def _by_size(self, first: Operand, highest_other: float) -> bool:
        """Costs and losses are often kept as negatives, and "rose" then speaks of their size."""
        return first.value < 0 and highest_other < 0 and (self.is_of_loss or "signed" not in self._roles(first))

    def _rival(self, first: Operand, rivals: Operand) -> Operand:
        """The one that the subject has to beat for its rank."""
        values = self.index.values[list(rivals.facts)]
        values = np.abs(values) if self._by_size(first, values.max()) else values
        is_descending = (self._relation(first, rivals)[0] == ">") != self.is_negated
        order = np.argsort(-values if is_descending else values, kind="stable")
        fact = rivals.facts[order[min(self.rank, len(order)) - 1]]
        return rivals._replace(kind="fact", facts=(fact,), value=float(self.index.values[fact]))

    def _sides(self, operation: str, first: int, second: int) -> tuple[Operand, Operand | None]:
        subject = self.field.operands[first]
        other = None if second == NO_OPERAND else self.field.operands[second]
        return subject, self._rival(subject, other) if other and operation == "rank" else other

    def _candidate(self, operation: str, first: int, second: int) -> Candidate:
        subject, other = self._sides(operation, first, second)
        left, right = subject.value, self.baseline
        if other:
            right = (
                other.value * unit_of_operand(subject, self.index).combine("<", unit_of_operand(other, self.index))[0]
            )
        if self._by_size(subject, right):
            left, right = -left, -right
        if self.cue.family == "flat":
            holds = (abs(left - right) <= FLAT * abs(right)) != self.is_negated
        else:
            holds = OPERATIONS[self._relation(subject, other)](left, right)
        return Candidate(operation, first, second, holds, factor=abs(left - right) / (abs(left) + abs(right) or 1))

    def expression(self, candidate: Candidate) -> Expression:
        subject, other = self._sides(*candidate[:3])
        left, right = (
            subject.expression(self.index),
            other.expression(self.index) if other else Constant(Decimal(f"{self.baseline:g}")),
        )
        if self.cue.family == "flat":
            allowance = Binary("*", Call("abs", (right,)), Constant(Decimal(str(FLAT))))
            return Binary(">" if self.is_negated else "<=", Call("abs", (Binary("-", left, right),)), allowance)
        if other and self._by_size(subject, other.value):
            left, right = Call("abs", (left,)), Call("abs", (right,))
        return Binary(self._relation(subject, other), left, right)
