"""Linking a document: which nearby files explain its figures, and the edit that links one."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tieout.claims.results import Fix
from tieout.edits.links import add_link
from tieout.facts.readers import SUFFIXES
from tieout.lsp.checked import Checked
from tieout.lsp.progress import Progress
from tieout.lsp.session import Session
from tieout.lsp.texts import Text
from tieout.project.config_file import CONFIG_NAMES
from tieout.project.files import Files, is_hidden, relative
from tieout.project.workspace import Workspace
from tieout.prose.model import Link

MOST_FOLDERS = 300
MOST_TRIED = 30
MOST_PROPOSED = 10
LARGEST_BYTES = 2 * 2**20
_NOT_DATA = re.compile(r"node_modules|site-packages|__pycache__|venv|(?:package|[tj]sconfig).*\.json|.*[-.]lock\..*")
_PLAIN_PATH = re.compile(r"[\w./-]+")


class Candidate(NamedTuple):
    path: str  # relative to the document
    explained: int
    figures: int


async def candidates(session: Session, text: Text) -> list[Candidate]:
    """The best first and, of equals, the nearest."""
    worker, found = session.worker, []
    if not (folder := worker.folder_of(text)) or not worker.may_read(folder):
        return []
    async with Progress(session.server, "Looking for data") as progress:
        paths = await worker.read(lambda: list(islice(_nearby(folder, session.folders), MOST_TRIED)))
        for done, path in enumerate(paths):
            progress.report(done, len(paths), path.name)
            found.append(await worker.run(_tried, text, folder, path, worker.files))
    readable = [candidate for candidate in found if candidate]
    figures = max((candidate.figures for candidate in readable), default=0)
    best = sorted(readable, key=lambda candidate: -candidate.explained)[:MOST_PROPOSED]
    return [candidate._replace(figures=figures) for candidate in best]


def link_fix(checked: Checked, path: str) -> Fix:
    """The path takes the place of a link that is broken."""
    fix, link = add_link(checked.report.document, path), broken_link(checked)
    return Fix(fix.title, link.span, path) if link and _PLAIN_PATH.fullmatch(path) else fix


def broken_link(checked: Checked) -> Link | None:
    broken = {finding.span for finding in checked.findings if finding.code == "broken-link"}
    return next((link for link in checked.report.document.links if link.span in broken), None)


def _tried(text: Text, folder: Path, path: Path, files: Files) -> Candidate | None:
    report = Workspace([str(path)], files=files).check(
        text.path, text.content, name=text.name, folder=folder, insist=True
    )
    verdicts = [claim.verdict for claim in report.result.claims if claim.figure]
    return Candidate(relative(path, folder), verdicts.count("supported"), len(verdicts)) if report.checker else None


def _nearby(start: Path, roots: Sequence[Path]) -> Iterator[Path]:
    """Data files by how many steps away they are, never going up out of the workspace."""
    pending, seen = deque([start]), {start}
    for _ in range(MOST_FOLDERS):
        if not pending:
            return
        folder = pending.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = [each for each in listing if not is_hidden(each.name) and not _NOT_DATA.fullmatch(each.name)]
            entries.sort(key=lambda entry: entry.name)
            yield from (Path(entry) for entry in entries if _may_be_data(entry))
        except OSError:
            continue
        above = [folder.parent] if any(folder.parent.is_relative_to(root) for root in roots) else []
        neighbours = [Path(entry) for entry in entries if entry.is_dir(follow_symlinks=False)] + above
        pending += [each for each in neighbours if each not in seen]
        seen.update(neighbours)


def _may_be_data(entry: os.DirEntry[str]) -> bool:
    is_named_so = entry.name.lower().endswith(SUFFIXES) and entry.name not in CONFIG_NAMES
    return is_named_so and entry.is_file() and entry.stat().st_size <= LARGEST_BYTES
