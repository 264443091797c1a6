"""Prose and data disagree freely about the sign of a cost or a reduction, but not of a result or a change."""

from __future__ import annotations

from collections.abc import Iterable

from tieout.binding.context import Site
from tieout.binding.index import FactIndex
from tieout.language.figures import Figure


def has_own_sign(descriptors: Iterable[int], index: FactIndex) -> bool:
    roles = index.roles_of(descriptors)
    return bool(roles & {"signed", "change"}) and not roles & {"negative", "outlay"}


def sign_slip(site: Site, figure: Figure, fact: int, index: FactIndex) -> str:
    """For a figure with the right digits: a remark if its sign is in doubt, else nothing."""
    if index.values[fact] * figure.value >= 0 or not has_own_sign(index.descriptors_of(fact), index):
        return ""
    if figure.value < 0:
        return "it is not negative"
    tokens, mention = site.sentence.tokens, site.mention
    is_bracketed = "(" in tokens.words[max(mention.first - 1, 0) : mention.end]
    is_worded = any(each.cue for each in site.sentence.mentions) or any(
        "negative" in each.roles for each in tokens.items
    )
    is_titled = any(title.roles & {"negative", "gap"} for title in site.reading.frame)
    return "" if is_bracketed or is_worded or is_titled else "the text does not say that it is negative"
