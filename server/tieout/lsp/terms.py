"""The quick fix that remembers a name, by writing `[terms]` in the project's config."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from tieout.checks.naming import Name, names_to_learn
from tieout.claims.results import Fix
from tieout.facts.text import decode
from tieout.language.spans import Span
from tieout.lsp.checked import Checked
from tieout.lsp.session import Session
from tieout.lsp.texts import Text
from tieout.lsp.workspace_edits import creation_of, edit_of
from tieout.project.config_file import CONFIG_NAMES


def remembering(session: Session, checked: Checked, selection: Span) -> Iterator[tuple[str, types.WorkspaceEdit]]:
    """Titles and edits. For the checking thread."""
    report, folder = checked.report, checked.text.path and checked.text.path.parent
    file = report.config_file
    if file:
        saved = Text(file.path.as_uri(), decode(file.content), session.encoding)
        config = session.data_texts.get(file.path, saved)
        if config.content.split() != saved.content.split():
            return  # the buffer is not what was checked, and may not even be TOML
    elif folder and not session.worker.workspace.config_for(folder):
        config = Text((folder / CONFIG_NAMES[0]).as_uri(), "", session.encoding)
    else:
        return  # a new config here would hide the one that leaves this document out
    for name in names_to_learn(report.checker.prose, report.document, selection) if report.checker else ():
        fixes = [_difference(config.content, with_name(config.content, name, config.name))]
        if edit := edit_of(session, config, fixes) if file else creation_of(session, config, fixes):
            yield f"Remember “{name.words}” as a name for {name.part}", edit


def with_name(content: str, name: Name, file_name: str) -> str:
    """The config with the name added, and its comments and layout as they were."""
    import tomlkit

    document = tomlkit.parse(content)
    table: Any = document
    for key in ("tool", "tieout") if file_name == "pyproject.toml" else ():
        table = table[key]
    if "terms" not in table:
        table["terms"] = {name.part: [name.words]}
    elif isinstance(known := table["terms"].get(name.part), list):
        known.append(name.words)
    else:
        table["terms"][name.part] = [*filter(None, [known]), name.words]
    return tomlkit.dumps(document)


def _difference(old: str, new: str) -> Fix:
    start = _shared(old, new)
    kept = _shared(old[start:][::-1], new[start:][::-1])
    return Fix("", Span(start, len(old) - kept), new[start : len(new) - kept])


def _shared(one: str, other: str) -> int:
    """The length of their common beginning."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
