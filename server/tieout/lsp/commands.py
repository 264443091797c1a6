"""Commands. They return data and edits, which the client applies; docs/protocol.md lists them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from tieout.assist.drafts import DraftError
from tieout.facts.model import Fact
from tieout.language.spans import Span
from tieout.lsp.assist import Assistance, notice_text
from tieout.lsp.checked import Checked
from tieout.lsp.closed import ClosedReports
from tieout.lsp.definition import location_of
from tieout.lsp.figures import insertion, ranked, refreshing
from tieout.lsp.linking import candidates, link_fix
from tieout.lsp.progress import Progress
from tieout.lsp.session import Session
from tieout.lsp.workspace_edits import edit_of
from tieout.project.files import relative
from tieout.project.report import FileFinding
from tieout.reports.describing import value_text

PREFIX = "tieout.server."
MOST_FACTS = 1000


@dataclass(frozen=True)
class Argument:
    uri: str = ""
    position: types.Position | None = None
    key: str = ""
    path: str = ""
    query: str = ""
    range: types.Range | None = None
    version: int | None = None


class Commands:
    def __init__(self, session: Session, closed: ClosedReports, assistance: Assistance) -> None:
        self._session, self._closed = session, closed
        self._on_documents: dict[str, Callable[[Checked, Argument], Awaitable[object]]] = {
            "facts": self._facts,
            "insertFact": self._insert_fact,
            "linkCandidates": self._link_candidates,
            "link": self._link,
            "refresh": self._refresh,
            "report": self._report,
            "draft": partial(_write_with, assistance.draft),
            "rewrite": partial(_write_with, assistance.rewrite),
        }

    def register(self) -> None:
        features = self._session.server.protocol.fm
        del features.builtin_features[types.WORKSPACE_EXECUTE_COMMAND]  # it lets a cancelled command run on
        features.commands.update({PREFIX + name: self._execute for name in (*self._on_documents, "checkWorkspace")})
        self._session.handle(types.WORKSPACE_EXECUTE_COMMAND, self._execute)

    async def _execute(self, params: types.ExecuteCommandParams) -> object:
        if params.command not in self._session.server.protocol.fm.commands:
            raise JsonRpcInvalidParams(f"there is no command {params.command}")
        name = params.command.removeprefix(PREFIX)
        if name == "checkWorkspace":
            return await self._check_workspace(params.work_done_token)
        try:
            argument = self._session.server.protocol.fm.converter.structure((params.arguments or [{}])[0], Argument)
        except (ExceptionGroup, TypeError):
            raise JsonRpcInvalidParams(f"{params.command} takes one object, with the document's uri") from None
        if not self._session.report_at(argument.uri):
            raise _failure("Open a report first.")
        if not (checked := await self._session.current(argument.uri, patience=None)):
            raise _text_changed()
        answer = await self._on_documents[name](checked, argument)
        if name in ("insertFact", "link", "refresh") and not self._session.is_current(checked.text):
            raise _text_changed()
        return answer

    async def _facts(self, checked: Checked, argument: Argument) -> dict[str, Any]:
        facts, worker = checked.report.facts.facts if checked.report.facts else (), self._session.worker
        used = {fact.key for claim in checked.claims for fact in claim.facts}
        folder = worker.folder_of(checked.text)

        def entry(fact: Fact) -> dict[str, Any]:
            file = relative(fact.file, folder) if fact.file and folder else fact.file
            location = location_of(checked, fact, worker.places)
            known = {"key": fact.key, "value": value_text(fact), "file": file, "used": fact.key in used}
            return known | ({"location": location} if location else {})

        def entries() -> list[dict[str, Any]]:
            if argument.position:
                offset = checked.text.offset(argument.position)
                return list(map(entry, ranked(checked, offset, MOST_FACTS, argument.query)))
            listed = facts if len(facts) <= MOST_FACTS else sorted(facts, key=lambda fact: fact.key not in used)
            return list(map(entry, islice(listed, MOST_FACTS)))

        return {"total": len(facts), "facts": await (worker.run if argument.position else worker.read)(entries)}

    async def _insert_fact(self, checked: Checked, argument: Argument) -> types.WorkspaceEdit:
        fact = checked.report.facts.get(argument.key) if checked.report.facts else None
        if argument.position is None:
            raise JsonRpcInvalidParams("a position is needed")
        if not fact or fact.value is None:
            raise _failure(_why_unchecked(checked) or f"The data has no value for {argument.key}.")
        offset = checked.text.offset(argument.position)
        if any(start <= offset < end for start, end in checked.report.document.directives):
            raise _failure("Put the cursor where the figure belongs. Here it would break the link or a comment.")
        fix = await self._session.worker.run(insertion, checked, Span(offset, offset), fact)
        return edit_of(self._session, checked.text, [fix])

    async def _link_candidates(self, checked: Checked, _: Argument) -> list[dict[str, Any]]:
        return [candidate._asdict() for candidate in await candidates(self._session, checked.text)]

    async def _link(self, checked: Checked, argument: Argument) -> types.WorkspaceEdit:
        if not argument.path:
            raise JsonRpcInvalidParams("a path is needed")
        is_new = not checked.report.checker or all(link.path != argument.path for link in checked.report.document.links)
        return edit_of(self._session, checked.text, [link_fix(checked, argument.path)] * is_new)

    async def _refresh(self, checked: Checked, _: Argument) -> dict[str, Any]:
        fixes, message = await self._session.worker.run(refreshing, checked)
        edit = edit_of(self._session, checked.text, fixes)
        return {"edit": edit, "count": len(fixes), "message": _why_unchecked(checked) or message}

    async def _report(self, checked: Checked, _: Argument) -> dict[str, str]:
        from tieout.reports.html import html_report

        if not checked.report.linked:
            raise _failure(_why_unchecked(checked))
        return {"html": await self._session.worker.run(html_report, checked.report)}

    async def _check_workspace(self, token: types.ProgressToken | None) -> dict[str, int]:
        session, documents = self._session, 0
        severities, on_files = Counter[str](), set[FileFinding]()

        def count(checked: Checked | None) -> None:
            nonlocal documents
            if checked and checked.report.linked:
                documents += 1
                severities.update(finding.severity for finding in checked.findings)
                on_files.update(checked.report.other_findings)

        async with Progress(session.server, "Checking reports", token, delay=0) as progress:
            paths = await self._closed.documents()
            for done, path in enumerate(paths):
                progress.report(done, len(paths), path.name)
                checked = await self._closed.check(path, show=True)
                count(None if path in session.documents else checked)
            for document in list(session.documents.values()):
                count(await session.announced(document.text.uri))
        severities.update(finding.severity for finding in on_files)
        return {"documents": documents, "errors": severities["error"], "warnings": severities["warning"]}


async def _write_with(write: Callable[[Checked, Span], Awaitable[None]], checked: Checked, argument: Argument) -> None:
    """A code action runs these, so the server has the edit applied."""
    if argument.range is None:
        raise JsonRpcInvalidParams("a range is needed")
    if argument.version not in (None, checked.text.version):
        raise _text_changed()
    try:
        await write(checked, checked.text.span(argument.range))
    except DraftError as error:
        raise _failure(f"Nothing was inserted: {notice_text(str(error))}.") from None


def _why_unchecked(checked: Checked) -> str:
    if not checked.report.linked:
        return "This document is not linked to a KPI file."
    return "" if checked.report.checker else f"Nothing could be checked: {checked.findings[0].message}"


def _failure(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed.value)


def _text_changed() -> JsonRpcException:
    return JsonRpcException("The text changed meanwhile; try again.", types.LSPErrorCodes.ContentModified.value)
