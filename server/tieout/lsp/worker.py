"""All that is too slow for the event loop."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar, TypeVarTuple

from tieout.claims.results import Result
from tieout.facts.model import DataError
from tieout.facts.text import decode
from tieout.lsp.checked import Checked, present
from tieout.lsp.places import Places
from tieout.lsp.texts import Text
from tieout.lsp.trust import ConfinedFiles
from tieout.project.baselines import History
from tieout.project.config_file import CONFIG_NAMES
from tieout.project.documents import read_source
from tieout.project.files import Dependencies, FileError, Files, read_bytes
from tieout.project.links import links_of
from tieout.project.report import DocumentReport
from tieout.project.workspace import Workspace
from tieout.prose.model import DocumentError
from tieout.prose.positions import Encoding
from tieout.prose.readers import DOCUMENT_SUFFIXES, read_document

REST_PER_LOOK = 20  # so that watching takes no more than a twentieth of a core
LONGEST_REST_SECONDS = 5.0

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class Worker:
    """A checker's caches are not thread-safe, so one thread does all the checking, in the order asked."""

    def __init__(self, folders: Callable[[], Sequence[Path]], encoding: Encoding, is_trusted: bool) -> None:
        self.files = Files() if is_trusted else ConfinedFiles(folders)
        self.workspace = Workspace(baselines=History(asks_git=is_trusted), files=self.files)
        self.places = Places(self.files, encoding)
        self._folders = folders
        self._encoding = encoding
        self._checking = ThreadPoolExecutor(1, "check")
        self._reading = ThreadPoolExecutor(4, "read")

    def run(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> asyncio.Future[T]:
        """On the checking thread. A job that is cancelled before it starts never runs."""
        return asyncio.get_running_loop().run_in_executor(self._checking, job, *arguments)

    def read(self, job: Callable[[*Arguments], T], *arguments: *Arguments) -> asyncio.Future[T]:
        """Beside the checking thread, for a job that only reads files and finished checks."""
        return asyncio.get_running_loop().run_in_executor(self._reading, job, *arguments)

    async def outdated(self, seen: Sequence[Dependencies]) -> tuple[list[bool], float]:
        """Which of them have changed, and how many seconds to rest before looking again."""

        def look() -> tuple[list[bool], float]:
            start = time.thread_time()
            changed = [self.workspace.changed(dependencies) for dependencies in seen]
            return changed, min(REST_PER_LOOK * (time.thread_time() - start), LONGEST_REST_SECONDS)

        return await self.read(look) if seen else ([], 0)

    def check(self, text: Text) -> Checked:
        if text.path and text.path.name in CONFIG_NAMES:
            # An empty document beside a config brings out its faults and those of its data.
            report = self.workspace.check(None, "", folder=text.path.parent)
        elif text.suffix or (text.path and text.path.suffix.lower() in DOCUMENT_SUFFIXES) or _links_itself(text):
            report = self.workspace.check(text.path, text.content, name=text.name, folder=self.folder_of(text))
        else:
            report = DocumentReport(text.path, linked=False)
        return self._present(text, report)

    def check_closed(self, path: Path) -> Checked:
        """The document is among its own dependencies, as no editor tells us when it changes."""
        version = self.files.version(path)
        report = self.workspace.check(path) if self.may_read(path) else DocumentReport(path, linked=False)
        report.dependencies.files[path] = version
        return self._present(Text(path.as_uri(), report.document.source, self._encoding), report)

    def _present(self, text: Text, report: DocumentReport) -> Checked:
        try:
            return present(text, report, self.places)
        except Exception as error:  # a fault of ours in one document must not cost the others
            report.result, report.other_findings = Result(), ()
            report.fail(error)
            return present(text, report, self.places)

    def folder_of(self, text: Text) -> Path | None:
        """An untitled document is taken to be in the first workspace folder."""
        return text.path.parent if text.path else next(iter(self._folders()), None)

    def data_files_of(self, path: Path) -> set[Path]:
        """The files that a closed document may be linked to, found without loading them."""
        try:
            self.files.admit(path)
            document = read_document(str(path), read_source(path))
            links = links_of((), document, path.parent, self.workspace.config_for(path.parent))
            for link in links:
                self.files.admit(link.target)
            return {file for link in links for file in link.files(Dependencies())}
        except Exception:  # one document must not end the search, and checking it says what is wrong
            return set()

    def lay_over(self, path: Path, content: str | None) -> None:
        """A buffer stands in for its file only while it has unsaved edits, so that it never hides a rerun."""
        self.workspace.set_overlay(path, None if content is None or self._is_saved(path, content) else content)

    def _is_saved(self, path: Path, content: str) -> bool:
        try:
            self.files.admit(path)
            saved = decode(read_bytes(path))
        except (FileError, DataError):
            return False
        return saved.rstrip().splitlines() == content.rstrip().splitlines()

    def may_read(self, path: Path) -> bool:
        try:
            self.files.admit(path)
        except FileError:
            return False
        return path.exists()


def _links_itself(text: Text) -> bool:
    """Editors call every unknown file plain text, so a project's config alone does not make it a report."""
    try:
        return bool(read_document(text.name, text.content).links)
    except DocumentError:
        return False
