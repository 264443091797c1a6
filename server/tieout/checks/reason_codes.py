"""The reason codes of a decision, checked against the data that gives them and wherever prose quotes them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

from tieout.binding.binder import Binder
from tieout.binding.labels import read_label
from tieout.binding.reading import Reading
from tieout.binding.sentences import Mention, Sentence
from tieout.checks.assertions import Meaning, judge, meaning_of, stance
from tieout.checks.built_in_codes import BUILT_IN, built_in_meaning, choice_is_feasible
from tieout.checks.data_findings import DataFinding, Entry
from tieout.checks.merging import once_per_reading
from tieout.checks.options import Options
from tieout.checks.outcome import Outcome
from tieout.checks.prose import ProseChecker
from tieout.checks.records import key_within
from tieout.claims.expressions import Expression, keys_of, show, with_keys
from tieout.claims.formulas import FormulaError, parse_formula
from tieout.facts import keys
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.facts.vocabulary import role_name
from tieout.language.spans import Span
from tieout.prose.model import OPAQUE, Block

FIELDS = ("reason_codes", "reason_code", "reasoncodes")
NAME_REACH = 1000  # characters before a sentence in which its decision may be named
_CODE = re.compile(r"[^\s,;|]+")
_QUOTABLE = re.compile(rf"{OPAQUE}|\b[^\W_]++(?:_[^\W_]++)+\b|\b[A-Z]{{4,}}\b")
_IN_CODE = re.compile(r"(?:`+|<code>|\\texttt\{|\\verb.)\s?(\w+)\s?(?:`+|</code>|\W)")

Path = tuple[str, ...]  # a file and the parts of a key


@dataclass(eq=False)
class _Decision:
    """The part of the data that one list of codes is about."""

    record: str  # its key; empty for all the data
    name: str
    make_options: Callable[[], Options]
    codes: list[tuple[str, Fact]]

    @cached_property
    def options(self) -> Options:
        return self.make_options()


class ReasonCodes:
    def __init__(self, prose: ProseChecker, formulas: Mapping[str, str]) -> None:
        self.prose, self.facts = prose, prose.facts
        self._defined: dict[str, Expression | str] = {}  # or why it cannot be read
        for code, formula in formulas.items():
            try:
                self._defined[code] = parse_formula(formula, self.facts.keys)
            except FormulaError as error:
                self._defined[code] = str(error)
        self._meaning = lru_cache(maxsize=1 << 12)(self._find_meaning)
        self._quotable = once_per_reading(_quotable)

    @cached_property
    def _decisions(self) -> list[_Decision]:
        listed: dict[Path, list[tuple[str, Fact]]] = defaultdict(list)
        for fact in self.facts.facts:
            if fact.file and not isinstance(fact.value, float) and (owner := _owner(fact)):
                listed[owner] += [(code, fact) for code in _codes(fact)]
        if len(listed) < 2:
            return [_Decision("", "", lambda: self.prose.passages().options, next(iter(listed.values()), []))]
        # `ST010.decision` and `ST011.decision` are about all of ST010 and ST011.
        ends = zip(*(owner[:0:-1] for owner in listed), strict=False)
        shared_end = len(list(takewhile(lambda parts: len(set(parts)) == 1, ends)))
        scopes = {owner[: len(owner) - shared_end]: codes for owner, codes in listed.items()}
        members: dict[Path | None, list[Fact]] = defaultdict(list)
        for fact in self.facts.facts:
            path = _path(fact)
            members[next((path[:end] for end in range(len(path), 0, -1) if path[:end] in scopes), None)].append(fact)
        common = [fact for fact in members[None] if len(fact.labels) <= 2][:100]
        return [self._part(scope, [*members[scope], *common], codes) for scope, codes in scopes.items()]

    def _part(self, scope: Path, facts: Sequence[Fact], codes: list[tuple[str, Fact]]) -> _Decision:
        def options() -> Options:
            name = set(scope) | {label for label in facts[0].labels[:1] if keys.split(facts[0].key)[0]}
            own = [
                fact.renamed(fact.key, tuple(each for each in fact.labels if each not in name), ()) for fact in facts
            ]
            return Options(Binder(FactSet(own), "en", ".", self.prose.terms), self.prose.robust_threshold)

        file, record = keys.split(facts[0].key)[0], keys.join(scope[1:]) if scope[1:] else ""
        name = scope[-1] if scope[1:] else facts[0].labels[0]
        return _Decision(keys.qualify(file, record) if file else record, name, options, codes)

    def _find_meaning(self, code: str, decision: _Decision) -> Meaning:
        defined = self._defined.get(code)
        if isinstance(defined, str):
            return Meaning(None, f"its formula cannot be read: {defined}")
        if defined:
            own = {key: self.facts.get(key_within(decision.record, key)) for key in keys_of(defined)}
            return meaning_of(with_keys(defined, lambda key: fact.key if (fact := own[key]) else key), self.facts)
        known = BUILT_IN.fullmatch(code.upper()) and built_in_meaning(code.upper(), decision.options, self.facts)
        return known or Meaning(None, "it is not built in; give it a meaning under [reason_codes]")

    def findings(self) -> Iterator[DataFinding]:
        for code, defined in self._defined.items():
            if isinstance(defined, str):
                yield DataFinding("bad-formula", "error", Entry("reason_codes", code), f"{code}: {defined}")
        flags = {fact.labels[-1] for fact in self.facts.facts if isinstance(fact.value, bool) and fact.labels}
        has_feasibility = any("feasible" in word.roles for flag in flags for word in read_label(flag, "en").words)
        for decision in self._decisions:
            for code, fact in decision.codes:
                holds, reason, expression, used = self._meaning(code, decision)
                if holds is None:
                    yield DataFinding("unsourced", "info", fact, f"{code} is unverified: {reason}")
                elif not holds and expression:
                    yield DataFinding(
                        "contradiction", "error", fact, f"{code} needs {show(expression)}, but {reason}", used
                    )
            feasible = choice_is_feasible(decision.options, self.facts) if has_feasibility else None
            choice = feasible and decision.options.choice and self.facts.get(decision.options.choice.key)
            if feasible and choice and choice.file and not feasible.holds:
                message = f"{choice.key} is {choice.value}, but {feasible.reason}"
                yield DataFinding("contradiction", "error", choice, message, feasible.facts)

    @cached_property
    def _known(self) -> set[str]:
        return {code for decision in self._decisions for code, _ in decision.codes} | self._defined.keys()

    def may_be_in(self, text: str) -> bool:
        return "_" in text or OPAQUE in text or any(code in text for code in self._one_word_codes)

    @cached_property
    def _one_word_codes(self) -> list[str]:
        return [code for code in self._known if "_" not in code and code.isupper()]

    def check(self, source: str, block: Block, reading: Reading) -> Iterator[Outcome]:
        """Spans are offsets in the source. A code may stand in inline code, which the passage's text leaves out."""
        for written, sentence, words in self._quotable(reading):
            span = block.to_source(words.span)
            if written == OPAQUE and (inner := _IN_CODE.fullmatch(source[slice(*span)].replace("\\_", "_"))):
                written = inner[1]
            if written in self._known or BUILT_IN.fullmatch(written):
                yield judge(span, written, stance(sentence, words), self._meaning_in(reading, sentence, written))

    def _meaning_in(self, reading: Reading, sentence: Sentence, code: str) -> Meaning:
        """Among several decisions, the one that the nearest words name."""
        if len(self._decisions) == 1:
            return self._meaning(code, self._decisions[0])
        passage = reading.passage
        before = passage.text[max(0, sentence.span.start - NAME_REACH) : sentence.span.start]
        rings = (passage.text[slice(*sentence.span)], passage.cell.row_header if passage.cell else "", before)
        for text in (*rings, passage.lead_in, *reversed(passage.headings)):
            named = {
                self._by_name[name.casefold()] for name in self._names.findall(text) if name.casefold() in self._by_name
            }
            if len(named) == 1:
                return self._meaning(code, named.pop())
            if named:
                break
        return Meaning(None, "the data holds several decisions, and the text does not name one")

    @cached_property
    def _by_name(self) -> dict[str, _Decision]:
        return {each.name.casefold(): each for each in self._decisions if not each.name.isdecimal()}

    @cached_property
    def _names(self) -> re.Pattern[str]:
        names = sorted(self._by_name, key=len, reverse=True)
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)


def _path(fact: Fact) -> Path:
    return (fact.file, *keys.split(fact.key)[1])


def _owner(fact: Fact) -> Path | None:
    """The path to the object that lists this code."""
    if not any(role_name(label) in FIELDS for label in fact.labels[-2:]):
        return None
    path = _path(fact)
    return next((path[:end] for end in range(len(path) - 1, 0, -1) if role_name(path[end]) in FIELDS), None)


def _codes(fact: Fact) -> list[str]:
    """From a list, a text with commas, or a map of codes to true."""
    if role_name(fact.labels[-1]) in FIELDS:
        return _CODE.findall(re.sub(r"""[][()'"]""", "", fact.value)) if isinstance(fact.value, str) else []
    return [fact.labels[-1]] if fact.value is True else []


def _quotable(reading: Reading) -> list[tuple[str, Sentence, Mention]]:
    found = []
    for sentence in reading.sentences:
        for match in _QUOTABLE.finditer(reading.passage.text, *sentence.span):
            span = Span(*match.span())
            inside = [at for at, token in enumerate(sentence.tokens.items) if span.start <= token.start < span.end]
            if inside:
                found.append((match[0], sentence, Mention(inside[0], inside[-1] + 1, span)))
    return found
