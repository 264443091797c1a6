"""A model at work on a project's reports. No file from outside the project is sent."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tieout.assist import drafting
from tieout.assist.drafts import Draft, DraftError
from tieout.assist.faults import Fault
from tieout.assist.model import Model
from tieout.assist.review import Review, Reviewed, Run
from tieout.assist.settings import read_settings
from tieout.checks.checker import Checker
from tieout.evidence.library import Library
from tieout.project.answers import AnswerCache
from tieout.project.files import relative
from tieout.project.report import DocumentReport
from tieout.project.workspace import Workspace
from tieout.prose.model import Block


class Assistant:
    """Lives on one event loop. `run` does a job on the thread that may use the workspace."""

    def __init__(self, settings: Mapping[str, Any], workspace: Workspace, run: Run = asyncio.to_thread) -> None:
        """Raises SetupError."""
        read = read_settings(settings)
        self.model = Model(read, read.key_in(os.environ), AnswerCache())
        self._workspace, self._run = workspace, run

    async def review(self, report: DocumentReport) -> Reviewed:
        if not report.checker:
            return Reviewed(report.result, [])
        if foreign := _outside(report, [report.path] if report.path else []):
            return Reviewed(report.result, [_withheld(report, foreign)])
        data = self._foreign_data(report)
        library, sources = await self._run(partial(self._library, report))
        review = Review(report.document, report.checker, library, self.model, self._run, may_send_facts=not data)
        result, notices = await review.of(report.result)
        return Reviewed(result, ([_withheld(report, data + sources)] if data or sources else []) + notices)

    async def answer(self, report: DocumentReport, question: str, language: str) -> Draft:
        """Raises DraftError."""
        try:
            return await drafting.answer(question, language, self._checker(report), self.model, self._run)
        except Fault as fault:
            raise DraftError(f"model assistance failed: {fault}") from None

    async def rewrite(self, report: DocumentReport, block: Block) -> Draft:
        """Raises DraftError."""
        checker = self._checker(report)
        try:
            return await drafting.rewrite(report.document, block, report.result, checker, self.model, self._run)
        except Fault as fault:
            raise DraftError(f"model assistance failed: {fault}") from None

    def _checker(self, report: DocumentReport) -> Checker:
        assert report.checker
        if foreign := _outside(report, [report.path] if report.path else []) + self._foreign_data(report):
            raise DraftError(_withheld(report, foreign))
        return report.checker

    def _foreign_data(self, report: DocumentReport) -> list[Path]:
        """With any, no fact is sent, as a calculation may be made of them. `--kpis` is the user's own choice."""
        return [] if self._workspace.kpis else _outside(report, list(report.data_files))

    def _library(self, report: DocumentReport) -> tuple[Library, list[Path]]:
        """Of the sources that may be sent; and the others."""
        paths = self._workspace.source_files(report)
        foreign = _outside(report, paths)
        own = [path for path in paths if path not in foreign]
        return self._workspace.sources.shelf(report, own).tracer.library, foreign


def project_of(report: DocumentReport) -> Path | None:
    """The config's folder, else the git checkout, else the document's folder. A home folder is no checkout."""
    if report.config_file:
        return report.config_file.path.parent
    if not report.path:
        return None
    below_home = (folder for folder in report.path.parents if not Path.home().is_relative_to(folder))
    return next((folder for folder in below_home if (folder / ".git").exists()), report.path.parent)


def _outside(report: DocumentReport, paths: list[Path]) -> list[Path]:
    """By where they really are, whatever symbolic link leads there."""
    project = project_of(report)
    root = project and os.path.realpath(project)
    return [path for path in paths if not root or not Path(os.path.realpath(path)).is_relative_to(root)]


def _withheld(report: DocumentReport, paths: list[Path]) -> str:
    first = relative(paths[0], project_of(report) or Path())
    more = f" (and {len(paths) - 1} more)" if len(paths) > 1 else ""
    return f"{first}{more} is outside the project, so it is not sent to the model"
