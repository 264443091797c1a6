"""Progress of long work, which the user can cancel."""

from __future__ import annotations

import asyncio
import time
import uuid

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

QUIET_SECONDS = 1.0  # work that ends sooner is not worth a progress bar
REPORT_SECONDS = 0.1


class Progress:
    """A context manager. Cancelling the progress in the editor cancels the task that entered it."""

    def __init__(
        self,
        server: LanguageServer,
        title: str,
        token: types.ProgressToken | None = None,
        *,
        delay: float = QUIET_SECONDS,
        cancellable: bool = True,
    ) -> None:
        self._server, self._bars = server, server.work_done_progress
        self._title, self._given, self._delay, self._cancellable = title, token, delay, cancellable
        self._shown: types.ProgressToken | None = None
        self._reported_at = 0.0

    async def __aenter__(self) -> Progress:
        self._owner = asyncio.current_task()
        self._starting = asyncio.create_task(self._start())
        if not self._delay:
            await self._starting
        return self

    async def __aexit__(self, *_: object) -> None:
        self._starting.cancel()
        if self._shown is not None:
            self._bars.end(self._shown, types.WorkDoneProgressEnd())

    def report(self, done: int, total: int, message: str) -> None:
        if self._shown is not None and time.monotonic() - self._reported_at > REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self._bars.report(
                self._shown, types.WorkDoneProgressReport(message=message, percentage=100 * done // total)
            )

    async def _start(self) -> None:
        token, window = self._given, self._server.client_capabilities.window
        if token is None:
            if not (window and window.work_done_progress):
                return
            await asyncio.sleep(self._delay)
            try:
                await self._bars.create_async(token := str(uuid.uuid4()))
            except JsonRpcException:
                return
        self._bars.begin(token, types.WorkDoneProgressBegin(self._title, cancellable=self._cancellable, percentage=0))
        self._shown = token
        if self._cancellable and (owner := self._owner):
            self._bars.tokens[token].add_done_callback(lambda _: owner.cancel())
