"""Which options are feasible: one, only one, both, neither, or not."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial, reduce
from itertools import takewhile

from tieout.checks.decision_word import DecisionWord
from tieout.checks.options import Option
from tieout.checks.outcome import Outcome
from tieout.claims.expressions import Binary, Call, Expression, Ref


def check_feasibility(word: DecisionWord) -> Outcome | None:
    options, sentence, tokens = word.options.feasibility, word.sentence, word.sentence.tokens
    if not options or word.has("topic", [word.mention.first]) or word.has("hypothetical", range(len(tokens))):
        return None
    clause = sentence.before(word.mention, sentence.clause)
    before = list(takewhile(lambda at: not tokens.roles(at) & {"feasible", "infeasible"}, clause))
    is_none = word.has("none", before)
    is_feasible = not is_none and word.has("feasible", [word.mention.first]) != word.is_negated
    subjects = _subjects(word, before)
    if not subjects:
        return None
    said = dict.fromkeys(subjects, is_feasible)
    if word.has("only", before) and not word.is_negated:
        said = {option: is_feasible == (option in subjects) for option in options}
    parts: list[Expression] = [
        Ref(each.fact.key) if truth else Call("not", (Ref(each.fact.key),)) for each, truth in said.items()
    ]
    return word.outcome(word.span, reduce(partial(Binary, "and"), parts))


def _subjects(word: DecisionWord, before: Sequence[int]) -> list[Option]:
    options, sentence = word.options.feasibility, word.sentence
    places = (sentence.before(word.mention, sentence.phrase), before, sentence.after(word.mention, sentence.phrase))
    is_none = word.has("none", before)
    is_joined = is_none or word.has("both", before)
    named = _listed(word, before) or next(filter(None, (_named(word, each, is_joined) for each in places)), [])
    if not is_joined or len(named) > 1:
        return named
    # "Both" of three options, "not both" and "all the remaining" do not say which.
    is_vague = (len(options) > 2 and not word.has("every", before)) or (word.is_negated and not is_none)
    return [] if is_vague or word.has("remainder", before) else options


def _listed(word: DecisionWord, before: Sequence[int]) -> list[Option]:
    for items in word.sentence.lists:
        listed = [word.options.named(word.options.feasibility, word.hits(item)) for item in items]
        if len(items) > 1 and all(listed) and set(items[0]) <= set(before):
            return [option for option in listed if option]
    return []


def _named(word: DecisionWord, positions: Iterable[int], is_joined: bool) -> list[Option]:
    options, hits = word.options, word.hits(positions)
    if single := options.named(options.feasibility, hits):
        return [single]
    return [option for option in options.feasibility if is_joined and options.named([option], hits)]
