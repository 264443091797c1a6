"""Earlier versions of the data, against which a figure can be known to be stale."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

from tieout.checks.checker import Checker
from tieout.facts.model import DataError
from tieout.facts.readers import SUFFIXES
from tieout.project.config import Config
from tieout.project.data import KEPT, Data, Latest, Snapshot, build_checker, count_facts, parse, versions
from tieout.project.files import FileError, read_bytes

VERSIONS_KEPT = 12
EARLIER_FACTS_KEPT = 300_000


class BaselineError(Exception):
    """The message names the cause."""


class Present(NamedTuple):
    link: Hashable  # names the data over time
    current: Snapshot
    saved: Snapshot  # without unsaved edits
    config: Config
    checker: Checker


class Baselines(Protocol):
    def before(self, now: Present) -> Sequence[Checker]:
        """The latest first."""


class Since:
    """What the user named: earlier copies of the data files, a folder of them, or a git revision."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._known = Latest[list[Checker]](KEPT, lambda found: sum(len(c.facts.facts) for c in found))

    def before(self, now: Present) -> Sequence[Checker]:
        return self._known.get(
            now.link, (versions(now.current), now.config), lambda: self._read(now.current, now.config)
        )

    def _read(self, current: Snapshot, config: Config) -> list[Checker]:
        from tieout.project.git import GitError

        snapshots: list[Snapshot] = []
        copies: dict[Path, Data] = {}
        for name in self.names:
            try:
                if Path(name).is_dir():
                    snapshots.append(_in_folder(Path(name), current, config))
                elif Path(name).exists():
                    copies |= _copy_of(Path(name), current, config)
                else:
                    snapshots.append(_at_revision(name, current, config))
            except GitError as error:
                raise BaselineError(f"--since {name}: there is no such file, and {error}") from None
            except DataError as error:
                cause = f"{Path(error.file).name}:{error.line}: {error.cause}"
                raise BaselineError(f"--since {name}: {cause}") from None
            except FileError as error:
                raise BaselineError(f"--since {name}: {error}") from None
        if copies:
            snapshots.insert(0, tuple(copies.get(data.path, data) for data in current))
        return [build_checker(snapshot, config) for snapshot in snapshots if snapshot]


def _in_folder(folder: Path, current: Snapshot, config: Config) -> Snapshot:
    """A file is found by the longest end of its path that the folder holds."""
    found = []
    for data in current:
        endings = (folder.joinpath(*data.path.parts[start:]) for start in range(1, len(data.path.parts)))
        if copy := next(filter(Path.exists, endings), None):
            found.append(_earlier(data, read_bytes(copy), config))
    return tuple(found)


def _copy_of(copy: Path, current: Snapshot, config: Config) -> dict[Path, Data]:
    """The copy stands for the linked file with its name, else for the one that shares most keys with it."""
    content = read_bytes(copy)
    suffix = copy.suffix if copy.suffix.lower() in SUFFIXES else None  # kpis.json.bak
    candidates = [data for data in current if data.path.name == copy.name] or current
    keys = parse(copy.with_suffix(suffix or candidates[0].path.suffix), content, config).file.by_key.keys()
    shared = [len(keys & data.file.by_key.keys()) for data in candidates]
    if not max(shared):
        return {}
    if shared.count(max(shared)) > 1:
        raise FileError("it could be a copy of several linked files; give it the name of the one it stands for")
    path = candidates[shared.index(max(shared))].path
    return {path: parse(path.with_suffix(suffix or path.suffix), content, config)}


def _at_revision(revision: str, current: Snapshot, config: Config) -> Snapshot:
    from tieout.project.git import read_at

    contents = read_at(revision, [data.path for data in current])
    return tuple(_earlier(data, contents[data.path], config) for data in current if data.path in contents)


def _earlier(data: Data, content: bytes, config: Config) -> Data:
    return data if hash(content) == data.version else parse(data.path, content, config)


@dataclass(slots=True)
class _Version:
    snapshot: Snapshot
    config: Config | None = None
    checker: Checker | None = None

    def checker_for(self, config: Config) -> Checker:
        if self.checker is None or self.config is not config:
            self.config, self.checker = config, build_checker(self.snapshot, config)
        return self.checker


@dataclass(slots=True)
class History:
    """For an editor: the saved versions seen while it runs, and the one in git's HEAD when it began."""

    asks_git: bool = True
    _seen: dict[Hashable, list[_Version]] = field(default_factory=dict)  # the latest first

    def before(self, now: Present) -> Sequence[Checker]:
        link, current, saved, config, checker = now
        if link not in self._seen:
            committed = _committed(current, config) if self.asks_git else ()
            self._seen[link] = [_Version(committed)] if committed else []
        seen = self._seen[link]
        if saved and (not seen or versions(seen[0].snapshot) != versions(saved)):
            seen[:] = [_Version(saved), *(each for each in seen if versions(each.snapshot) != versions(saved))]
            _thin_out(seen)
        if seen and versions(seen[0].snapshot) == versions(current):
            seen[0].config, seen[0].checker = config, checker  # it knows the document, so a rerun is quick
        return [each.checker_for(config) for each in seen if versions(each.snapshot) != versions(current)]


def _committed(current: Snapshot, config: Config) -> Snapshot:
    from tieout.project.git import GitError

    try:
        return _at_revision("HEAD", current, config)
    except (GitError, DataError):
        return ()


def _thin_out(seen: list[_Version]) -> None:
    """The oldest version stays: a report that nobody has touched since still rests on it."""
    while len(seen) > 3 and (
        len(seen) > VERSIONS_KEPT or sum(count_facts(each.snapshot) for each in seen) > EARLIER_FACTS_KEPT
    ):
        del seen[-2]
