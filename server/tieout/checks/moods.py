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


def states_a_yardstick(table: Table) -> bool:
    """Whether the figure is called a target or a limit ("the required 63"), and is the value of one."""
    sentence, mention = table.site.sentence, table.site.mention
    near = (mention.first - 1, mention.first - 2, mention.end, mention.end + 1)
    if not any(sentence.tokens.roles(position) & {"target", "limit"} for position in near):
        return False
    facts = (fact for row in table.holds.nonzero()[0].tolist() if (fact := table.fact_of(row)) is not None)
    return any(table.index.roles_of(table.index.descriptors_of(fact)) & PLANNED for fact in facts)
