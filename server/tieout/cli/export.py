"""`tieout export`."""

from __future__ import annotations

import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from tieout.cli.facts import facts_of
from tieout.cli.terminal import CommandError, refuse_to_overwrite, tell, write
from tieout.edits.export import export
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.project.workspace import Workspace
from tieout.prose.readers import syntax_of
from tieout.reports.describing import counted, source_text
from tieout.reports.notices import printable


def run(arguments: Namespace) -> int:
    path = Path(arguments.path)
    if syntax_of(path.name) == "docx":
        raise CommandError(f"{path}: a Word document is only read, never written")
    report = Workspace(arguments.kpis).check(path, insist=True)
    refuse_to_overwrite(arguments.output, report.files)
    # Stripping needs no data, only a document that could be read.
    needs_data = arguments.citations == "footnotes" or (not report.document.source and report.checker is None)
    footnote = partial(_footnote, facts_of(report, arguments.path)) if needs_data else None
    text = export(report.document, footnote)
    if not arguments.output and sys.stdout.isatty():
        text = "\n".join(map(printable, text.split("\n")))
    write([text], arguments.output)
    errors = sum(finding.severity == "error" for finding in report.result.findings)
    if errors and report.checker:
        tell(f"tieout: {arguments.path} still has {counted(errors, 'error')}; see `tieout check`")
    return 0


def _footnote(facts: FactSet, name: str) -> str:
    """What a reader without the data can use. A free label stands as it is."""
    if fact := facts.get(name):
        return _fact_note(facts, fact)
    return _source_note(facts, name)


def _source_note(facts: FactSet, name: str) -> str:
    titled = (source for source in facts.sources.values() if source.title.casefold() == name.casefold())
    source = facts.sources.get(name) or next(titled, None)
    return source_text(source) if source else name


def _fact_note(facts: FactSet, fact: Fact) -> str:
    parts = [f"{fact.key} in {Path(fact.file).name}" if fact.file in facts.files else fact.key]
    if working := fact.working:
        parts += [f"Formula: {working.formula}"] if working.formula else []
        parts += [f"Assumes: {'; '.join(working.assumptions)}"] if working.assumptions else []
        parts += [f"Source: {_source_note(facts, name)}" for name in working.sources]
    return ". ".join(part.rstrip(".") for part in parts)
