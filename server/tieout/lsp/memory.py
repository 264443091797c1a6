"""Garbage collection. A full one takes far longer than checking an edit, so typing must not set it off."""

from __future__ import annotations

import asyncio
import gc
from weakref import WeakSet

from tieout.checks.checker import Checker
from tieout.lsp.checked import Checked
from tieout.lsp.session import OpenDocument, Session

THRESHOLDS = (50_000, 10, 20)
DELAY_SECONDS = 5.0


class Collector:
    """Most garbage is the checker of an earlier version of the data, so a new checker is the time to collect."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._seen = WeakSet[Checker]()
        self._collecting: asyncio.Task[None] | None = None

    def register(self) -> None:
        gc.freeze()  # the modules stay for good
        gc.set_threshold(*THRESHOLDS)
        self._session.on_checked.append(self._note)

    def _note(self, _: OpenDocument, checked: Checked) -> None:
        if (checker := checked.report.checker) and checker not in self._seen:
            if self._seen and (not self._collecting or self._collecting.done()):
                self._collecting = self._session.spawn(self._collect())
            self._seen.add(checker)

    async def _collect(self) -> None:
        await asyncio.sleep(DELAY_SECONDS)
        await self._session.pause()
        await self._session.worker.run(gc.collect)
