"""The source texts of a project, each read once per version."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from tieout.checks.amending import with_sources
from tieout.checks.prose import locale_of
from tieout.evidence.library import Library
from tieout.evidence.paragraphs import Paragraph, read_paragraphs
from tieout.evidence.tracing import Tracer
from tieout.project.documents import read_source
from tieout.project.files import FileError, Files, Version, read_bytes, relative
from tieout.project.report import DocumentReport, FileFinding
from tieout.prose.readers import DOCUMENT_SUFFIXES, DocumentError, read_document

MOST_CHARACTERS = 10_000_000  # in all the sources of a document
SOURCE_SUFFIXES = DOCUMENT_SUFFIXES | {".pdf"}


class SourceFile(NamedTuple):
    path: Path
    name: str
    version: Version


class Shelf(NamedTuple):
    tracer: Tracer
    faults: tuple[str, ...]


class SourceStore:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._read = lru_cache(maxsize=1 << 10)(partial(_read, files))
        self._shelve = lru_cache(maxsize=4)(self._build)

    def shelf(self, report: DocumentReport, paths: Sequence[Path]) -> Shelf:
        folder = report.config_file.path.parent if report.config_file else Path()
        version = self._files.saved_version
        return self._shelve(tuple(SourceFile(path, _name(path, folder), version(path)) for path in paths))

    def trace(self, report: DocumentReport, paths: Sequence[Path]) -> None:
        """Amends the report with the figures that its sources state."""
        if not (report.checker and report.config_file):
            return
        tracer, faults = self.shelf(report, paths)
        report.result = with_sources(report.result, report.document, report.checker, tracer)
        if faults:
            place = report.config_file.place("sources")
            report.other_findings += tuple(FileFinding("broken-link", "warning", place, fault) for fault in faults)

    def _build(self, files: tuple[SourceFile, ...]) -> Shelf:
        paragraphs: list[Paragraph] = []
        faults, size = [], 0
        for file in files:
            if size > MOST_CHARACTERS:
                faults.append(
                    f"the sources from {file.name} on are not read: the limit is {MOST_CHARACTERS:,} characters"
                )
                break
            found, fault = self._read(file)
            paragraphs += found
            faults += [f"{file.name} is not used as a source: {fault}"] if fault else []
            size += sum(len(paragraph.text) for paragraph in found)
        return Shelf(Tracer(Library(paragraphs)), tuple(faults))


_name = lru_cache(maxsize=1 << 14)(relative)


def _read(files: Files, file: SourceFile) -> tuple[list[Paragraph], str]:
    """Its paragraphs, or why there are none."""
    path, suffix = file.path, file.path.suffix.lower()
    try:
        files.admit(path)
        if suffix not in SOURCE_SUFFIXES:
            return [], "only Markdown, text, LaTeX, HTML, Word and PDF files are read"
        if suffix == ".pdf":
            from tieout.evidence.pdf import pdf_pages

            texts = pdf_pages(read_bytes(path))
            pages = [(number, read_document("page.txt", text)) for number, text in enumerate(texts, 1)]
            locale = locale_of(read_document("pages.txt", "\n\n".join(texts[:20])))
        else:
            pages = [(0, read_document(str(path), read_source(path)))]
            locale = locale_of(pages[0][1])
    except (FileError, DocumentError) as error:
        return [], str(error)
    return [each for number, page in pages for each in read_paragraphs(file.name, str(path), page, locale, number)], ""
