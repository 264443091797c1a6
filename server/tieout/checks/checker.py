"""The whole offline check of a document against its facts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import PurePath
from typing import TypeVar
from weakref import WeakKeyDictionary

from tieout.binding.reading import Reading
from tieout.checks.assertions import placed
from tieout.checks.calculations import calculate
from tieout.checks.changes import Changes
from tieout.checks.citations import Citations
from tieout.checks.data_findings import DataFinding
from tieout.checks.ignores import Ignores, bad_comments
from tieout.checks.merging import LaterFixes, Stretches, describe_fault, each_alone, paired, superseded
from tieout.checks.offers import Offers
from tieout.checks.outcome import Outcome
from tieout.checks.prose import PassageChecker, ProseChecker, locale_of
from tieout.checks.reason_codes import ReasonCodes
from tieout.checks.records import check_record, describe_working
from tieout.checks.refresh import Baseline, BlockFilter, refresh
from tieout.checks.rules import Rules
from tieout.checks.settings import Settings
from tieout.claims.evaluator import quantity_of
from tieout.claims.results import Finding, Result
from tieout.edits.figures import write_exact
from tieout.edits.markup import is_inside
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.prose.model import Block, Document

AnyFinding = TypeVar("AnyFinding", Finding, DataFinding)


class Checker:
    """Built once per version of the data and config, then reused for every document and edit."""

    def __init__(self, facts: FactSet, settings: Settings) -> None:
        self.settings = settings
        self.facts, self._bad_calculations = calculate(facts, settings.calculations, settings.units)
        self.prose = ProseChecker(self.facts, settings.terms, settings.robust_threshold)
        self.citations = Citations(self.facts)
        self.offers = Offers(self.facts, settings.citation_style)
        self._rules = Rules(self.facts, settings.rules)
        self._reason_codes = ReasonCodes(self.prose, settings.reason_codes)
        self._changes: WeakKeyDictionary[Checker, Changes] = WeakKeyDictionary()
        self._working = lru_cache(maxsize=1 << 12)(partial(describe_working, facts=self.facts))

    def check(self, document: Document, baselines: Sequence[Checker] = ()) -> Result:
        """`baselines` hold earlier versions of the data, the latest first."""
        locale = locale_of(document)
        result = self.prose.check(document)
        outcomes, findings = self._amended(document, locale, result)
        if baselines:
            outcomes = refresh(document, outcomes, [self._baseline(each, document, locale) for each in baselines])
        if document.ignores:
            ignores = Ignores(document.ignores)
            outcomes = list(filter(None, map(ignores.apply, outcomes)))
            findings = [finding for finding in findings if not ignores.covers(finding)]
        findings += [self._finished(document, outcome) for outcome in outcomes if outcome.finding]
        findings += bad_comments(document)
        findings.sort(key=lambda finding: finding.span)
        claims = tuple(outcome.claim for outcome in outcomes)
        return replace(result, claims=claims, findings=tuple(self.at_configured_severity(findings)))

    @cached_property
    def data_findings(self) -> Sequence[DataFinding]:
        """What is wrong with the data or the config, whatever a document says."""
        findings = [*self._bad_calculations, *self._rules.findings]
        for fact in self.facts.facts:
            if fact.working and fact.working.formula and fact.file:
                findings += _alone(partial(check_record, fact, self.facts), fact)
        findings += [DataFinding("bad-formula", "warning", *gap) for gap in self.facts.gaps()]
        if first := next((fact for fact in self.facts.facts if fact.file), None):
            findings += [*_alone(self._reason_codes.findings, first), *_alone(self._disagreements, first)]
        return tuple(self.at_configured_severity(findings))

    def _amended(
        self, document: Document, locale: tuple[str, str], result: Result
    ) -> tuple[list[Outcome], list[Finding]]:
        """Each claim with its plain finding, and the findings that have no claim."""
        outcomes, findings = paired(result)
        outcomes = [each for each in outcomes if not _is_mere_code(document, each)]
        passages = self.prose.passages(locale)
        outcomes, bad_citations = self.citations.check(document, passages, outcomes)
        defined = partial(self._defined_words, document, passages)
        outcomes = superseded(outcomes, each_alone(document.blocks, defined, lambda block: block.span))
        return outcomes, findings + bad_citations

    def _defined_words(self, document: Document, passages: PassageChecker, block: Block) -> list[Outcome]:
        may_quote = self._reason_codes.may_be_in(block.passage.text)
        if not may_quote and not self.settings.rules:
            return []
        reading = passages.read(block.passage)
        codes = list(self._reason_codes.check(document.source, block, reading)) if may_quote else []
        rules = self._rules.check(reading) if self.settings.rules else ()
        return superseded([placed(each, block.to_source(each.claim.span)) for each in rules], codes)

    def _baseline(self, earlier: Checker, document: Document, locale: tuple[str, str]) -> Baseline:
        if earlier not in self._changes:
            self._changes[earlier] = Changes(earlier.facts, self.facts)
        return Baseline(
            earlier.prose.passages(locale), self._changes[earlier], partial(earlier._read, document, locale)
        )

    def _read(self, document: Document, locale: tuple[str, str], is_wanted: BlockFilter) -> list[Outcome]:
        """The outcomes of some blocks, each still read among all the others."""
        blocks: list[Block] = []

        def note(block: Block, reading: Reading) -> bool:
            blocks.extend([block] if (wanted := is_wanted(block, reading)) else ())
            return wanted

        result = self.prose.check(document, note)
        kept = Stretches(block.span for block in blocks if document.citations)
        citations = tuple(each for each in document.citations if kept.overlaps(each.content))
        return self._amended(replace(document, blocks=tuple(blocks), citations=citations), locale, result)[0]

    def _finished(self, document: Document, outcome: Outcome) -> Finding:
        claim, finding = outcome
        assert finding
        is_about_one = len(claim.facts) == 1 and claim.facts[0].working
        message = f"{finding.message}. {self._working(claim.facts[0])}" if is_about_one else finding.message
        fixes = LaterFixes(partial(self.offers.for_finding, document, claim, finding))
        return Finding(finding.code, finding.severity, finding.span, message.removesuffix(". "), fixes, finding.facts)

    def at_configured_severity(self, findings: Iterable[AnyFinding]) -> Iterator[AnyFinding]:
        for finding in findings:
            severity = self.settings.severity.get(finding.code, finding.severity)
            if severity == finding.severity or (finding.severity == "info" and severity != "off"):
                yield finding
            elif severity != "off":
                yield replace(finding, severity=severity)

    def _disagreements(self) -> Iterator[DataFinding]:
        for first, second in self.facts.disagreements():
            here, there = (write_exact(quantity_of(fact)) for fact in (second, first))
            message = f"{second.key.rpartition('#')[2]} is {here} here, but {there} in {PurePath(first.file).name}"
            yield DataFinding("contradiction", "error", second, message, (first,))


def _is_mere_code(document: Document, outcome: Outcome) -> bool:
    """A number in code font is as often a port or a setting as a result, so it counts only where it meets a fact."""
    claim, finding = outcome
    is_undecided = claim.verdict == "unverified" and (not finding or finding.code == "unsourced")
    return is_undecided and is_inside(document, claim.span, "code")


def _alone(find: Callable[[], Iterable[DataFinding]], fact: Fact) -> Iterator[DataFinding]:
    """A fault of ours is reported on the fact, and costs the other checks nothing."""
    try:
        yield from find()
    except Exception as error:
        yield DataFinding("unchecked", "error", fact, describe_fault(error))
