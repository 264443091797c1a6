"""Keeps the open texts, the settings and the workspace folders as the client has them."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from lsprotocol import types

from tieout.facts.readers import SUFFIXES
from tieout.lsp.session import DEBOUNCE_SECONDS, OpenDocument, Session
from tieout.lsp.settings import section_of
from tieout.lsp.texts import Text, id_of, path_of
from tieout.project.config_file import CONFIG_NAMES
from tieout.prose.readers import DOCUMENT_SUFFIXES

PLAIN_LANGUAGES = ("plaintext", "text", "")
SUFFIX_OF_LANGUAGE = {
    **dict.fromkeys(("markdown", "mdx", "quarto", "rmd", "rmarkdown"), ".md"),
    **dict.fromkeys(("latex", "tex", "plaintex"), ".tex"),
    "html": ".html",
}
NOT_TEXT = (".docx", ".xlsx", ".xlsm")


def register(session: Session) -> None:
    handlers: dict[str, Callable[..., None]] = {
        types.TEXT_DOCUMENT_DID_OPEN: did_open,
        types.TEXT_DOCUMENT_DID_CHANGE: did_change,
        types.TEXT_DOCUMENT_DID_SAVE: did_save,
        types.TEXT_DOCUMENT_DID_CLOSE: did_close,
        types.WORKSPACE_DID_CHANGE_CONFIGURATION: did_change_configuration,
        types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS: did_change_folders,
    }
    for method, handler in handlers.items():
        # pygls would keep a copy of each text, and corrupt it: it ends lines at U+2028 and form feeds too.
        session.server.protocol.fm.builtin_features.pop(method, None)
        session.handle(method, handler, session)


def did_open(session: Session, params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    path = path_of(item.uri)
    suffix = path.suffix.lower() if path else ""
    if suffix in NOT_TEXT or not (path or item.uri.startswith(("untitled:", "file:"))):
        return
    is_data = suffix in SUFFIXES
    is_named = is_data or suffix in DOCUMENT_SUFFIXES
    implied = "" if is_named else SUFFIX_OF_LANGUAGE.get(item.language_id, "")
    text = Text(item.uri, item.text, session.encoding, item.version, implied)
    if path and is_data:
        session.data_texts[path] = text
        _lay_over(session, path, text.content)
    if text.name in CONFIG_NAMES if is_data else is_named or implied or item.language_id in PLAIN_LANGUAGES:
        document = session.documents.setdefault(text.id, OpenDocument(text))
        document.text = text
        for listener in session.on_opened:
            listener(text)
        session.recheck(document)


def did_change(session: Session, params: types.DidChangeTextDocumentParams) -> None:
    file, edit = id_of(params.text_document.uri), (params.content_changes, params.text_document.version)
    if isinstance(file, Path) and file in session.data_texts:
        text = session.data_texts[file] = session.data_texts[file].edited(*edit)
        _lay_over(session, file, text.content)
        _recheck_dependents(session, file, DEBOUNCE_SECONDS)
    if document := session.documents.get(file):
        document.text = document.text.edited(*edit)
        session.recheck(document, DEBOUNCE_SECONDS)


def did_save(session: Session, params: types.DidSaveTextDocumentParams) -> None:
    file = id_of(params.text_document.uri)
    if isinstance(file, Path) and file in session.data_texts:
        _lay_over(session, file, None)
        # The content is the same, but only a saved version enters the history that `stale` rests on.
        _recheck_dependents(session, file, 0)
    elif document := session.documents.get(file):
        session.recheck(document, is_saved=True)


def did_close(session: Session, params: types.DidCloseTextDocumentParams) -> None:
    file = id_of(params.text_document.uri)
    if isinstance(file, Path) and file in session.data_texts:
        del session.data_texts[file]
        had_edits = file in session.worker.files.overlays
        _lay_over(session, file, None)
        if had_edits:
            _recheck_dependents(session, file, 0)
    if document := session.documents.pop(file, None):
        document.cancel()
        for listener in session.on_closed:
            listener(document)


def did_change_configuration(session: Session, params: types.DidChangeConfigurationParams) -> None:
    before, session.settings = session.settings, session.settings.updated(section_of(params.settings))
    if session.settings != before:
        for listener in session.on_settings:
            listener()


def did_change_folders(session: Session, params: types.DidChangeWorkspaceFoldersParams) -> None:
    removed = {path_of(folder.uri) for folder in params.event.removed}
    added = filter(None, (path_of(folder.uri) for folder in params.event.added))
    session.folders = tuple(dict.fromkeys((*(folder for folder in session.folders if folder not in removed), *added)))
    for listener in session.on_folders:
        listener()
    for document in session.documents.values():
        session.recheck(document)


def _lay_over(session: Session, path: Path, content: str | None) -> None:
    """Queued at once, so that every later check sees it."""
    session.worker.run(session.worker.lay_over, path, content)


def _recheck_dependents(session: Session, path: Path, delay: float) -> None:
    for document in session.documents.values():
        if not document.checked or path in document.checked.report.dependencies.files:
            session.recheck(document, delay)
