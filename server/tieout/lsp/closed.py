"""Reports that are not open: which of them a rerun affects, and their diagnostics after a workspace check."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Collection, Sequence
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types

from tieout.lsp.checked import Checked
from tieout.lsp.diagnostics import Diagnostics
from tieout.lsp.session import OpenDocument, Session
from tieout.lsp.settling import LONGEST_WAIT_SECONDS, changes_within_grace
from tieout.lsp.texts import Text
from tieout.project.files import Dependencies, Version
from tieout.reports.describing import counted
from tieout.reports.notices import printable

AFFECTED = "tieout/affected"
LOOK_SECONDS = 1.0
MOST_SURVEYED = 5000
MOST_NAMED = 5


class Known(NamedTuple):
    """The little that is kept of a closed report."""

    dependencies: Dependencies
    errors: frozenset[int]  # hashes
    is_shown: bool


class ClosedReports:
    """Follows those that share data with a report that has been open, and all that a workspace check found."""

    def __init__(self, session: Session, diagnostics: Diagnostics) -> None:
        self._session, self._worker, self._diagnostics = session, session.worker, diagnostics
        self._known: dict[Path, Known] = {}
        self._data: dict[Path, Version | None] = {}  # as it was when an open report first linked it
        self._wants_survey = False

    def register(self) -> None:
        self._session.on_opened.append(self._forget)
        self._session.on_checked.append(self._note_data)
        self._session.on_closed.append(self._note_closed)
        self._session.on_folders.append(self._change_folders)
        self._session.spawn(self._follow())

    async def documents(self, most: int | None = None) -> list[Path]:
        """The closed documents of the workspace, linked or not."""
        folders, walk = self._session.folders, self._worker.workspace.documents
        found = await self._worker.read(lambda: [*islice((path for each in folders for path in walk(each)), most)])
        return [path for path in dict.fromkeys(found) if path not in self._session.documents]

    async def is_linked_to(self, path: Path, data: Collection[Path]) -> bool:
        return not (await self._worker.run(self._worker.data_files_of, path)).isdisjoint(data)

    async def check(self, path: Path, *, show: bool = False) -> Checked:
        """Once shown, a report's diagnostics are kept up to date until it is opened, unlinked or deleted."""
        checked = await self._worker.run(self._worker.check_closed, path)
        before = self._known.pop(path, None)
        if path in self._session.documents:
            return checked
        show = checked.report.linked and (show or bool(before and before.is_shown))
        if checked.report.linked:
            errors = (hash((each.span, each.message)) for each in checked.findings if each.severity == "error")
            self._known[path] = Known(checked.report.dependencies, frozenset(errors), show)
        if show:
            self._diagnostics.show_closed(checked)
        else:
            self._diagnostics.hide_closed(path)
        return checked

    def survey_soon(self) -> None:
        self._wants_survey = bool(self._data)

    def _change_folders(self) -> None:
        for path in [path for path in self._known if not any(map(path.is_relative_to, self._session.folders))]:
            del self._known[path]
            self._diagnostics.hide_closed(path)
        self.survey_soon()

    def _forget(self, text: Text) -> None:
        if text.path:
            self._known.pop(text.path, None)

    def _note_data(self, _: OpenDocument, checked: Checked) -> None:
        for path in checked.report.data_files if checked.report.checker else ():
            if path not in self._data:
                self._data[path] = checked.report.dependencies.files.get(path)
                self.survey_soon()

    def _note_closed(self, document: OpenDocument) -> None:
        if document.text.path and not document.is_config and document.checked and document.checked.report.linked:
            self._session.spawn(self.check(document.text.path))

    async def _follow(self) -> None:
        rest = 0.0
        while True:
            await asyncio.sleep(max(LOOK_SECONDS, rest))
            affected = await self._survey() if self._wants_survey else []
            # While the data has unsaved edits there has been no rerun yet.
            unsaved = self._worker.files.overlays.keys()
            known = [(path, each) for path, each in self._known.items() if unsaved.isdisjoint(each.dependencies.files)]
            changed, rest = await self._worker.outdated([each.dependencies for _, each in known])
            if outdated := dict(compress(known, changed)):
                await self._wait_for_quiet([each.dependencies for each in outdated.values()])
                affected += [path for path, before in outdated.items() if await self._has_new_errors(path, before)]
            self._name([path for path in affected if path not in self._session.documents])

    async def _survey(self) -> list[Path]:
        """Checking a report before a rerun is what makes its figures `stale` after it. Returns those met too late."""
        self._wants_survey = False
        affected = []
        for path in await self.documents(MOST_SURVEYED):
            await self._session.pause()
            if path not in self._known and await self.is_linked_to(path, self._data):
                report = (await self.check(path)).report
                versions = ((self._data.get(file), report.dependencies.files.get(file)) for file in report.data_files)
                was_rerun = any(first not in (None, now) for first, now in versions)
                affected += [path] if was_rerun and any(f.code == "stale" for f in report.result.findings) else []
        return affected

    async def _wait_for_quiet(self, seen: Sequence[Dependencies]) -> None:
        """A pipeline writes its files one by one, and each bit by bit."""
        paths, version = {path for dependencies in seen for path in dependencies.files}, self._worker.files.version
        end = time.monotonic() + LONGEST_WAIT_SECONDS
        while time.monotonic() < end:
            now = await self._worker.read(lambda: Dependencies({path: version(path) for path in paths}))
            if not await changes_within_grace(self._worker, now):
                return

    async def _has_new_errors(self, path: Path, before: Known) -> bool:
        await self._session.pause()
        await self.check(path)
        after = self._known.get(path)
        is_same_text = after is not None and after.dependencies.files[path] == before.dependencies.files[path]
        return after is not None and is_same_text and not after.errors <= before.errors

    def _name(self, paths: Sequence[Path]) -> None:
        if paths and self._session.is_vscode:
            self._session.server.protocol.notify(AFFECTED, {"uris": [path.as_uri() for path in paths]})
        elif paths:
            names = ", ".join(printable(path.name) for path in paths[:MOST_NAMED]) + ", …" * (len(paths) > MOST_NAMED)
            message = f"The data has changed, which affects {counted(len(paths), 'unopened report')}: {names}"
            self._session.server.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))
