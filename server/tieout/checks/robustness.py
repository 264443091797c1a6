"""Whether the decision is robust: the chosen option wins often enough."""

from __future__ import annotations

from itertools import islice

from tieout.checks.decision_word import DecisionWord
from tieout.checks.outcome import Outcome
from tieout.checks.slips import replacement
from tieout.claims.expressions import Call


def check_robustness(word: DecisionWord) -> Outcome | None:
    claim = word.options.robustness()
    if not claim or word.has("topic", [word.mention.first]) or not _is_about_the_decision(word):
        return None
    written, span = word.text(word.mention.span), word.span
    if word.is_negated:
        return word.outcome(
            span, Call("not", (claim,)), replacement(span, written) if span != word.mention.span else ()
        )
    is_predicate = word.sentence.tokens.lexicon.code == "en" and word.has("be", [word.mention.first - 1])
    return word.outcome(span, claim, replacement(span, f"not {written}") if is_predicate else ())


def _is_about_the_decision(word: DecisionWord) -> bool:
    """Unlike "revenue growth was robust" and "the robust threshold"."""
    sentence, options = word.sentence, word.options
    before = list(sentence.before(word.mention, sentence.phrase))
    near = [*before, *islice(sentence.after(word.mention, sentence.phrase), 2)]
    if word.has("limit", near) and not word.has("be", near):
        return False
    is_of_chosen = options.chosen is not None and options.named(options.all, word.hits(near)) is options.chosen
    is_of_it = word.has("be", near) and not any(sentence.is_content[position] for position in before)
    return word.has("decision", near) or is_of_chosen or is_of_it
