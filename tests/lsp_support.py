"""An editor for the protocol tests: it talks to a real server over stdio, and keeps its own copy of each text."""

import asyncio
import json
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest_lsp
from lsprotocol import converters, types
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

SERVER = [sys.executable, "-m", "tieout", "serve", "--stdio"]
PATIENCE_SECONDS = 30
KPIS = {
    "choice": "DH",
    "lcoh_dh_median": 75.2,
    "lcoh_hp_median": 82.5,
    "churn_rate": 0.032,
    "gross_margin": 0.614,
    "active_customers": 12480,
    "revenue_usd": 48213000,
}
LINK = "<!-- tieout: kpis=kpis.json -->\n\n"
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
CONVERTER = converters.get_converter()


def capabilities_of(profile):
    """`vscode` and `neovim` are pytest-lsp's records of those editors; `pulling` is VS Code as it is today."""
    if profile == "bare":
        return types.ClientCapabilities()
    capabilities = pytest_lsp.client_capabilities("neovim" if profile == "neovim" else "visual-studio-code")
    if profile == "pulling":
        capabilities.text_document.diagnostic = types.DiagnosticClientCapabilities()
        capabilities.workspace.diagnostics = types.DiagnosticWorkspaceClientCapabilities(refresh_support=True)
    return capabilities


