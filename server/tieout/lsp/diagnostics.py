"""Diagnostics: pulled by a client that can be told to pull again, else pushed."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lsprotocol import types

from tieout.lsp.checked import Checked
from tieout.lsp.redrawing import Redrawing
from tieout.lsp.session import OpenDocument, Session
from tieout.lsp.texts import FileId
from tieout.project.report import FileFinding


class Diagnostics:
    """Those of closed reports, data and config are always pushed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._redrawing = Redrawing(session, "diagnostics", types.WORKSPACE_DIAGNOSTIC_REFRESH)
        # Without the refresh request, a client that pulls would never see a rerun.
        self._client_pulls = self._redrawing.is_supported and session.supports("text_document.diagnostic") is not None
        self._shown_closed: dict[FileId, str] = {}  # the URIs that they were pushed to
        self._raised: dict[FileId, set[FileFinding]] = {}  # by the report whose check raised them
        self._on_files: dict[str, dict[FileFinding, tuple[types.Diagnostic, set[FileId]]]] = {}

    def register(self) -> None:
        session = self._session
        session.on_opened.append(lambda text: self.hide_closed(text.id))
        session.on_checked.append(self._show_open)
        session.on_closed.append(self._clear)
        options = types.DiagnosticOptions(inter_file_dependencies=False, workspace_diagnostics=False)
        answer_pulls = partial(session.handle, types.TEXT_DOCUMENT_DIAGNOSTIC, self._pull, options=options)
        if self._client_pulls:
            answer_pulls()
        else:
            asyncio.get_running_loop().call_soon(answer_pulls)  # after the capabilities are sent, so not among them

    def show_closed(self, checked: Checked) -> None:
        if checked.diagnostics or checked.text.id in self._shown_closed:
            self._shown_closed[checked.text.id] = checked.text.uri
            self._push(checked.text.uri, checked.diagnostics)
        self._raise(checked.text.id, checked.file_diagnostics)

    def hide_closed(self, file: FileId) -> None:
        if uri := self._shown_closed.pop(file, None):
            self._push(uri, [])
        self._raise(file, {})

    def _show_open(self, document: OpenDocument, checked: Checked) -> None:
        text = checked.text
        if not document.is_config and not self._client_pulls:
            self._push(text.uri, checked.diagnostics, text.version)
        self._raise(text.id, checked.file_diagnostics)

    def _clear(self, document: OpenDocument) -> None:
        if not document.is_config and not self._client_pulls:
            self._push(document.text.uri, [])
        self._raise(document.text.id, {})

    async def _pull(self, params: types.DocumentDiagnosticParams) -> types.RelatedFullDocumentDiagnosticReport:
        checked = await self._redrawing.checked(params.text_document.uri)
        return types.RelatedFullDocumentDiagnosticReport(checked.diagnostics if checked else [])

    def _raise(self, owner: FileId, diagnostics: dict[FileFinding, types.Diagnostic]) -> None:
        """A finding on a data or config file is shown once, for as long as any report raises it."""
        changed = set()
        for finding in self._raised.pop(owner, set()) - diagnostics.keys():
            on_file = self._on_files[finding.place.file]
            on_file[finding][1].discard(owner)
            if not on_file[finding][1]:
                del on_file[finding]
                changed.add(finding.place.file)
        for finding, diagnostic in diagnostics.items():
            on_file = self._on_files.setdefault(finding.place.file, {})
            if finding not in on_file:
                changed.add(finding.place.file)
            on_file.setdefault(finding, (diagnostic, set()))[1].add(owner)
        if diagnostics:
            self._raised[owner] = set(diagnostics)
        for name in changed:
            text = self._session.data_texts.get(Path(name))
            shown = [diagnostic for diagnostic, _ in self._on_files[name].values()]
            self._push(text.uri if text else Path(name).as_uri(), shown, text.version if text else None)

    def _push(self, uri: str, diagnostics: Sequence[types.Diagnostic], version: int | None = None) -> None:
        params = types.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics, version=version)
        self._session.server.text_document_publish_diagnostics(params)
