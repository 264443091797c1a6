"""The options of a decision, as the data shows them: which is chosen, which are feasible, how often each wins."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from tieout.binding.binder import Binder
from tieout.binding.labels import read_label
from tieout.binding.names import Hit, Way
from tieout.binding.reading import strongest
from tieout.claims.expressions import Binary, Constant, Expression, Ref
from tieout.facts.model import Fact
from tieout.language.tokens import label_tokens

DEFAULT_ROBUST_THRESHOLD = 0.7
MOST_OPTIONS = 30
LEAST_NAMED = 0.45  # of an option's descriptors


@dataclass(eq=False)
class Option:
    descriptors: frozenset[int]  # what tells its facts from those of the other options
    fact: Fact  # one of them


class Options:
    def __init__(self, binder: Binder, robust_threshold: float | None = None) -> None:
        self.index, self.names, self.siblings = binder.index, binder.reader.names, binder.operands.siblings
        self._operands = binder.operands
        choices = [fact for fact in self._with_role("choice") if self._is_choice(self.index.facts[fact])]
        self.choice = (
            self.index.facts[choices[0]] if len({self.index.facts[each].value for each in choices}) == 1 else None
        )
        self.feasibility = self.options_of(
            [f for f in self._with_role("feasible") if isinstance(self.index.facts[f].value, bool)]
        )
        self.win_shares = self.options_of(
            [fact for fact in self._with_role("wins") if self._is_share(self.index.facts[fact])]
        )
        self.all = self._all_options()
        self.chosen = self.chosen_among(self.all)
        self._threshold = robust_threshold

    def _with_role(self, role: str) -> list[int]:
        facts: list[int] = self.index.with_role(role).tolist()
        return facts

    def _is_choice(self, fact: Fact) -> bool:
        words = [word for label in fact.labels[-2:] for word in read_label(label, self.index.language).words]
        is_about_choice = all(
            word.roles & {"choice", "decision", "naming"} or word.written in ("name", "id", "model")
            for word in words[-2:]
        )
        return isinstance(fact.value, str) and not fact.positional and is_about_choice

    def _is_share(self, fact: Fact) -> bool:
        return isinstance(fact.value, float) and (0 < fact.value < 1 or fact.unit.dimension in ("percent", "fraction"))

    def options_of(self, facts: list[int]) -> list[Option]:
        if len(facts) > MOST_OPTIONS:
            return []
        bags = [
            frozenset(each for each in self.index.descriptors_of(fact) if self.index.required[each]) for fact in facts
        ]
        common = (
            frozenset.intersection(*bags)
            if len(bags) > 1
            else frozenset(each for bag in bags for each in bag if self.index.descriptors[each].roles)
        )
        return [Option(bag - common, self.index.facts[fact]) for bag, fact in zip(bags, facts, strict=True)]

    def _all_options(self) -> list[Option]:
        """Those with a feasibility flag or, failing that, the siblings of what the choice names."""
        if len(self.feasibility) > 1 or not self.choice:
            return self.feasibility
        named = {hit.descriptor: 1.0 for hit in self.hits_of(str(self.choice.value)) if hit.way <= Way.INITIALS}
        best: list[Option] = []
        for fact in self._operands.best(self.index.pool(named), named, MOST_OPTIONS):
            for group in self.siblings.groups_of(fact):
                options = self.options_of(group.members.tolist())
                chosen = self.chosen_among(options)
                if (
                    len(options) > len(best)
                    and chosen
                    and chosen.descriptors <= named.keys()
                    and all(each.descriptors for each in options)
                ):
                    best = options
        return best

    def hits_of(self, text: str) -> list[Hit]:
        return self.names.hits(label_tokens(text, self.names.lexicon))

    def chosen_among(self, options: list[Option]) -> Option | None:
        return self.named(options, self.hits_of(str(self.choice.value))) if self.choice else None

    def named(self, options: list[Option], hits: list[Hit]) -> Option | None:
        """The one option that these words name better than any other."""
        strengths = strongest([hit for hit in hits if hit.way <= Way.COMPOUND])
        scored = []
        for option in options:
            total = sum(strengths.get(each, 0) for each in option.descriptors)
            if total and total >= LEAST_NAMED * len(option.descriptors):
                scored.append((total - 0.4 * len(option.descriptors - strengths.keys()), option))
        scored.sort(key=lambda entry: -entry[0])
        if not scored or (len(scored) > 1 and scored[0][0] - scored[1][0] < 0.35):
            return None
        return scored[0][1]

    def robustness(self) -> Expression | None:
        """What must hold for the decision to be robust: the chosen option wins often enough."""
        if self.choice:
            winner = self.chosen_among(self.win_shares) or next(
                (each for each in self.win_shares if not each.descriptors), None
            )
        else:
            winner = max(self.win_shares, key=lambda option: float(option.fact.value or 0), default=None)
        if not winner:
            return None
        share = winner.fact
        scale = 100 if float(share.value or 0) > 1 else 1
        stated = [self.index.facts[fact] for fact in self._with_role("robust") if self.index.is_number[fact]]
        threshold = self._threshold or DEFAULT_ROBUST_THRESHOLD
        if len(stated) == 1 and stated[0] is not share and not self._threshold:
            threshold = float(stated[0].value or 0)
            if (threshold > 1) == (scale > 1):
                return Binary(">=", Ref(share.key), Ref(stated[0].key))
        threshold = threshold / 100 if threshold > 1 else threshold
        return Binary(">=", Ref(share.key), Constant(Decimal(f"{threshold * scale:.6g}")))
