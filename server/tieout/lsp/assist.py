"""Model assistance in the editor: a review after each save, and drafts on request."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from tieout.assist.drafts import Draft, DraftError
from tieout.assist.faults import SetupError, require_extra
from tieout.assist.placing import after_paragraph, in_place_of, rewritable
from tieout.assist.summary import summarise
from tieout.claims.results import Fix, Result
from tieout.language.spans import Span
from tieout.lsp.checked import Checked
from tieout.lsp.progress import Progress
from tieout.lsp.session import Session
from tieout.lsp.workspace_edits import edit_of
from tieout.prose.model import Block
from tieout.reports.notices import printable

if TYPE_CHECKING:
    from tieout.project.assistance import Assistant

REWRITE = types.CodeActionKind.RefactorRewrite.value


def is_on(session: Session) -> bool:
    return session.is_trusted and session.settings.assist.get("enabled") is True


def drafting_actions(session: Session, checked: Checked, selection: Span) -> list[types.CodeAction]:
    """Each holds a command and no edit, so that nothing is sent before the writer chooses it."""
    document = checked.report.document
    block = document.block_at(selection.start)
    if not block or block.passage.kind not in ("paragraph", "heading") or not session.supports("workspace.apply_edit"):
        return []
    is_question = block.passage.text.rstrip().endswith("?")
    offers = {"draft": "Draft an answer from the data"} if is_question or selection.end > selection.start else {}
    if is_on(session) and rewritable(document, block):
        offers["rewrite"] = "Rewrite this paragraph with the model"
    argument = {"uri": checked.text.uri, "range": checked.text.range(selection), "version": checked.text.version}
    return [
        types.CodeAction(title, REWRITE, command=types.Command(title, f"tieout.server.{name}", arguments=[argument]))
        for name, title in offers.items()
    ]


class Assistance:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._settings: Mapping[str, Any] = session.settings.assist
        self._assistant: Assistant | None = None
        self._told: set[str] = set()

    def register(self) -> None:
        self._session.reviewers.append(self._review)
        self._session.on_settings.append(self._reconfigure)

    async def draft(self, checked: Checked, selection: Span) -> None:
        """Answers the selected words, or else their paragraph, in a new paragraph. Raises DraftError."""
        report, block = checked.report, _block_at(checked, selection)
        assert report.checker
        selected = block.passage.text[slice(*map(block.to_text, selection))].strip()
        question, language = selected or block.passage.text, report.result.language
        async with Progress(self._session.server, "Drafting"):
            if is_on(self._session):
                draft = await (await self._started_for_draft()).answer(report, question, language)
            else:
                draft = await self._session.worker.run(summarise, question, language, report.checker)
        style = report.checker.settings.citation_style
        await self._insert(checked, draft, after_paragraph(report.document, block, draft, style))

    async def rewrite(self, checked: Checked, selection: Span) -> None:
        """Raises DraftError."""
        report, block = checked.report, _block_at(checked, selection)
        assert report.checker
        if not is_on(self._session):
            raise DraftError("model assistance is off")
        if not (span := rewritable(report.document, block)):
            raise DraftError("a rewrite would lose this paragraph's links, code, notes or comments")
        async with Progress(self._session.server, "Rewriting"):
            draft = await (await self._started_for_draft()).rewrite(report, block)
        style = report.checker.settings.citation_style
        await self._insert(checked, draft, in_place_of(report.document, span, draft, style))

    async def _insert(self, checked: Checked, draft: Draft, fix: Fix) -> None:
        session = self._session
        if not await self._is_unchanged(checked):
            raise DraftError("the text or its data changed meanwhile; try again")
        params = types.ApplyWorkspaceEditParams(edit_of(session, checked.text, [fix]), fix.title)
        if (await session.server.workspace_apply_edit_async(params)).applied and draft.remarks:
            self._show(" — ".join(draft.remarks), types.MessageType.Info)

    async def _is_unchanged(self, checked: Checked) -> bool:
        changed, _ = await self._session.worker.outdated([checked.report.dependencies])
        return not any(changed) and self._session.is_current(checked.text)

    async def _review(self, checked: Checked) -> Result | None:
        if not is_on(self._session):
            return None
        try:
            async with Progress(self._session.server, f"Asking the model about {checked.text.name}"):
                result, notices = await (await self._started()).review(checked.report)
        except SetupError as error:
            result, notices = checked.report.result, [f"model assistance cannot start: {error}"]
        for notice in notices:
            if notice not in self._told:
                self._show(f"tieout: {notice}.", types.MessageType.Warning)
        self._told = self._told.union(notices) if notices else set()
        return None if result is checked.report.result else result

    async def _started(self) -> Assistant:
        """Raises SetupError."""
        if not self._assistant:
            settings = self._settings
            assistant = await self._session.worker.read(self._start, settings)
            if settings is not self._settings:
                raise SetupError("its settings changed meanwhile")
            self._assistant = self._assistant or assistant
        return self._assistant

    async def _started_for_draft(self) -> Assistant:
        try:
            return await self._started()
        except SetupError as error:
            raise DraftError(str(error)) from None

    def _start(self, settings: Mapping[str, Any]) -> Assistant:
        require_extra()
        from tieout.project.assistance import Assistant

        worker = self._session.worker
        return Assistant(settings, worker.workspace, worker.run)

    def _reconfigure(self) -> None:
        """Nothing more is sent under the old settings, and their findings go."""
        session = self._session
        if session.settings.assist == self._settings:
            return
        self._settings, self._told = session.settings.assist, set()
        for document in session.documents.values():
            if document.reviewing:
                session.recheck(document)
        if self._assistant:
            session.spawn(self._assistant.model.close())
            self._assistant = None

    def _show(self, message: str, kind: types.MessageType) -> None:
        self._session.server.window_show_message(types.ShowMessageParams(kind, notice_text(message)))


def notice_text(message: str) -> str:
    """Editors turn [text](address) in a message into a link, so the two are kept apart."""
    return printable(message).replace("](", "] (")


def _block_at(checked: Checked, selection: Span) -> Block:
    block = checked.report.document.block_at(selection.start)
    if not checked.report.checker or not block:
        raise DraftError("put the cursor in a paragraph of a linked report")
    return block
