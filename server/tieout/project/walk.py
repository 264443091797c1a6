"""The documents below a folder."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

from tieout.project.files import FileError, absolute, is_hidden, read_bytes
from tieout.prose.readers import DOCUMENT_SUFFIXES

MAX_IGNORE_BYTES = 2**20
_NEVER_ENTERED = frozenset(["node_modules", "site-packages", "__pycache__"])

Ignores = tuple[tuple[str, GitIgnoreSpec], ...]  # each with the folder it is relative to, the innermost first


def walk(folder: Path) -> Iterator[Path]:
    """In order of name, spelled as `folder` is. A folder that cannot be listed is yielded, so that it is reported."""
    pending = [(folder, _inherited(absolute(folder)))]
    while pending:
        current, ignores = pending.pop()
        try:
            with os.scandir(current) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError:
            yield current
            continue
        here = absolute(current)
        ignores = _read_ignores(here) + (() if any(e.name == ".git" for e in entries) else ignores)
        prefix, below = _prefix(here), []
        for entry in entries:
            if is_hidden(entry.name):
                continue
            path = current / entry.name
            if entry.is_dir(follow_symlinks=False):
                if entry.name not in _NEVER_ENTERED and not _is_ignored(f"{prefix}{entry.name}/", ignores):
                    below.append((path, ignores))
            elif path.suffix.lower() in DOCUMENT_SUFFIXES and not _is_ignored(prefix + entry.name, ignores):
                yield path
        pending += reversed(below)


def _inherited(folder: Path) -> Ignores:
    """The rules from above, up to the top of the repository. A folder that was asked for is walked even if ignored."""
    ignores: Ignores = ()
    for parent in folder.parents:
        ignores += _read_ignores(parent)
        if os.path.lexists(parent / ".git"):
            return () if _is_ignored(_prefix(folder), ignores) else ignores
    return ()


def _read_ignores(folder: Path) -> Ignores:
    try:
        lines = read_bytes(folder / ".gitignore", MAX_IGNORE_BYTES).decode("utf-8-sig", "replace").splitlines()
    except FileError:
        return ()
    return ((_prefix(folder), GitIgnoreSpec.from_lines(filter(_is_pattern, lines))),)


def _is_pattern(line: str) -> bool:
    """git passes over a line that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True


def _prefix(folder: Path) -> str:
    return folder.as_posix().rstrip("/") + "/"


def _is_ignored(path: str, ignores: Ignores) -> bool:
    verdicts = (spec.check_file(path.removeprefix(prefix)).include for prefix, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
