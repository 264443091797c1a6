"""Decision claims: which option is recommended, which are feasible, and whether the decision is robust."""

from __future__ import annotations

from collections.abc import Iterator

from tieout.binding.reading import Reading
from tieout.binding.sentences import Mention, Sentence
from tieout.checks.decision_word import DecisionWord
from tieout.checks.feasibility import check_feasibility
from tieout.checks.moods import NOT_ASSERTED
from tieout.checks.options import Options
from tieout.checks.outcome import Outcome
from tieout.checks.recommendation import check_recommendation
from tieout.checks.robustness import check_robustness
from tieout.facts.factset import FactSet
from tieout.language.lexicon import OTHER
from tieout.language.spans import Span

CHECKS = {
    "recommend": check_recommendation,
    "feasible": check_feasibility,
    "infeasible": check_feasibility,
    "robust": check_robustness,
}


def check_decisions(reading: Reading, sentence: Sentence, options: Options, facts: FactSet) -> Iterator[Outcome]:
    tokens, seen = sentence.tokens, set[Span]()
    if reading.passage.kind == "heading" or tokens.lexicon.code == OTHER:
        return
    for position, token in enumerate(tokens.items):
        # A phrase such as "go with" is taken at its last word.
        for role in token.roles & CHECKS.keys() - tokens.roles(position + 1) if token.roles else ():
            mention = Mention(position, position + 1, tokens.span(position))
            word = DecisionWord(reading, sentence, mention, options, facts)
            outcome = None if sentence.mood(mention) in NOT_ASSERTED else CHECKS[role](word)
            if outcome and outcome.claim.span not in seen:
                seen.add(outcome.claim.span)
                yield outcome
