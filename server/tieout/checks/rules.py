"""The config's `[rules]`: a phrase, and what must hold where a sentence asserts it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from tieout.binding.reading import Reading
from tieout.binding.sentences import Mention, Sentence
from tieout.checks.assertions import Meaning, judge, meaning_of, stance
from tieout.checks.data_findings import DataFinding, Entry
from tieout.checks.merging import once_per_reading
from tieout.checks.outcome import Outcome
from tieout.claims.formulas import FormulaError, parse_formula
from tieout.facts.factset import FactSet
from tieout.language.lexicon import lexicon
from tieout.language.phrases import Phrases
from tieout.language.spans import Span
from tieout.language.tokens import Tokens

UNREAD = ("-", ",")  # "on-track" is "on track"


class Rules:
    def __init__(self, facts: FactSet, rules: Mapping[str, str]) -> None:
        self.findings: list[DataFinding] = []
        self._phrases = Phrases[Meaning]()
        for phrase, formula in rules.items():
            entry, words = Entry("rules", phrase), _words(phrase)
            try:
                if not words:
                    raise FormulaError("the phrase has no words")
                meaning = meaning_of(parse_formula(formula, facts.keys), facts)
            except FormulaError as error:
                meaning = Meaning(None, f"its rule cannot be read: {error}")
                self.findings.append(DataFinding("bad-formula", "error", entry, f"“{phrase}”: {error}"))
            else:
                if meaning.holds is None:
                    message = f"“{phrase}” stays unverified: {meaning.reason}"
                    self.findings.append(DataFinding("bad-formula", "info", entry, message))
            self._phrases.add(words, meaning)
        self.check = once_per_reading(self._check)

    def _check(self, reading: Reading) -> list[Outcome]:
        """Spans are offsets in the passage's text."""
        passage = reading.passage
        outcomes = []
        for sentence in reading.sentences:
            is_label = passage.kind == "heading" or (passage.cell is not None and not passage.cell.column)
            for words, meaning, is_denied in self._found_in(sentence):
                if not is_label or any("be" in token.roles for token in sentence.tokens.items):
                    said = stance(sentence, words)
                    said = said if isinstance(said, str) else said != is_denied
                    outcomes.append(
                        judge(_with_negation(sentence, words), passage.text[slice(*words.span)], said, meaning)
                    )
        return outcomes

    def _found_in(self, sentence: Sentence) -> Iterator[tuple[Mention, Meaning, bool]]:
        """Each phrase, and whether a prefix denies it: Czech "nesplňuje", English "non-compliant"."""
        tokens = sentence.tokens
        positions = [position for position, word in enumerate(tokens.words) if word not in UNREAD]
        words = [tokens.words[position] for position in positions]
        prefix, start = tokens.lexicon.table.get("negating_prefix", ""), 0
        while start < len(words):
            found, is_denied = self._phrases.at(words, start), start > 0 and words[start - 1] == "non"
            if not found and prefix and words[start].startswith(prefix):
                words[start] = words[start].removeprefix(prefix)
                found, is_denied = self._phrases.at(words, start), True
            if found:
                first, end = positions[start], positions[found[0] - 1] + 1
                yield (
                    Mention(first, end, Span(tokens.items[first].start, tokens.items[end - 1].end)),
                    found[1],
                    is_denied,
                )
            start = found[0] if found else start + 1


def _with_negation(sentence: Sentence, words: Mention) -> Span:
    first = words.first
    while "negation" in sentence.tokens.roles(first - 1) and not sentence.tokens.touches(first - 1):
        first -= 1
    return Span(sentence.tokens.items[first].start, words.span.end)


def _words(phrase: str) -> str:
    """As `Phrases` takes them, with the star that allows an ending."""
    words = " ".join(word for word in Tokens(phrase, lexicon("en")).words if word not in UNREAD)
    return re.sub(r"(?:^| )\*", "*", words).lstrip("* ").replace(",", "")
