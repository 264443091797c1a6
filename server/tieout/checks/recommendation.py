"""Which option is recommended."""

from __future__ import annotations

from itertools import takewhile

from tieout.binding.names import Way
from tieout.checks.decision_word import DecisionWord
from tieout.checks.options import Option
from tieout.checks.outcome import Outcome, in_case_of
from tieout.checks.slips import replacement
from tieout.claims.expressions import Binary, Constant, Ref

PASSIVE_REACH = 4  # words from the "is" of "is the recommended option"


def check_recommendation(word: DecisionWord) -> Outcome | None:
    options, sentence, tokens = word.options, word.sentence, word.sentence.tokens
    if not options.chosen:
        return None

    def goes_on(position: int) -> bool:
        return not tokens.roles(position) & {"instead", "contrast"} and tokens.word(position) not in (",", ";", ".")

    after = list(takewhile(goes_on, range(word.mention.end, len(tokens))))
    before = list(sentence.before(word.mention, sentence.phrase))
    is_passive = word.has("be", before[:PASSIVE_REACH]) or tokens.lexicon.code != "en"
    for positions in (before, after) if is_passive else (after,):
        if option := options.named(options.all, word.hits(positions)):
            return _judge(word, option, positions)
    return None


def _name_of(word: DecisionWord, option: Option, positions: list[int]) -> range:
    """The tokens of the option's first mention, with the words that its name shares with other options."""
    index, tokens = word.options.index, word.sentence.tokens
    own = [each for each in index.descriptors_of(index.number_of[option.fact]) if not index.descriptors[each].roles]
    hits = [hit for hit in word.hits(positions) if hit.way <= Way.COMPOUND]
    telling = {hit.position for hit in hits if hit.descriptor in option.descriptors}
    parts = telling | {hit.position for hit in hits if hit.descriptor in own and hit.way == Way.EXACT}
    parts |= {at for at in positions if tokens.word(at) == "-" and {at - 1, at + 1} <= parts}
    first = last = min(telling)
    while first - 1 in parts:
        first -= 1
    while last + 1 in parts:
        last += 1
    return range(first, last + 1)


def _judge(word: DecisionWord, option: Option, positions: list[int]) -> Outcome | None:
    choice, sentence, tokens = word.options.choice, word.sentence, word.sentence.tokens
    assert choice
    name, is_chosen = _name_of(word, option, positions), option is word.options.chosen
    # "We recommend keeping the boiler" and "we recommend the boiler as a backup" do not choose it.
    is_qualified = word.has("as", [name.stop]) or any(at in sentence.unknown for at in positions if at < name.start)
    is_denied_later = word.has("negation", range(word.mention.end, name.stop + 3))
    if is_chosen == word.is_negated and (is_qualified or is_denied_later):
        return None
    span = tokens.span(name.start, name.stop)
    value = str(choice.value) if is_chosen else word.text(span)
    claim = Binary("!=" if word.is_negated else "==", Ref(choice.key), Constant(value))
    right = in_case_of(word.text(span), str(choice.value).replace("_", " "))
    return word.outcome(span, claim, () if word.is_negated else replacement(span, right))
