"""Words that have been given a meaning, as rules and reason codes are: does the sentence assert them, and truly?"""

from __future__ import annotations

from typing import NamedTuple

from tieout.binding.sentences import NEGATION_REACH, Mention, Sentence
from tieout.checks.calculations import missing_key
from tieout.checks.moods import MOODS
from tieout.checks.outcome import Outcome, facts_of, values_of
from tieout.claims.evaluator import EvaluationError, evaluate
from tieout.claims.expressions import Call, Expression, keys_of, show
from tieout.claims.results import Claim, Finding
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.spans import Span

UNCLEAR = "it is not clear whether the sentence asserts or denies this"


class Meaning(NamedTuple):
    """What must hold, and whether it does. `holds` is None where the data cannot tell, and `reason` says why."""

    holds: bool | None
    reason: str
    expression: Expression | None = None
    facts: tuple[Fact, ...] = ()


def meaning_of(expression: Expression, facts: FactSet) -> Meaning:
    if missing := next((key for key in keys_of(expression) if not facts.get(key)), None):
        return Meaning(None, missing_key(missing, facts))
    try:
        value = evaluate(expression, facts.get).value
    except EvaluationError as error:
        return Meaning(None, str(error))
    if not isinstance(value, bool):
        return Meaning(None, f"{show(expression)} is neither true nor false")
    used = facts_of(expression, facts)
    return Meaning(value, values_of(used), expression, used)


def stance(sentence: Sentence, words: Mention) -> bool | str:
    """True where the sentence asserts the words and False where it denies them; otherwise, why it does neither."""
    tokens, mood = sentence.tokens, sentence.mood(words)
    before = list(sentence.before(words, sentence.phrase))
    is_english = tokens.lexicon.code == "en"
    is_aim = not is_english or any("to" in tokens.roles(at) for at in before)  # unlike "the planned works are…"
    is_quoted_alone = tokens.kind(words.first - 1) == "mark" and tokens.kind(words.end) == "mark"
    if mood and not (mood == "target" and not is_aim) and not (mood == "quotation" and is_quoted_alone):
        return f"it reads as {MOODS.get(mood, 'a possibility')}"
    denials = [at for at in before if _denies(sentence, at)]
    after = [] if is_english else list(sentence.after(words, sentence.phrase))
    after += [words.end + 1] if tokens.word(words.end) == ":" else []  # "Within budget: no"
    if any(_denies(sentence, at) for at in after) or any(_may_deny(sentence, at) for at in (*before, *after)):
        return UNCLEAR
    if not denials:
        return UNCLEAR if _denies_the_list(sentence, words) else True
    is_pair = len(denials) == 2 and "none" in tokens.roles(denials[1])  # neither, nor
    between = sum(sentence.is_content[at] for at in range(denials[0] + 1, words.first))
    is_direct = words.first - denials[0] <= NEGATION_REACH and between <= 1 and (len(denials) == 1 or is_pair)
    is_of_a_noun = (
        between and not tokens.roles(denials[0] + 1) & {"negation"} and tokens.word(denials[0]) in ("no", "without")
    )
    return False if is_direct and not is_of_a_noun else UNCLEAR


def _denies(sentence: Sentence, position: int) -> bool:
    """Only the last word of "no longer" counts, and "not only" does not."""
    here, following = sentence.tokens.roles(position), sentence.tokens.roles(position + 1)
    return "negation" in here and not following & {"negation", "only"}


def _may_deny(sentence: Sentence, position: int) -> bool:
    """Some languages deny with a prefix on any verb."""
    tokens = sentence.tokens
    prefix, word = tokens.lexicon.table.get("negating_prefix", ""), tokens.word(position)
    return bool(prefix) and word.startswith(prefix) and not tokens.roles(position) and word not in tokens.lexicon.stop


def _denies_the_list(sentence: Sentence, words: Mention) -> bool:
    """ "Not on time or within budget" denies both, and "not late and within budget" only one."""
    joins = "and" in sentence.tokens.roles(words.first - 1)
    return joins and any(_denies(sentence, at) for at in sentence.before(words, sentence.clause))


def judge(span: Span, written: str, said: bool | str, meaning: Meaning) -> Outcome:
    """`said` is the sentence's stance."""
    if isinstance(said, str) or meaning.holds is None or meaning.expression is None:
        return Outcome(Claim(span, "unverified", 1.0, meaning.reason if meaning.holds is None else str(said)))
    expression = meaning.expression if said else Call("not", (meaning.expression,))
    reason = f"{show(expression)}: {meaning.reason}"
    if said == meaning.holds:
        return Outcome(Claim(span, "supported", 1.0, reason, meaning.facts, expression))
    message = f"“{written}” needs {show(meaning.expression)}, but {meaning.reason}"
    if not said:
        message = f"This denies “{written}”, but {show(meaning.expression)} holds: {meaning.reason}"
    claim = Claim(span, "contradicted", 1.0, reason, meaning.facts, expression)
    return Outcome(claim, Finding("contradiction", "error", span, message, (), meaning.facts))


def placed(outcome: Outcome, span: Span) -> Outcome:
    """An outcome that was judged in a passage's text, at its place in the source."""
    claim, finding = outcome
    return Outcome(
        Claim(span, claim.verdict, claim.confidence, claim.reason, claim.facts, claim.expression),
        finding and Finding(finding.code, finding.severity, span, finding.message, (), finding.facts),
    )
