"""What checking one document gives."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from tieout.checks.checker import Checker
from tieout.claims.results import Code, Finding, Fix, Result, Severity, Status
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact, Place
from tieout.language.spans import Span
from tieout.project.config_file import ConfigFile
from tieout.project.files import Dependencies
from tieout.prose.model import Document

GENERATOR = '<meta name="generator" content="tieout">'  # marks our own pages
NOT_CHECKED_CODES = ("broken-link", "unchecked")
_FIRST_LINE = re.compile(r"\S[^\r\n]{0,79}")


@dataclass(frozen=True, slots=True)
class FileFinding:
    """A finding that belongs to a data or config file. The place's file is an absolute path."""

    code: Code
    severity: Severity
    place: Place
    message: str
    facts: tuple[Fact, ...] = ()  # the evidence


@dataclass(slots=True)
class DocumentReport:
    path: Path | None  # absolute; None for an untitled document
    document: Document = field(default_factory=lambda: Document("", "text", ()))
    result: Result = field(default_factory=Result)
    linked: bool = True  # if not, there are no findings
    checker: Checker | None = None  # None if nothing could be checked
    baselines: tuple[Checker, ...] = ()
    data_files: tuple[Path, ...] = ()  # also those that could not be read
    config_file: ConfigFile | None = None  # only where it applies to this document
    other_findings: tuple[FileFinding, ...] = ()
    dependencies: Dependencies = field(default_factory=Dependencies)

    @property
    def facts(self) -> FactSet | None:
        """Each fact's `file` is an absolute path."""
        return self.checker.facts if self.checker else None

    @property
    def status(self) -> Status:
        """A report is no better than the data under it."""
        severities = {finding.severity for finding in self.other_findings}
        if "error" in severities:
            return "fail"
        return "warning" if "warning" in severities and self.result.status == "pass" else self.result.status

    @property
    def is_complete(self) -> bool:
        codes = {each.code for each in self.result.findings} | {each.code for each in self.other_findings}
        return self.checker is not None and "unchecked" not in codes

    @property
    def safe_fixes(self) -> list[Fix]:
        """What `--fix` and an editor's "update all" apply."""
        if self.document.syntax == "docx":
            return []
        firsts = (next((fix for fix in finding.fixes if fix.safe), None) for finding in self.result.findings)
        return [fix for fix in firsts if fix]

    @property
    def files(self) -> tuple[Path, ...]:
        """The document, its data and its config."""
        return tuple(filter(None, (self.path, *self.data_files, self.config_file.path if self.config_file else None)))

    def refuse(self, code: Code, message: str, span: Span | None = None) -> None:
        """Says why nothing was checked. What has no place of its own is shown on the document's first line."""
        if span is None:
            first = _FIRST_LINE.search(self.document.source)
            span = Span(*first.span()) if first else Span(0, 0)
        self.checker = None
        self.result = Result(findings=(*self.result.findings, Finding(code, "error", span, message)))

    def fail(self, error: Exception) -> None:
        """Names the line of ours that failed, so that the message is enough for a bug report."""
        from traceback import walk_tb

        steps = ((frame.f_globals.get("__name__", ""), line) for frame, line in walk_tb(error.__traceback__))
        ours = [f" in {module}:{line}" for module, line in steps if module.startswith("tieout.")]
        self.refuse(
            "unchecked", f"tieout failed on this document ({type(error).__name__}{''.join(ours[-1:])}: {error})"
        )
