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
MOST_UNCOLLECTED = 5


class Collector:
    """Most garbage is the checker of an earlier version of the data, so a new checker is the time to collect."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._seen = WeakSet[Checker]()
        self._uncollected = 0
        self._collecting: asyncio.Task[None] | None = None

    def register(self) -> None:
        gc.freeze()  # the modules stay for good
        gc.set_threshold(*THRESHOLDS)
        self._session.on_checked.append(self._note)

    def _note(self, _: OpenDocument, checked: Checked) -> None:
        if (checker := checked.report.checker) and checker not in self._seen:
            self._uncollected += bool(self._seen)
            self._seen.add(checker)
            if self._uncollected == MOST_UNCOLLECTED:  # a burst of reruns must not pile them up
                self._collecting = self._session.spawn(self._collect_now())
            elif self._uncollected and (not self._collecting or self._collecting.done()):
                self._collecting = self._session.spawn(self._collect_soon())

    async def _collect_soon(self) -> None:
        await asyncio.sleep(DELAY_SECONDS)
        await self._session.pause()
        await self._collect_now()

    async def _collect_now(self) -> None:
        self._uncollected = 0
        await self._session.worker.run(gc.collect)
