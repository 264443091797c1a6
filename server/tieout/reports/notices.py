"""Findings with their file, line and source text: the form that every output format starts from."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from tieout.claims.results import Code, Finding, Fix, Severity
from tieout.edits.replacing import fix_edits
from tieout.facts.model import Fact, Place
from tieout.language.spans import Span
from tieout.project.documents import read_source
from tieout.project.files import FileError, relative
from tieout.project.report import DocumentReport, FileFinding
from tieout.prose.positions import LINE_BREAK, LineIndex

CONTEXT = 100  # characters kept on each side of a finding
MOST_FACTS_SHOWN = 6

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that cannot steer a terminal or reorder what follows it."""
    return _CONTROL.sub(lambda found: " " if found[0] in "\r\n" else "\ufffd", text)


class Range(NamedTuple):
    """Lines and columns start at 1 and count code points; the end is exclusive."""

    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def of(cls, place: Place) -> Range:
        return cls(place.line, place.column, place.end_line, place.end_column)


class Edit(NamedTuple):
    range: Range
    text: str


class Repair(NamedTuple):
    title: str
    safe: bool
    edits: tuple[Edit, ...]  # the first is at the finding; a second adds a footnote's definition


class Notice(NamedTuple):
    path: str
    range: Range
    code: Code
    severity: Severity
    message: str
    excerpt: tuple[str, str, str] = ("", "", "")  # before, in and after the range, on its first line
    repairs: tuple[Repair, ...] = ()
    evidence: tuple[tuple[str, Place], ...] = ()  # keys, and where they are written
    within: str = ""  # the paragraph or cell, in a file that has no lines


class Locator:
    """Places in one report's files. `path` is the document's, as the user gave it; `names` are for the others."""

    def __init__(self, report: DocumentReport, path: str, names: Mapping[str, str] | None = None) -> None:
        self.report = report
        self.path = path
        self._names = {**(names or _from_here(report.files)), **({str(report.path): path} if report.path else {})}
        self._lines = LineIndex(report.document.source)
        self._other_lines: dict[str, LineIndex] = {}

    def range(self, span: Span) -> Range:
        (line, column), (end_line, end_column) = map(self._lines.position, span)
        return Range(line + 1, column + 1, end_line + 1, end_column + 1)

    def place(self, fact: Fact) -> Place | None:
        place = self.report.facts.place(fact) if self.report.facts else None
        return place and replace(place, file=self.name(place.file))

    def name(self, file: str) -> str:
        return self._names.get(file, file)

    def shorten(self, message: str) -> str:
        """The checks know files by their absolute paths."""
        return self._any_file.sub(lambda found: self._names[found[0]], message) if self._names else message

    def notices(self) -> list[Notice]:
        """The document's own, in order, then those of its data and config."""
        findings = sorted(self.report.result.findings, key=lambda finding: finding.span)
        others = sorted(map(self._other, self.report.other_findings), key=lambda each: (each.path, each.range))
        return [*map(self._own, findings), *others]

    def _own(self, finding: Finding) -> Notice:
        where = self.range(finding.span)
        return Notice(
            self.path,
            where,
            finding.code,
            finding.severity,
            self.shorten(finding.message),
            _excerpt(self._lines, finding.span),
            tuple(map(self._repair, finding.fixes)),
            self._evidence(finding.facts),
            f"paragraph {where.line}" if self.report.document.syntax == "docx" else "",
        )

    def _evidence(self, facts: Sequence[Fact]) -> tuple[tuple[str, Place], ...]:
        return tuple((fact.key, place) for fact in facts[:MOST_FACTS_SHOWN] if (place := self.place(fact)))

    def _repair(self, fix: Fix) -> Repair:
        edits = fix_edits(self._lines.text, [fix]) if fix.appendix else [(fix.span, fix.text)]
        return Repair(fix.title, fix.safe, tuple(Edit(self.range(span), text) for span, text in edits))

    def _other(self, finding: FileFinding) -> Notice:
        place = finding.place
        where = Range.of(place)
        notice = Notice(self.name(place.file), where, finding.code, finding.severity, self.shorten(finding.message))
        notice = notice._replace(evidence=self._evidence(finding.facts))
        if place.cell:
            return notice._replace(within=f"{place.sheet}!{place.cell}")
        if place.file not in self._other_lines:
            self._other_lines[place.file] = LineIndex(_text_of(Path(place.file)))
        lines = self._other_lines[place.file]
        starts = ((place.line, place.column), (place.end_line, place.end_column))
        span = Span(*(lines.starts[min(line, len(lines.starts)) - 1] + column - 1 for line, column in starts))
        return notice._replace(excerpt=_excerpt(lines, span))

    @cached_property
    def _any_file(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, sorted(self._names, key=len, reverse=True))))


def _from_here(paths: Sequence[Path]) -> dict[str, str]:
    here = Path.cwd()
    return {str(path): relative(path, here) if path.is_relative_to(here.parent) else str(path) for path in paths}


def _text_of(path: Path) -> str:
    try:
        return read_source(path)
    except FileError:
        return ""


def _excerpt(lines: LineIndex, span: Span) -> tuple[str, str, str]:
    text, line_start = lines.text, lines.starts[lines.position(span.start)[0]]
    start, limit = max(line_start, span.start - CONTEXT), min(span.end, span.start + 2 * CONTEXT) + CONTEXT
    line_break = LINE_BREAK.search(text, span.start, limit)
    end = line_break.start() if line_break else min(limit, len(text))
    before, after = "…" * (start > line_start), "…" * (not line_break and end < len(text))
    return before + text[start : span.start], text[span.start : min(span.end, end)], text[span.end : end] + after
