"""`tieout draft`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from tieout.assist.drafts import Draft, DraftError
from tieout.assist.faults import SetupError
from tieout.assist.summary import summarise
from tieout.cli.assist import assistant_for, event_loop
from tieout.cli.terminal import CommandError, refuse_to_overwrite, tell, write
from tieout.language.lexicon import detect_language
from tieout.project.report import DocumentReport
from tieout.project.workspace import Workspace
from tieout.reports.notices import printable


def run(arguments: Namespace) -> int:
    workspace = Workspace(arguments.kpis)
    if arguments.document:
        report = workspace.check(Path(arguments.document), insist=True)
    else:
        report = workspace.check(None, "", folder=Path.cwd(), insist=True)
    if not report.checker:
        raise CommandError(report.result.findings[0].message)
    refuse_to_overwrite(arguments.output, report.files)
    question = " ".join(arguments.question.split())
    language = arguments.language or (report.result.language if report.document.blocks else detect_language(question))
    try:
        if arguments.assist:
            draft = _with_model(arguments, workspace, report, question, language)
        else:
            draft = summarise(question, language, report.checker)
    except (DraftError, SetupError) as error:
        raise CommandError(str(error)) from None
    text, footnotes = draft.written(report.document.syntax, report.checker.settings.citation_style)
    write(["\n\n".join(map(printable, [text, *footnotes])) + "\n"], arguments.output)
    for remark in draft.remarks:
        tell(remark)
    return 0


def _with_model(
    arguments: Namespace, workspace: Workspace, report: DocumentReport, question: str, language: str
) -> Draft:
    if not question:
        raise CommandError('with --assist, give a question: tieout draft --assist "What does it cost?"')
    assistant = assistant_for(arguments, workspace)
    with event_loop(assistant) as runner:
        return runner.run(assistant.answer(report, question, language))
