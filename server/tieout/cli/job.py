"""All that `tieout check` does with one document. It may run in a worker process, so it prints nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tieout.claims.results import Status, Verdict
from tieout.edits.replacing import apply_fixes
from tieout.facts.readers import SUFFIXES
from tieout.project.baselines import Since
from tieout.project.documents import byte_order_mark, rewrite
from tieout.project.files import FileError
from tieout.project.report import DocumentReport
from tieout.project.workspace import Workspace
from tieout.reports.notices import Locator, Notice


class Target(NamedTuple):
    path: str  # as it was given
    is_named: bool  # not merely found in a folder


class Options(NamedTuple):
    kpis: list[str]
    since: list[str]
    format: str
    fix: bool
    diff: bool
    assist: bool


@dataclass(slots=True)
class Outcome:
    path: str
    status: Status = "fail"
    complete: bool = False  # everything could be checked and, if asked, written
    notices: list[Notice] = field(default_factory=list)
    claims: Counter[Verdict] = field(default_factory=Counter)
    inputs: tuple[Path, ...] = ()
    has_baseline: bool = False
    fixed: int = 0
    fixable: int = 0
    diff: str = ""
    trouble: str = ""
    rendered: str = ""  # this document's part of the JSON or HTML


class Job:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.workspace = Workspace(options.kpis, Since(options.since) if options.since else None)
        self.review: Callable[[DocumentReport], None] | None = None

    def __call__(self, target: Target) -> Outcome | None:
        """None for a document that was only found and has no link."""
        try:
            return self._run(target)
        except Exception as error:  # a fault of ours in one document must not cost the others
            report = DocumentReport(None)
            report.fail(error)
            return self._describe(report, Outcome(target.path))

    def _run(self, target: Target) -> Outcome | None:
        path, outcome = Path(target.path), Outcome(target.path)
        if path.suffix.lower() in SUFFIXES:
            return self._describe(self.workspace.check_data([path]), outcome)
        report = self.workspace.check(path, insist=target.is_named)
        if not report.linked:
            return None
        fixes, source = report.safe_fixes, report.document.source
        if fixes and self.options.diff:
            from tieout.cli.diff import unified_diff

            outcome.diff = unified_diff(target.path, source, fixes, byte_order_mark(path))
        elif fixes and self.options.fix:
            try:
                rewrite(path, source, apply_fixes(source, fixes))
                outcome.fixed = len(fixes)
                report = self.workspace.check(path, insist=True)
            except FileError as error:
                outcome.trouble = f"{target.path} was not fixed: {error}"
        if self.review:
            self.review(report)
        return self._describe(report, outcome)

    def _describe(self, report: DocumentReport, outcome: Outcome) -> Outcome:
        locator = Locator(report, outcome.path)
        outcome.status = report.status
        outcome.complete = report.is_complete and not outcome.trouble
        outcome.notices = locator.notices()
        outcome.claims = Counter(claim.verdict for claim in report.result.claims)
        outcome.inputs = report.files
        outcome.has_baseline = bool(report.baselines)
        outcome.fixable = len(report.safe_fixes)
        if self.options.format == "json":
            from tieout.reports.json_report import json_entry

            extra = {"diff": outcome.diff} if self.options.diff else {"fixed": outcome.fixed}
            outcome.rendered = json_entry(locator, outcome.notices, extra)
        elif self.options.format == "html":
            from tieout.reports.html import html_article

            outcome.rendered = html_article(report, outcome.path)
        return outcome
