"""Finding and reading a project's config."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tieout.facts.model import Address, DataError, Place
from tieout.facts.readers import read_data
from tieout.facts.text import Lines, decode
from tieout.project.config import Config, listed
from tieout.project.files import Dependencies, FileError, Files, Version

CONFIG_NAMES = ("tieout.toml", "pyproject.toml")
MAX_CONFIG_BYTES = 4 * 2**20

_MENTIONS_US = re.compile(rb"tool[\s\"']*\.[\s\"']*tieout\b|^\s*tieout\s*[.=]", re.MULTILINE)
_NOT_A_REPORT = re.compile(
    r"(?:LICEN[CS]E|COPYING)[-_.].*"
    r"|(?i:change[-_]?log.*|(?:changes|history|news|licen[cs]es?|copying|notice|cmakelists)\.\w+"
    r"|.*(?:requirements|constraints).*\.txt)"
)


@dataclass(eq=False)
class ConfigFile:
    path: Path
    content: bytes
    config: Config
    faults: tuple[tuple[Place, str], ...] = ()  # with any, `config` holds the defaults

    def applies_to(self, document: Path) -> bool:
        return not self.config.include or self._includes(document.relative_to(self.path.parent).as_posix())

    def is_source(self, document: Path) -> bool:
        """A text that reports rest on is no report itself, unless `include` says so."""
        if not self.config.source_globs or (self.config.include and self.applies_to(document)):
            return False
        return self._sources(document.relative_to(self.path.parent).as_posix())

    def place(self, *address: str | int) -> Place:
        """Where an entry is written, such as ("calculations", "saving")."""
        address = (*self._prefix, *address)
        holders = (address[:depth] for depth in range(len(address), 0, -1))
        return next((self._places[holder] for holder in holders if holder in self._places), Place(str(self.path)))

    @property
    def _prefix(self) -> Address:
        return ("tool", "tieout") if self.path.name == "pyproject.toml" else ()

    @cached_property
    def _places(self) -> dict[Address, Place]:
        """A table or list is where its first value is."""
        from tieout.facts.toml_places import extents

        text = decode(self.content)
        lines, places = Lines(str(self.path), text), dict[Address, Place]()
        for address, extent in extents(text).items():
            for depth in range(len(address), 0, -1):
                places.setdefault(address[:depth], lines.place(*extent))
        return places

    @cached_property
    def _includes(self) -> Callable[[str], bool]:
        return _matcher(listed(self.config.include))

    @cached_property
    def _sources(self) -> Callable[[str], bool]:
        return _matcher(self.config.source_globs)


def _matcher(globs: list[str]) -> Callable[[str], bool]:
    """The last glob that matches decides. Under git's own rules, `!a/b` would not take a folder out of `a/**`."""
    from pathspec import GitIgnoreSpec

    def compiled(glob: str) -> GitIgnoreSpec:
        return GitIgnoreSpec.from_lines([re.sub(r"^!?(?:\./|/)?", "/", glob.replace("\\", "/"))])

    rules = [(compiled(glob), not glob.startswith("!")) for glob in reversed(globs)]
    default = all(glob.startswith("!") for glob in globs)
    return lambda path: next((is_in for spec, is_in in rules if spec.match_file(path)), default)


def is_boilerplate(document: Path) -> bool:
    """Changelogs, licences and requirements files are full of numbers that no data holds."""
    return _NOT_A_REPORT.fullmatch(document.name) is not None


def read_config(path: Path, content: bytes) -> ConfigFile | None:
    """None for a `pyproject.toml` that is silent on us."""
    if path.name == "pyproject.toml" and not _MENTIONS_US.search(content):
        return None
    import tomllib

    file = ConfigFile(path, content, Config())
    try:
        table: Any = tomllib.loads(decode(content))
    except (DataError, ValueError, RecursionError):
        return _unreadable(file)
    for name in file._prefix:
        if not isinstance(table, dict) or name not in table:
            return None
        table = table[name]
    if isinstance(table, dict) and all(name in ("kpis", "include") and _is_paths(table[name]) for name in table):
        file.config = Config(**table)
        return file
    from tieout.project.config_faults import validate

    file.config, faults = validate(table)
    file.faults = tuple((file.place(*address), message) for address, message in faults)
    return file


def _unreadable(file: ConfigFile) -> ConfigFile:
    try:
        read_data(str(file.path), file.content)
    except DataError as error:
        file.faults = ((Place(error.file, error.line, 1, error.line, 1), error.cause),)
    return file


def _is_paths(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and all(isinstance(item, str) for item in value))


class Configs:
    """Reads each version of a config once."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._known: dict[Path, tuple[Version, ConfigFile | None]] = {}

    def nearest(self, folder: Path, seen: Dependencies) -> ConfigFile | None:
        for parent in (folder, *folder.parents):
            for name in CONFIG_NAMES:
                path = parent / name
                version = seen.files[path] = self._files.version(path)
                if path not in self._known or self._known[path][0] != version:
                    self._known[path] = (version, self._read(path))
                if found := self._known[path][1]:
                    return found
        return None

    def _read(self, path: Path) -> ConfigFile | None:
        try:
            return read_config(path, self._files.read(path, MAX_CONFIG_BYTES))
        except FileError as error:
            if path.name == "pyproject.toml" or not os.path.lexists(path):
                return None
            return ConfigFile(path, b"", Config(), ((Place(str(path)), str(error)),))
