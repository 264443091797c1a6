"""Decision claims: which option is recommended, which are feasible, and whether the decision is robust."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import takewhile

from tieout.binding.names import Hit, Way
from tieout.binding.reading import Reading
from tieout.binding.sentences import Mention, Sentence
from tieout.checks.moods import NOT_ASSERTED
from tieout.checks.options import Option, Options
from tieout.checks.outcome import Outcome, facts_of, in_case_of, values_of
from tieout.checks.slips import replacement
from tieout.claims.evaluator import evaluate
from tieout.claims.expressions import Binary, Call, Constant, Expression, Ref, show
from tieout.claims.results import Claim, Finding, Fix
from tieout.facts.factset import FactSet
from tieout.language.spans import Span

CONFIDENCE = 0.97
DECISION_ROLES = frozenset({"recommend", "feasible", "infeasible", "robust"})
SUBJECT_REACH = 3  # words between "recommend" and the option


def check_decisions(reading: Reading, sentence: Sentence, options: Options, facts: FactSet) -> Iterator[Outcome]:
    seen: set[Span] = set()
    for position, token in enumerate(sentence.tokens.items):
        roles = token.roles & DECISION_ROLES
        if not roles or roles & sentence.tokens.roles(position + 1):
            continue
        word = Mention(position, position + 1, Span(token.start, token.end))
        if sentence.mood(word) not in NOT_ASSERTED and reading.passage.kind != "heading":
            decision = _Decision(reading, sentence, word, options, facts)
            check = (
                decision.recommendation
                if "recommend" in roles
                else decision.robustness
                if "robust" in roles
                else decision.feasibility
            )
            if (outcome := check()) and outcome.claim.span not in seen:
                seen.add(outcome.claim.span)
                yield outcome


def _negation(expression: Expression) -> Expression:
    return Call("not", (expression,))


class _Decision:
    def __init__(self, reading: Reading, sentence: Sentence, word: Mention, options: Options, facts: FactSet) -> None:
        self.reading, self.sentence, self.word, self.options, self.facts = reading, sentence, word, options, facts
        self.tokens = sentence.tokens
        self.is_negated = sentence.is_negated(word)

    def _hits(self, positions: Iterable[int]) -> list[Hit]:
        inside = set(positions)
        return [hit for hit in self.sentence.hits if hit.position in inside]

    def _has(self, role: str, positions: Iterable[int]) -> bool:
        return any(role in self.tokens.roles(position) for position in positions)

    def _outcome(self, span: Span, expression: Expression, fixes: tuple[Fix, ...] = ()) -> Outcome:
        used = facts_of(expression, self.facts)
        reason = f"{show(expression)}: {values_of(used)}"
        if evaluate(expression, self.facts.get).value:
            return Outcome(Claim(span, "supported", CONFIDENCE, reason, used, expression))
        message = f"This needs {show(expression)}, but {values_of(used)}"
        return Outcome(
            Claim(span, "contradicted", CONFIDENCE, reason, used, expression),
            Finding("contradiction", "error", span, message, fixes, used),
        )

    def recommendation(self) -> Outcome | None:
        options, sentence, tokens = self.options, self.sentence, self.tokens
        if not options.choice or not options.chosen:
            return None
        after = list(
            takewhile(
                lambda at: not tokens.roles(at) & {"instead", "contrast"} and tokens.word(at) not in ",;.",
                range(self.word.end, len(tokens)),
            )
        )
        before = list(sentence.before(self.word, sentence.phrase))
        is_passive = self._has("be", before[:4]) or tokens.lexicon.code != "en"
        for positions in (before, after) if is_passive else (after,):
            hits = self._hits(positions)
            option = options.named(options.all, hits)
            places = [
                hit.position
                for hit in hits
                if option and hit.descriptor in option.descriptors and hit.way <= Way.COMPOUND
            ]
            if option and places:
                return self._choice(option, places, positions)
        return None

    def _choice(self, option: Option, places: list[int], positions: list[int]) -> Outcome | None:
        options, tokens = self.options, self.tokens
        assert options.choice and options.chosen
        first = last = places[0]
        while (
            last + 1 in places
            or tokens.word(last + 1) == "-"
            and last + 2 in places
            or self._is_part_of_name(last + 1, option)
        ):
            last += 1
        while self._is_part_of_name(first - 1, option):
            first -= 1
        span = Span(tokens.items[first].start, tokens.items[last].end)
        is_chosen = option is options.chosen
        # "We recommend keeping the boiler as a backup" does not choose the boiler.
        between = (
            range(self.word.end, first)
            if first > self.word.first
            else (at for at in positions if at < first or at > last)
        )
        is_direct = not any(at in self.sentence.unknown and not tokens.roles(at) for at in between) and not self._has(
            "negation", range(self.word.end, len(tokens))
        )
        if is_chosen == self.is_negated and not is_direct:
            return None
        written = self.reading.passage.text[slice(*span)]
        value = str(options.choice.value) if is_chosen else written
        claim = Binary("!=" if self.is_negated else "==", Ref(options.choice.key), Constant(value))
        right = in_case_of(written, str(options.choice.value).replace("_", " "))
        return self._outcome(span, claim, () if self.is_negated else replacement(span, right))

    def _is_part_of_name(self, position: int, option: Option) -> bool:
        own = self.options.index.descriptors_of(self.options.index.facts.index(option.fact))
        return not self.tokens.roles(position) & DECISION_ROLES and any(
            hit.way == Way.EXACT and hit.descriptor in own and not self.options.index.descriptors[hit.descriptor].roles
            for hit in self._hits([position])
        )

    def feasibility(self) -> Outcome | None:
        options, sentence, tokens = self.options.feasibility, self.sentence, self.tokens
        before = list(sentence.before(self.word, sentence.clause))
        before = list(takewhile(lambda at: not tokens.roles(at) & {"feasible", "infeasible"}, before))
        if (
            not options
            or tokens.word(self.word.first).endswith("ity")
            or self._has("modal", before[:3])
            and self._has("hypothetical", range(len(tokens)))
        ):
            return None
        phrase = list(sentence.before(self.word, sentence.phrase))
        named = (
            self._subjects(phrase, before)
            or self._subjects(before, before)
            or self._subjects(sentence.after(self.word, sentence.phrase), ())
        )
        is_none = self._has("none", before)
        is_feasible = not is_none and ("feasible" in tokens.roles(self.word.first)) != self.is_negated
        is_everyone = is_none or self._has("both", before)
        if is_everyone and len(named) < 2:
            is_pair_of_many = len(options) > 2 and not any(tokens.word(at) in ("all", "none", "alle") for at in before)
            named = (
                [] if is_pair_of_many or self.is_negated and not is_none or self._has("remainder", before) else options
            )
        if not named:
            return None
        said = dict.fromkeys(named, is_feasible)
        if self._has("only", before) and not self.is_negated:
            said = {option: is_feasible == (option in named) for option in options}
        parts = [Ref(option.fact.key) if truth else _negation(Ref(option.fact.key)) for option, truth in said.items()]
        return self._outcome(self._span_with_negation(), reduce(lambda left, right: Binary("and", left, right), parts))

    def _subjects(self, positions: Iterable[int], clause: Iterable[int]) -> list[Option]:
        """The option that the words name, or each of a list of them."""
        options = self.options
        inside = set(clause)
        for items in self.sentence.lists:
            listed = [options.named(options.feasibility, self._hits(item)) for item in items]
            if len(items) > 1 and all(listed) and inside.issuperset(items[0]):
                return [option for option in listed if option]
        hits = self._hits(positions)
        if single := options.named(options.feasibility, hits):
            return [single]
        is_joined = self._has("none", inside) or self._has("both", inside)
        return [option for option in options.feasibility if options.named([option], hits)] if is_joined else []

    def _span_with_negation(self) -> Span:
        first = self.word.first
        is_adjacent = self.is_negated and "negation" in self.tokens.roles(first - 1)
        return Span(self.tokens.items[first - is_adjacent].start, self.word.span.end)

    def robustness(self) -> Outcome | None:
        sentence, tokens, claim = self.sentence, self.tokens, self.options.robustness()
        if not claim or tokens.word(self.word.first).endswith(("ness", "heit", "nost", "nosti")):
            return None
        near = [*sentence.before(self.word, sentence.phrase), *list(sentence.after(self.word, sentence.phrase))[:2]]
        other_subject = any(sentence.is_content[at] and at < self.word.first for at in near)
        is_chosen = (
            self.options.chosen and self.options.named(self.options.all, self._hits(near)) is self.options.chosen
        )
        if (
            self._has("limit", near)
            and not self._has("be", near)
            or not (self._has("decision", near) or is_chosen or not other_subject and self._has("be", near))
        ):
            return None
        span = self._span_with_negation()
        written = self.reading.passage.text[slice(*self.word.span)]
        if self.is_negated:
            return self._outcome(span, _negation(claim), replacement(span, written) if span != self.word.span else ())
        is_predicate = tokens.lexicon.code == "en" and "be" in tokens.roles(self.word.first - 1)
        return self._outcome(span, claim, replacement(span, f"not {written}") if is_predicate else ())
