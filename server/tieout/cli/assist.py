"""`--assist`."""

from __future__ import annotations

import asyncio
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tieout.assist.faults import SetupError, require_extra
from tieout.cli.assist_options import model_settings
from tieout.cli.terminal import tell
from tieout.project.report import DocumentReport
from tieout.project.workspace import Workspace

if TYPE_CHECKING:
    from tieout.project.assistance import Assistant


def assistant_for(arguments: Namespace, workspace: Workspace) -> Assistant:
    """Raises SetupError."""
    require_extra()
    from tieout.project.assistance import Assistant

    return Assistant(model_settings(arguments), workspace)


@contextmanager
def event_loop(assistant: Assistant) -> Iterator[asyncio.Runner]:
    with asyncio.Runner() as runner:
        try:
            yield runner
        finally:
            runner.run(assistant.model.close())


@contextmanager
def reviewer(arguments: Namespace, workspace: Workspace) -> Iterator[Callable[[DocumentReport], None] | None]:
    """What amends a report; None if no model can be asked. Each notice is given once, at the end."""
    try:
        assistant = assistant_for(arguments, workspace)
    except SetupError as error:
        tell(f"tieout: {error}. Only the offline check is run.")
        yield None
        return
    notices: dict[str, None] = {}

    def review(report: DocumentReport) -> None:
        report.result, told = runner.run(assistant.review(report))
        notices.update(dict.fromkeys(told))

    with event_loop(assistant) as runner:
        yield review
    for notice in notices:
        tell(f"tieout: {notice}.")