async def until(condition):
    """Waits on a state, so it cannot miss a notification that has already arrived."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (met := condition()):
            await asyncio.sleep(0.005)
    return met


class Editor:
    def __init__(self, folder: Path):
        self.folder = folder
        self.texts, self.versions = {}, {}
        self.published, self.statuses, self.affected, self.watchers, self.refreshed = [], [], [], [], []
        converter = converters.get_converter  # pygls's own would turn every unknown object into a new class
        self.client = pytest_lsp.LanguageClient(converter_factory=converter)
        recorders = {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda params: self.published.append(params),
            "tieout/status": lambda params: self.statuses.append(params),
            "tieout/affected": lambda params: self.affected.append(params),
            types.CLIENT_REGISTER_CAPABILITY: lambda params: self.watchers.extend(params.registrations),
            types.WORKSPACE_SEMANTIC_TOKENS_REFRESH: lambda _: self.refreshed.append("tokens"),
            types.WORKSPACE_INLAY_HINT_REFRESH: lambda _: self.refreshed.append("hints"),
        }
        register_lsp_features(self.client, DEFAULT_CLIENT_FEATURES | recorders)

    async def start(self, profile, options, folders, encoding):
        await self.client.start_io(*SERVER)
        capabilities = capabilities_of(profile)
        if encoding:
            capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
        roots = [types.WorkspaceFolder(self.uri(name), name) for name in folders]
        params = types.InitializeParams(capabilities, initialization_options=options, workspace_folders=roots)
        self.server = (await self.client.initialize_session(params)).capabilities
        self.encoding = types.PositionEncodingKind(self.server.position_encoding).value

    # Files and texts

    def uri(self, name):
        return name if ":" in name else (self.folder / name).resolve().as_uri()

    def id(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def write(self, name, content):
        """Writes to disk, as a pipeline would, and tells the server if it asked to be told."""
        path = self.folder / name
        kind = types.FileChangeType.Changed if path.exists() else types.FileChangeType.Created
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=1)).encode())
        if self.watchers:
            events = [types.FileEvent(self.uri(name), kind)]
            self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))

    def open(self, name, text=None, language="markdown"):
        """With a text, the file is written first."""
        if text is None:
            text = (self.folder / name).read_bytes().decode()
        elif ":" not in name:
            self.write(name, text)
        self.texts[name], self.versions[name] = text, 1
        item = types.TextDocumentItem(self.uri(name), language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def splice(self, name, *edits):
        """Each edit is (start, end, text), in the text as the edits before it left it."""
        changes = []
        for start, end, new in edits:
            where = types.Range(self.position(name, start), self.position(name, end))
            changes.append(types.TextDocumentContentChangePartial(where, new))
            self.texts[name] = self.texts[name][:start] + new + self.texts[name][end:]
        self.versions[name] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[name], self.uri(name))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def replace(self, name, old, new):
        start = self.texts[name].index(old)
        self.splice(name, (start, start + len(old), new))

    def save(self, name):
        self.write(name, self.texts[name])
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.id(name)))

    def close(self, name):
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.id(name)))
        del self.texts[name]

    def configure(self, **section):
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams({"tieout": section}))

    def apply(self, edit):
        """Applies a workspace edit, opening the files that it names."""
        edit = CONVERTER.structure(edit, types.WorkspaceEdit) if isinstance(edit, dict) else edit
        changes = dict(edit.changes or {})
        for change in edit.document_changes or ():
            if isinstance(change, types.CreateFile):
                self.write(self._name_of(change.uri), "")
            else:
                changes[change.text_document.uri] = change.edits
                assert change.text_document.version in (
                    None,
                    self.versions.get(self._name_of(change.text_document.uri)),
                )
        for uri, edits in changes.items():
            self.apply_edits(self._name_of(uri), edits)

    def apply_edits(self, name, edits):
        if name not in self.texts:
            self.open(name)
        splices = [(*self.offsets(name, edit.range), edit.new_text) for edit in edits]
        self.splice(name, *sorted(splices, reverse=True))

    def _name_of(self, uri):
        return uri.removeprefix(self.uri(".") + "/")

    # Positions, worked out independently of the server's code

    def text(self, name):
        return self.texts[name] if name in self.texts else (self.folder / name).read_bytes().decode()

    def position(self, name, offset):
        codec, unit = CODECS[self.encoding]
        lines = re.split(r"\r\n|\r|\n", self.text(name)[:offset])
        return types.Position(len(lines) - 1, len(lines[-1].encode(codec)) // unit)

    def offsets(self, name, where):
        codec, unit = CODECS[self.encoding]
        text = self.text(name)
        starts = [0, *(found.end() for found in re.finditer(r"\r\n|\r|\n", text))]
        return [
            starts[at.line] + len(text[starts[at.line] :].encode(codec)[: at.character * unit].decode(codec))
            for at in (where.start, where.end)
        ]

    def at(self, name, words):
        """The position where the words start, or where they have a `|`."""
        return self.position(name, self.text(name).index(words.replace("|", "")) + max(words.find("|"), 0))

    def words(self, name, where):
        where = CONVERTER.structure(where, types.Range) if isinstance(where, dict) else where
        return self.text(name)[slice(*self.offsets(name, where))]

    def located(self, location):
        name = self._name_of(location.uri)
        return name, self.words(name, location.range)

    # What the server says

    def pushed(self, name):
        return next((params for params in reversed(self.published) if params.uri == self.uri(name)), None)

    async def diagnostics(self, name):
        """Those of the current version."""
        if self.server.diagnostic_provider:
            params = types.DocumentDiagnosticParams(self.id(name))
            return list((await self.client.text_document_diagnostic_async(params)).items)
        await until(lambda: (pushed := self.pushed(name)) and pushed.version == self.versions[name])
        return list(self.pushed(name).diagnostics)

    async def findings(self, name):
        return [(each.code, self.words(name, each.range)) for each in await self.diagnostics(name)]

    async def comes_to(self, name, codes):
        """Waits until the pushed diagnostics have these codes."""
        await until(lambda: (pushed := self.pushed(name)) and [each.code for each in pushed.diagnostics] == codes)
        return list(self.pushed(name).diagnostics)

    async def status(self, name):
        wanted = (self.uri(name), self.versions[name])
        return await until(
            lambda: next((s for s in reversed(self.statuses) if (s["uri"], s["version"]) == wanted), None)
        )

    async def actions(self, name, words, *, only=None, automatic=False, select=False):
        start = self.at(name, words)
        end = self.at(name, words + "|") if select else start
        trigger = types.CodeActionTriggerKind.Automatic if automatic else types.CodeActionTriggerKind.Invoked
        params = types.CodeActionParams(
            self.id(name), types.Range(start, end), types.CodeActionContext([], only, trigger)
        )
        return {action.title: action for action in await self.client.text_document_code_action_async(params)}

    async def fix(self, name, words, title, **options):
        """Applies the first action whose title starts so."""
        actions = await self.actions(name, words, **options)
        matching = [action for offered, action in actions.items() if offered.startswith(title)]
        assert matching, list(actions)
        self.apply(matching[0].edit)

    async def command(self, command, name=None, **argument):
        argument |= {"uri": self.uri(name)} if name else {}
        params = types.ExecuteCommandParams(f"tieout.server.{command}", [argument])
        return await self.client.workspace_execute_command_async(params)


@asynccontextmanager
async def editing(folder, profile="vscode", *, options=None, folders=(".",), encoding=None):
    editor = Editor(folder)
    await editor.start(profile, options, folders, encoding)
    try:
        yield editor
        assert [each.message for each in editor.client.log_messages if each.type == types.MessageType.Error] == []
    finally:
        await editor.client.shutdown_session()
        await editor.client.stop()
