"""Which data a document is linked to."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tieout.facts.readers import SUFFIXES
from tieout.language.spans import Span
from tieout.project.config import listed
from tieout.project.config_file import CONFIG_NAMES, ConfigFile
from tieout.project.files import Dependencies, FileError, absolute
from tieout.prose.model import Document


class DataLink(NamedTuple):
    written: str
    folder: Path | None  # what it is relative to; an untitled document may have none
    span: Span | None = None  # where the document writes it
    config_index: int | None = None  # or its position among the config's `kpis`

    @property
    def target(self) -> Path:
        """The path or glob that it names."""
        return absolute((self.folder or Path()) / self.written.replace("\\", "/"))

    def files(self, seen: Dependencies) -> tuple[Path, ...]:
        """Raises FileError."""
        pattern = self.written.replace("\\", "/")  # so that a link written on Windows holds in CI
        if not pattern:
            raise FileError("the link names no file")
        if "://" in pattern:
            raise FileError("only files can be linked; download the data first")
        if self.folder is None and not Path(pattern).is_absolute():
            raise FileError("save the document first, as the link is relative to it")
        folder = self.folder or Path()
        matches = seen.expand(folder, pattern)
        if matches == (absolute(folder / pattern),):
            return matches
        if data := tuple(p for p in matches if p.suffix.lower() in SUFFIXES and p.name not in CONFIG_NAMES):
            return data
        raise FileError("no data file matches")


def links_of(
    given: Sequence[str], document: Document, folder: Path | None, config_file: ConfigFile | None
) -> list[DataLink]:
    """The first that applies wins: the command line, the document, the config."""
    if given:
        return [DataLink(written, Path.cwd()) for written in given]
    if document.links or config_file is None:
        return [DataLink(link.path, folder, link.span) for link in document.links]
    entries = enumerate(listed(config_file.config.kpis))
    return [DataLink(written, config_file.path.parent, config_index=index) for index, written in entries]
