"""The claims of unmarked prose: figures and worded claims, bound to facts by their words."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

import numpy as np

from tieout.binding.binder import Binder
from tieout.binding.context import Site, sites_of
from tieout.binding.reading import Reading
from tieout.binding.sentences import Anchor, Mention, Sentence
from tieout.binding.suggestions import suggest
from tieout.binding.surroundings import Surroundings, surroundings_of
from tieout.checks.decisions import check_decisions
from tieout.checks.figures import check_figure
from tieout.checks.merging import describe_fault, each_alone, unchecked
from tieout.checks.options import Options
from tieout.checks.outcome import Outcome
from tieout.checks.placing import Decided
from tieout.checks.worded import check_words
from tieout.checks.wrong_names import with_names_blamed
from tieout.claims.results import Claim, Finding, Result
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.lexicon import SAMPLE, detect_language, lexicon
from tieout.language.numerals import decimal_mark_of
from tieout.language.spans import Span
from tieout.prose.model import Block, Document, Passage


def locale_of(document: Document) -> tuple[str, str]:
    """The language and decimal mark that a document is written in."""
    texts, size = [], 0
    for block in document.blocks:
        texts.append(block.passage.text[:SAMPLE])
        if (size := size + len(texts[-1])) > SAMPLE:
            break
    return _locale(" ".join(texts), document.language)


@lru_cache(maxsize=8)
def _locale(sample: str, declared: str) -> tuple[str, str]:
    words = lexicon(declared[:2].lower() or detect_language(sample))
    return words.code, decimal_mark_of(sample, words.decimal_mark)


class ProseChecker:
    """Holds the index of one FactSet, and the results of the passages it has seen."""

    def __init__(self, facts: FactSet, terms: Mapping[str, Sequence[str]], robust_threshold: float | None) -> None:
        self.facts = facts
        self.terms = terms
        self.robust_threshold = robust_threshold
        self._by_locale: dict[tuple[str, str], PassageChecker] = {}

    def passages(self, locale: tuple[str, str] = ("en", ".")) -> PassageChecker:
        if locale not in self._by_locale:
            self._by_locale[locale] = PassageChecker(
                self.facts, Binder(self.facts, *locale, self.terms), self.robust_threshold
            )
        return self._by_locale[locale]

    def check(self, document: Document, only: Callable[[Block, Reading], bool] | None = None) -> Result:
        """Each finding has the span of its claim, or one that overlaps it. Fixes add no markup."""
        locale = locale_of(document)
        checker = self.passages(locale)
        readings = [checker.read(block.passage) for block in document.blocks]
        claims, findings, sentences = list[Claim](), list[Finding](), list[Span]()
        for block, reading, around in zip(document.blocks, readings, surroundings_of(readings), strict=True):
            if only and not only(block, reading):
                continue
            placed = checker.check(reading, around).at(block)
            claims += placed.claims
            findings += placed.findings
            sentences += placed.sentences
        checker.forget_all_but(len(readings))
        return Result(tuple(claims), tuple(findings), tuple(sentences), locale[0])

    def suggest(self, document: Document, offset: int, limit: int = 50) -> list[Fact]:
        """The facts that a figure typed at this source offset would most likely mean, best first."""
        return suggest(self.passages(locale_of(document)).binder, document, offset, limit)


def _keep_latest(cache: dict[Any, Any], count: int) -> None:
    """The cache is in order of last use."""
    for key in list(islice(cache, max(0, len(cache) - count))):
        del cache[key]


class PassageChecker:
    """Checks passages in one language. An edit costs only the passages whose text or surroundings it changed."""

    SPARE = 500  # cached passages beyond those of the document in hand

    def __init__(self, facts: FactSet, binder: Binder, robust_threshold: float | None) -> None:
        self.facts, self.binder, self.robust_threshold = facts, binder, robust_threshold
        self._readings: dict[Passage, Reading] = {}
        self._outcomes: dict[tuple[Reading, Surroundings], Decided] = {}

    @cached_property
    def options(self) -> Options:
        return Options(self.binder, self.robust_threshold)

    def read(self, passage: Passage) -> Reading:
        reading = self._readings.pop(passage, None) or self._read(passage)
        self._readings[passage] = reading
        return reading

    def _read(self, passage: Passage) -> Reading:
        try:
            return self.binder.reader.read(passage)
        except Exception as error:  # a fault of ours in one passage must not cost the others
            blank = self.binder.reader.read(Passage(passage.kind, ""))
            return replace(blank, passage=passage, fault=describe_fault(error))

    def check(self, reading: Reading, around: Surroundings) -> Decided:
        decided = self._outcomes.pop((reading, around), None)
        if decided is None:
            outcomes = sorted(self._check(reading, around), key=lambda outcome: outcome.claim.span)
            decided = Decided(outcomes, [sentence.span for sentence in reading.sentences])
        self._outcomes[reading, around] = decided
        return decided

    def forget_all_but(self, count: int) -> None:
        _keep_latest(self._readings, count + self.SPARE)
        _keep_latest(self._outcomes, count + self.SPARE)

    def _check(self, reading: Reading, around: Surroundings) -> Iterator[Outcome]:
        settled: dict[Mention, Anchor] = {}

        def decisions(sentence: Sentence) -> Iterator[Outcome]:
            return check_decisions(reading, sentence, self.options, self.facts)

        def mention(site: Site) -> list[Outcome]:
            if figure := site.mention.figure:
                outcome, settled[site.mention] = check_figure(site, figure, self.binder, self.facts)
            else:
                outcome = check_words(site, self.binder, self.facts)
            return [outcome] if outcome else []

        if reading.fault:
            yield unchecked(Span(0, min(len(reading.passage.text), 80)), reading.fault)
        yield from each_alone(reading.sentences, decisions, lambda sentence: sentence.span)
        for number in range(len(reading.sentences)):
            with np.errstate(all="ignore"):  # data may hold numbers whose products overflow; those match nothing
                outcomes = each_alone(
                    sites_of(reading, number, around, settled), mention, lambda site: site.mention.span
                )
            yield from with_names_blamed(outcomes)
