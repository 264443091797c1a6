"""Fixes as edits for the client to apply."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from lsprotocol import types

from tieout.claims.results import Fix
from tieout.edits.replacing import fix_edits
from tieout.lsp.session import Session
from tieout.lsp.texts import Text


def text_edits(text: Text, fixes: Iterable[Fix]) -> list[types.TextEdit]:
    return [types.TextEdit(text.range(span), new) for span, new in fix_edits(text.content, fixes)]


def edit_of(session: Session, text: Text, fixes: Iterable[Fix]) -> types.WorkspaceEdit:
    """It names the text's version where it can, so that the client refuses it once the text has moved on."""
    edits = text_edits(text, fixes)
    if session.supports("workspace.workspace_edit.document_changes"):
        return types.WorkspaceEdit(document_changes=[_versioned(text, edits)])
    return types.WorkspaceEdit(changes={text.uri: edits})


def creation_of(session: Session, empty: Text, fixes: Iterable[Fix]) -> types.WorkspaceEdit | None:
    """None if the client cannot create files."""
    if types.ResourceOperationKind.Create not in (
        session.supports("workspace.workspace_edit.resource_operations") or ()
    ):
        return None
    return types.WorkspaceEdit(
        document_changes=[types.CreateFile(empty.uri), _versioned(empty, text_edits(empty, fixes))]
    )


def _versioned(text: Text, edits: Sequence[types.TextEdit]) -> types.TextDocumentEdit:
    return types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(text.uri, text.version), edits)
