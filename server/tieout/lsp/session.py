"""What the features share: the open documents, and the check of each one's current text."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import compress
from pathlib import Path
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import FeatureNotificationError
from pygls.lsp.server import LanguageServer

from tieout.claims.results import Result
from tieout.lsp.checked import Checked, present
from tieout.lsp.progress import Progress
from tieout.lsp.settings import Settings, section_of
from tieout.lsp.settling import LONGEST_WAIT_SECONDS, changes_within_grace, looks_half_written
from tieout.lsp.texts import FileId, Text, id_of, path_of
from tieout.lsp.worker import Worker
from tieout.project.config_file import CONFIG_NAMES
from tieout.prose.positions import Encoding

DEBOUNCE_SECONDS = 0.2
PATIENCE_SECONDS = 1.0  # how long a request that the user did not ask for outright waits for a check

T = TypeVar("T")


@dataclass(eq=False)
class OpenDocument:
    """A report or a config. Its tasks are for the current text and data: any change cancels them."""

    text: Text
    checked: Checked | None = None  # the last to finish, which may be of an earlier text
    checking: asyncio.Task[Checked] | None = None
    announcing: asyncio.Task[None] | None = None
    reviewing: asyncio.Task[None] | None = None

    @property
    def is_config(self) -> bool:
        return self.text.name in CONFIG_NAMES

    @property
    def is_settled(self) -> bool:
        return self.checking is not None and self.checking.done()

    @property
    def is_pending(self) -> bool:
        return self.announcing is not None and not self.announcing.done()

    def cancel(self) -> None:
        for task in filter(None, (self.checking, self.announcing, self.reviewing)):
            task.cancel()
        self.checking = self.announcing = self.reviewing = None


class Session:
    """Belongs to the event loop, which alone writes to the client."""

    def __init__(self, server: LanguageServer, params: types.InitializeParams) -> None:
        options = section_of(params.initialization_options)
        self.server = server
        self.settings = Settings().updated(options)
        self.is_trusted = options.get("trusted") is not False
        self.is_vscode = options.get("vscode") is True
        self.encoding: Encoding = types.PositionEncodingKind(server.workspace.position_encoding).value
        roots = [folder.uri for folder in params.workspace_folders or ()] or [server.workspace.root_uri or ""]
        self.folders: tuple[Path, ...] = tuple(filter(None, map(path_of, roots)))
        self.worker = Worker(lambda: self.folders, self.encoding, self.is_trusted)
        self.documents: dict[FileId, OpenDocument] = {}
        self.data_texts: dict[FileId, Text] = {}  # the open data and config files

        self.on_opened: list[Callable[[Text], None]] = []
        self.on_checked: list[Callable[[OpenDocument, Checked], None]] = []
        self.on_closed: list[Callable[[OpenDocument], None]] = []
        self.on_settings: list[Callable[[], None]] = []
        self.on_folders: list[Callable[[], None]] = []
        # Asked once a saved report's diagnostics are out. A result replaces the check's, until the next change.
        self.reviewers: list[Callable[[Checked], Awaitable[Result | None]]] = []
        self._capabilities: Any = params.capabilities
        self._tasks: set[asyncio.Task[Any]] = set()

    def handle(self, method: str, handler: Callable[..., Any], *arguments: object, options: object = None) -> None:
        """The handler is given `arguments`, then the message's parameters."""
        self.server.feature(method, options)(partial(handler, *arguments))

    def supports(self, capability: str) -> Any:
        """What the client states under a dotted name, or None."""
        return reduce(lambda group, name: getattr(group, name, None), capability.split("."), self._capabilities)

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Runs in the background. A fault is reported, and costs nothing else."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.server.report_server_error(error, FeatureNotificationError)

    def recheck(self, document: OpenDocument, delay: float = 0, *, is_saved: bool = False) -> None:
        document.cancel()
        document.announcing = self.spawn(self._announce(document, delay, is_saved))

    async def recheck_changed(self) -> float:
        """Rechecks the documents whose data or config has changed. Returns the seconds to rest before a next look."""
        settled = [(each, each.checked) for each in self.documents.values() if each.checked and each.is_settled]
        changed, rest = await self.worker.outdated([checked.report.dependencies for _, checked in settled])
        for document, checked in compress(settled, changed):
            if document.checked is checked and document.is_settled:
                self.recheck(document)
        return rest

    async def pause(self) -> None:
        """Work in the background gives way to the open documents."""
        while waiting := [each.announcing for each in self.documents.values() if each.is_pending and each.announcing]:
            await asyncio.wait(waiting)

    def report_at(self, uri: str) -> OpenDocument | None:
        document = self.documents.get(id_of(uri))
        return None if not document or document.is_config else document

    async def current(self, uri: str, patience: float | None = PATIENCE_SECONDS) -> Checked | None:
        """The check of the text that a request is about; None if that text is gone, or patience ran out.

        With no limit on patience, the check is also of the data as it is now.
        """
        if not (document := self.report_at(uri)):
            return None
        text = document.text
        await self._finish(document, text, patience)
        if patience is None:
            await self.recheck_changed()  # only now, as a check under way may have read the data before it changed
            await self._finish(document, text, patience)
        checked = document.checked
        return checked if checked and checked.text is text and self.is_current(text) else None

    async def announced(self, uri: str) -> Checked | None:
        """The check of the newest text and data, once typing has paused."""
        await self._announcement(uri)
        await self.recheck_changed()
        document = await self._announcement(uri)
        return document.checked if document and document.checked and document.checked.text is document.text else None

    async def _finish(self, document: OpenDocument, text: Text, patience: float | None) -> None:
        while self.is_current(text) and not document.is_settled:
            done, _ = await asyncio.wait([self._checking(document)], timeout=patience)
            if not done:
                return

    async def _announcement(self, uri: str) -> OpenDocument | None:
        while (document := self.report_at(uri)) and document.is_pending and document.announcing:
            await asyncio.wait([document.announcing])
        return document

    async def ask(self, text: Text, job: Callable[[], T], patience: float | None = PATIENCE_SECONDS) -> T | None:
        """Runs a job on the checking thread; None if the text is gone by then, or patience ran out."""
        try:
            answer = await asyncio.wait_for(self.worker.run(job), patience)
        except TimeoutError:
            return None
        return answer if self.is_current(text) else None

    def is_current(self, text: Text) -> bool:
        document = self.documents.get(text.id)
        return document is not None and document.text is text

    def _checking(self, document: OpenDocument) -> asyncio.Task[Checked]:
        document.checking = document.checking or self.spawn(self._check(document))
        return document.checking

    async def _check(self, document: OpenDocument) -> Checked:
        text, before, worker = document.text, document.checked, self.worker
        async with Progress(self.server, f"Checking {text.name}", cancellable=False):
            checked = await worker.run(worker.check, text)
        end = time.monotonic() + LONGEST_WAIT_SECONDS
        while (
            before
            and looks_half_written(before.report, checked.report)
            and time.monotonic() < end
            and await changes_within_grace(worker, checked.report.dependencies)
        ):
            checked = await worker.run(worker.check, text)
        document.checked = checked
        return checked

    async def _announce(self, document: OpenDocument, delay: float, is_saved: bool) -> None:
        await asyncio.sleep(delay)
        checked = await self._checking(document)
        self._tell_listeners(document, checked)
        if is_saved and checked.report.checker and not document.is_config:
            document.reviewing = self.spawn(self._review(document, checked))

    async def _review(self, document: OpenDocument, checked: Checked) -> None:
        for reviewer in self.reviewers:
            if result := await reviewer(checked):
                report = replace(checked.report, result=result)
                checked = document.checked = await self.worker.read(present, checked.text, report, self.worker.places)
                self._tell_listeners(document, checked)

    def _tell_listeners(self, document: OpenDocument, checked: Checked) -> None:
        for listener in self.on_checked:
            listener(document, checked)
