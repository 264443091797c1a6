"""`tieout facts`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from tieout.cli.terminal import CommandError, Palette, write
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.project.report import DocumentReport
from tieout.project.workspace import Workspace
from tieout.prose.readers import DOCUMENT_SUFFIXES
from tieout.reports.describing import unit_name
from tieout.reports.json_report import fact_entry
from tieout.reports.notices import Locator

WIDEST_PADDING = (70, 24, 20)  # of key, value and unit; a longer one pushes only its own row


def run(arguments: Namespace) -> int:
    paths = [Path(file) for file in arguments.files]
    is_document = len(paths) == 1 and paths[0].suffix.lower() in DOCUMENT_SUFFIXES
    report = Workspace().check(paths[0], insist=True) if is_document else Workspace().check_data(paths)
    facts, locator = facts_of(report, arguments.files[0] if is_document else ""), Locator(report, arguments.files[0])
    if arguments.format == "json":
        entries = ",\n".join(json.dumps(fact_entry(fact, locator.place(fact))) for fact in facts.facts)
        write([f'{{"facts": [\n{entries}\n]}}\n'], None)
    else:
        write(_table(facts.facts, locator), None)
    return 0


def facts_of(report: DocumentReport, document: str) -> FactSet:
    """Ends the command if the data could not be read."""
    if report.facts is None:
        raise CommandError(": ".join(filter(None, (document, report.result.findings[0].message))))
    return report.facts


def _table(facts: Sequence[Fact], locator: Locator) -> Iterator[str]:
    paint = Palette()
    rows = [("key", "value", "unit", "place")]
    rows += [(fact.key, _value(fact), unit_name(fact.unit), str(locator.place(fact) or "calculated")) for fact in facts]
    widths = [min(most, max(len(row[column]) for row in rows)) for column, most in enumerate(WIDEST_PADDING)]
    for number, (*cells, place) in enumerate(rows):
        yield paint("  ".join([*map(str.ljust, cells, widths), place]), "" if number else "strong") + "\n"


def _value(fact: Fact) -> str:
    if fact.value is None:
        return "(no value)"
    if isinstance(fact.value, float):
        return repr(fact.value).removesuffix(".0")
    return json.dumps(fact.value, ensure_ascii=False)
