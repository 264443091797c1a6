"""What the built-in reason codes mean for one decision."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import reduce

from tieout.binding.labels import LabelWord, read_label
from tieout.checks.assertions import Meaning, meaning_of
from tieout.checks.options import Option, Options
from tieout.claims.expressions import Binary, Call, Constant, Expression, Ref, show
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.vocabulary import vocabulary

BUILT_IN = re.compile(
    r"ONLY_(?P<feasible>\w+)_FEASIBLE|COST_DOMINANT_(?P<cost>\w+)|CO2_TIEBREAKER_(?P<emissions>\w+)"
    r"|NONE_FEASIBLE|ROBUST_DECISION|SENSITIVE_DECISION"
)
SENSITIVE_SHARE = Decimal("0.55")
# The concepts that measure each thing, the most telling first.
MEASURES = {
    "cost": (("lcoh", "lcoe", "lcoc", "lcos", "tco"), ("cost",), ("price",)),
    "emissions": (("co2", "emission"),),
}
NOT_CENTRAL = frozenset({"low", "high", "spread", "gap", "change", "earlier", "target", "limit"})
MOST_MEASURES = 200


def built_in_meaning(code: str, options: Options, facts: FactSet) -> Meaning | None:
    """None for a code that is not built in."""
    found = BUILT_IN.fullmatch(code)
    if not found:
        return None
    if found.lastgroup in MEASURES:
        return _least(found[found.lastgroup], found.lastgroup, options, facts)
    if code.endswith("_FEASIBLE"):
        return _only_feasible(found["feasible"], options, facts)
    robust = options.robustness()
    if not isinstance(robust, Binary) or not isinstance(robust.left, Ref):
        return Meaning(None, "the data has no win share for the chosen option")
    if code == "ROBUST_DECISION":
        return meaning_of(robust, facts)
    share = facts.get(robust.left.key)
    floor = SENSITIVE_SHARE * 100 if share and float(share.value or 0) > 1 else SENSITIVE_SHARE
    is_sensitive = Binary(">=", robust.left, Constant(floor.normalize())), Binary("<", robust.left, robust.right)
    return meaning_of(_all_of(is_sensitive), facts)


def choice_is_feasible(options: Options, facts: FactSet) -> Meaning | None:
    """None where the data does not say."""
    chosen = options.chosen_among(options.feasibility)
    return meaning_of(Ref(chosen.fact.key), facts) if chosen else None


def _all_of(parts: Sequence[Expression]) -> Expression:
    return reduce(lambda left, right: Binary("and", left, right), parts)


def _only_feasible(name: str | None, options: Options, facts: FactSet) -> Meaning:
    """With no name, none is."""
    only = options.named(options.feasibility, options.hits_of(name)) if name else None
    if name and not only:
        return Meaning(None, f"the data does not say whether {name} is feasible")
    if len(options.feasibility) < 2:
        return Meaning(None, "the data does not say of each option whether it is feasible")
    others = [Call("not", (Ref(each.fact.key),)) for each in options.feasibility if each is not only]
    return meaning_of(_all_of([Ref(only.fact.key), *others] if only else others), facts)


def _least(name: str, measure: str, options: Options, facts: FactSet) -> Meaning:
    ranked = list(_comparisons(name, measure, options))
    if not ranked:
        return Meaning(None, f"the data does not give the {measure} of {name} and of another option")
    best = min(rank for rank, _ in ranked)
    meanings = [meaning_of(each, facts) for each in dict.fromkeys(each for rank, each in ranked if rank == best)]
    if len({meaning.holds for meaning in meanings}) == 1:
        return meanings[0]
    readings = " or ".join(show(each.expression) for each in meanings[:3] if each.expression)
    return Meaning(None, f"it could mean {readings}; say which under [reason_codes]")


def _comparisons(name: str, measure: str, options: Options) -> Iterator[tuple[tuple[int, ...], Expression]]:
    """For each set of facts that gives the measure once per option: its rank, and that `name` has the least."""
    index, hits = options.index, options.hits_of(name)
    ranks = {
        number: rank
        for number, fact in enumerate(index.facts)
        if isinstance(fact.value, float) and (rank := _rank(fact, measure)) is not None
    }
    ruled_out = [each for each in options.feasibility if each.fact.value is False]
    for number in sorted(ranks, key=ranks.__getitem__)[:MOST_MEASURES]:
        for group in options.siblings.groups_of(number):
            members = options.options_of(group.members.tolist()) if ranks.keys() >= {*group.members.tolist()} else []
            own = options.named(members, hits)
            others = [each for each in members if each is not own]
            if (
                own
                and own.fact is index.facts[number]
                and others
                and not any(own.descriptors & each.descriptors for each in others)
            ):
                rivals = [each for each in others if not _is_among(each, ruled_out)] or others
                values = tuple(Ref(each.fact.key) for each in rivals)
                yield ranks[number], Binary("<=", Ref(own.fact.key), Call("min", values) if values[1:] else values[0])


def _is_among(option: Option, others: Sequence[Option]) -> bool:
    return any(each.descriptors and each.descriptors == option.descriptors for each in others)


def _rank(fact: Fact, measure: str) -> tuple[int, ...] | None:
    """The levelised cost comes before other costs, a total before its parts, and a median before a mean."""
    words = [word for label in fact.labels for word in read_label(label, "en").words]
    roles, concepts = frozenset[str]().union(*(word.roles for word in words)), _concepts(words)
    kind = next((place for place, names in enumerate(MEASURES[measure]) if concepts.intersection(names)), None)
    is_about_emissions = measure == "cost" and concepts.intersection(MEASURES["emissions"][0])
    is_a_price = measure == "emissions" and (fact.unit.dimension == "money" or concepts & {"cost", "price"})
    if kind is None or roles & NOT_CENTRAL or is_about_emissions or is_a_price:
        return None
    return (
        kind,
        "total" not in roles,
        sum(not word.roles and not word.is_unit for word in words),
        "median" not in concepts,
    )


def _concepts(words: Sequence[LabelWord]) -> set[str]:
    stems = [word.term for word in words]
    senses = (sense for start in range(len(stems)) for _, sense in vocabulary("en").at(stems, start))
    return {word.written for word in words} | {sense.concept for sense in senses if not sense.is_hint}
