"""Targets, forecasts, hypotheticals, questions and quotations assert nothing."""

from __future__ import annotations

from tieout.binding.candidate_features import Table

MOODS = {
    "hypothetical": "a hypothetical",
    "forecast": "a forecast",
    "target": "a target",
    "reported": "someone's statement",
    "question": "a question",
    "quotation": "a quotation",
}
PLANS = ("target", "forecast")
NOT_ASSERTED = MOODS.keys() - PLANS
PLANNED = frozenset({*PLANS, "limit", "later", "low", "high"})


def is_asserted(table: Table, row: int) -> bool:
    """A target or a forecast can be wrong only where the data holds that very thing."""
    sentence = table.site.sentence
    mood = sentence.mood(table.site.mention)
    if mood not in MOODS:
        return True
    descriptors = {each for operand in table.operands_of(row) for each in operand.descriptors}
    is_named = any(
        hit.descriptor in descriptors and mood in sentence.tokens.roles(hit.position) for hit in sentence.hits
    )
    return is_named or (mood in PLANS and bool(table.index.roles_of(descriptors) & PLANNED))
