"""Noticing that a linked file has changed on disk."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tieout.facts.readers import SUFFIXES
from tieout.lsp.checked import Checked
from tieout.lsp.closed import ClosedReports
from tieout.lsp.session import OpenDocument, Session
from tieout.lsp.texts import path_of
from tieout.prose.readers import DOCUMENT_SUFFIXES

QUICK_SECONDS = 0.1
SLOW_SECONDS = 1.0  # a client's watcher misses files outside the workspace, and on some network drives


class Watcher:
    def __init__(self, session: Session, closed: ClosedReports) -> None:
        self._session, self._closed = session, closed
        self._has_links = False
        self._client_watches = False
        self._woken = asyncio.Event()

    def register(self) -> None:
        self._session.handle(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._did_change_files)
        self._session.on_checked.append(self._start_at_first_link)
        self._session.spawn(self._poll())

    def _start_at_first_link(self, _: OpenDocument, checked: Checked) -> None:
        if checked.report.linked and not self._has_links:
            self._has_links = True
            self._woken.set()
            if self._session.supports("workspace.did_change_watched_files.dynamic_registration"):
                self._session.spawn(self._ask_client_to_watch())

    async def _ask_client_to_watch(self) -> None:
        endings = ",".join(suffix[1:] for suffix in (*SUFFIXES, *sorted(DOCUMENT_SUFFIXES)))
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher(f"**/*.{{{endings}}}")])
        registration = types.Registration("tieout-files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        with suppress(JsonRpcException):
            await self._session.server.client_register_capability_async(types.RegistrationParams([registration]))
            self._client_watches = True

    def _did_change_files(self, params: types.DidChangeWatchedFilesParams) -> None:
        self._woken.set()
        for change in params.changes:
            path = path_of(change.uri)
            if path and path.suffix.lower() in DOCUMENT_SUFFIXES and change.type == types.FileChangeType.Created:
                self._closed.survey_soon()

    async def _poll(self) -> None:
        while True:
            self._woken.clear()
            rest = await self._session.recheck_changed()
            interval = QUICK_SECONDS if self._has_links and not self._client_watches else SLOW_SECONDS
            with suppress(TimeoutError):
                await asyncio.wait_for(self._woken.wait(), max(interval, rest))
