"""Data files and the checkers built on them, each made once per version."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from tieout.checks.checker import Checker
from tieout.facts.datafile import DataFile
from tieout.facts.factset import combine
from tieout.facts.model import DataError
from tieout.facts.readers import read_data
from tieout.project.config import Config
from tieout.project.files import FileError, Files, Version, read_bytes

# Of the files and checkers that no open document is using.
KEPT = 64
FACTS_KEPT = 500_000

T = TypeVar("T")


class Data(NamedTuple):
    """One version of a data file."""

    path: Path
    version: Version
    file: DataFile


Snapshot = tuple[Data, ...]  # one version of all that a document links


def parse(path: Path, content: bytes, config: Config) -> Data:
    return Data(path, hash(content), read_data(str(path), content, config.decimal_mark, config.date_order))


def build_checker(snapshot: Snapshot, config: Config) -> Checker:
    facts = combine([data.file for data in snapshot], config.units)
    facts.sources = {**facts.sources, **config.registry}
    return Checker(facts, config.settings)


def versions(snapshot: Snapshot) -> tuple[tuple[Path, Version], ...]:
    return tuple((data.path, data.version) for data in snapshot)


def count_facts(snapshot: Snapshot) -> int:
    return sum(len(data.file.facts) for data in snapshot)


class Latest(Generic[T]):
    """Keeps one version of each thing, and drops those unused for longest once they hold too many facts."""

    def __init__(self, most: int, weigh: Callable[[T], int]) -> None:
        self._most, self._weigh = most, weigh
        self._weight = 0
        self._known: dict[Hashable, tuple[Hashable, T]] = {}

    def get(self, name: Hashable, version: Hashable, make: Callable[[], T]) -> T:
        known = self._known.get(name)
        value = known[1] if known and known[0] == version else make()
        self._drop(name)
        while self._known and (len(self._known) >= self._most or self._weight > FACTS_KEPT):
            self._drop(next(iter(self._known)))
        self._known[name] = (version, value)
        self._weight += self._weigh(value)
        return value

    def _drop(self, name: Hashable) -> None:
        if known := self._known.pop(name, None):
            self._weight -= self._weigh(known[1])


class DataStore:
    def __init__(self, files: Files) -> None:
        self._files = files
        # These live as long as a report or a baseline holds them, or they are among the latest used.
        self._read: WeakValueDictionary[Hashable, DataFile] = WeakValueDictionary()
        self._built: WeakValueDictionary[Hashable, Checker] = WeakValueDictionary()
        self._latest_files = Latest[DataFile](KEPT, lambda file: len(file.facts))
        self._faults: dict[Path, tuple[Hashable, DataError]] = {}
        self._latest_checkers = Latest[Checker](KEPT, lambda checker: len(checker.facts.facts))

    def load(self, path: Path, config: Config, saved: bool = False) -> Data:
        """Raises DataError. With `saved`, an unsaved text is passed over."""
        version = self._files.saved_version(path) if saved else self._files.version(path)
        key = (path, version, config.decimal_mark, config.date_order)
        if file := self._read.get(key):
            return Data(path, version, file)
        if path not in self._faults or self._faults[path][0] != key:
            try:
                data = parse(path, read_bytes(path) if saved else self._files.read(path), config)
            except FileError as error:
                raise DataError(str(error), 0, str(path)) from None
            except DataError as error:
                self._faults[path] = (key, DataError(*error.args))
            else:
                self._read[path, data.version, config.decimal_mark, config.date_order] = data.file
                self._latest_files.get(path, data.version, lambda: data.file)
                return data
        raise DataError(*self._faults[path][1].args)

    def checker(self, snapshot: Snapshot, config: Config, config_path: Path | None) -> Checker:
        key = (versions(snapshot), config)
        checker = self._built[key] = self._built.get(key) or build_checker(snapshot, config)
        return self._latest_checkers.get((*(data.path for data in snapshot), config_path), key, lambda: checker)
