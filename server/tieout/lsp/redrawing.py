"""Telling the client when something that it draws in the text has changed, though the text has not."""

from __future__ import annotations

from tieout.lsp.checked import Checked
from tieout.lsp.session import OpenDocument, Session
from tieout.lsp.texts import FileId, Text


class Redrawing:
    """A client asks again after an edit by itself, but it cannot know of a rerun."""

    def __init__(self, session: Session, capability: str, refresh_method: str) -> None:
        self._session, self._method = session, refresh_method
        self._drawn: dict[FileId, Text] = {}
        self.is_supported = bool(session.supports(f"workspace.{capability}.refresh_support"))
        session.on_checked.append(self._refresh_if_outdated)
        session.on_closed.append(self._forget)
        session.on_settings.append(self._refresh)

    async def checked(self, uri: str) -> Checked | None:
        """The check to draw from."""
        checked = await self._session.announced(uri)
        if checked:
            self._drawn[checked.text.id] = checked.text
        return checked

    def _refresh_if_outdated(self, _: OpenDocument, checked: Checked) -> None:
        if self._drawn.get(checked.text.id) is checked.text:
            self._refresh()

    def _forget(self, document: OpenDocument) -> None:
        self._drawn.pop(document.text.id, None)

    def _refresh(self) -> None:
        if self.is_supported and self._drawn:
            self._session.server.protocol.send_request(self._method)
