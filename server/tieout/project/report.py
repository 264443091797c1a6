"""What checking one document gives."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from tieout.checks.checker import Checker
from tieout.claims.results import Code, Result, Severity, Status
from tieout.facts.factset import FactSet
from tieout.facts.model import Place
from tieout.project.config_file import ConfigFile
from tieout.project.files import Dependencies
from tieout.prose.model import Document


@dataclass(frozen=True, slots=True)
class FileFinding:
    """A finding that belongs to a data or config file. The place's file is an absolute path."""

    code: Code
    severity: Severity
    place: Place
    message: str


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
