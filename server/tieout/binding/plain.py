"""Sentences that name their fact outright need no model."""

from __future__ import annotations

from tieout.binding.context import Site
from tieout.binding.index import Descriptor, FactIndex
from tieout.binding.names import Way

IMPLIED = frozenset({"average", "fraction"})  # "the cost" is the median cost, and "churn" the churn rate
PLAIN = 0.99  # the confidence of what is plainly named


def plainly_named(site: Site, index: FactIndex) -> int | None:
    """The one fact that is named in full, where no word beside the figure names anything else."""
    scope = _scope(site)
    named: dict[int, set[int]] = {}
    naming: set[int] = set()
    for position, descriptor, way in site.sentence.hits:
        if position in scope and way <= Way.INITIALS:
            named.setdefault(descriptor, set()).add(position)
            naming |= {position} if way == Way.EXACT else set()
    frame = site.reading.frame
    in_headers = {
        descriptor for title in (frame.row, frame.column) for descriptor, weight in title.named.items() if weight == 1
    }
    # "Alder had a busy 2022. Its orders came to 5" leaves the rest to the sentence before.
    carried = {each for each, weight in site.reading.carried[site.number].items() if weight == 1 and naming}
    shortlist, fitting = site.mention.shortlist, []
    for fact in shortlist:
        descriptors = index.descriptors_of(fact)
        unnamed = [index.descriptors[each] for each in descriptors - named.keys() - in_headers - carried]
        explained = set[int]().union(*(named.get(each, ()) for each in descriptors))
        is_complete = all(each.is_optional or is_implied(each) for each in unnamed)
        if is_complete and len(unnamed) < len(descriptors) and naming <= explained and in_headers <= descriptors:
            fitting.append(fact)
    return fitting[0] if len(fitting) == 1 and fitting[0] == shortlist[0] else None


def _scope(site: Site) -> set[int]:
    mention, sentence = site.mention, site.sentence
    if len(sentence.figures) == 1:
        return set(range(len(sentence.tokens))) - set(range(mention.first, mention.end))
    return {*sentence.before(mention, sentence.phrase), *sentence.after(mention, sentence.phrase)}


def is_implied(descriptor: Descriptor) -> bool:
    return all(word.roles & IMPLIED for word in descriptor.words)
