"""Reading files and matching globs, and telling cheaply when either would give something new."""

from __future__ import annotations

import os
import re
import stat
import time
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from tieout.facts.limits import MAX_FILE_BYTES

MAX_GLOB_MATCHES = 10_000
Version = int | str  # a hash of the content, or why there is none

_WILDCARD = re.compile(r"[*?\[]")
_SECOND = 10**9


class FileError(Exception):
    """The message is the cause, without the file's name."""

    @classmethod
    def of(cls, error: OSError | ValueError) -> FileError:
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            return cls("there is no such file")
        cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
        return cls(cause[:1].lower() + cause[1:])


def absolute(path: str | Path) -> Path:
    """Symbolic links are kept, so that a file has the name that the editor knows it by."""
    return Path(os.path.normpath(Path(path).absolute()))


def relative(path: str | Path, folder: Path) -> str:
    """A path for a message."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another drive
        return str(path)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Only a regular file is opened: a pipe would block, and a device may never end."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "folder" if stat.S_ISDIR(status.st_mode) else "device, pipe or socket"
            raise FileError(f"it is a {kind}, not a file")
        if status.st_size > limit:
            raise FileError(f"the file is larger than {limit // 2**20} MB, which is the limit")
        with path.open("rb") as file:
            return file.read(status.st_size)
    except (OSError, ValueError) as error:
        raise FileError.of(error) from None


def expand(folder: Path, pattern: str) -> tuple[Path, ...]:
    """The files that a path or glob names, sorted. A plain path is returned whether or not it exists."""
    whole = absolute(folder / pattern)
    if not is_glob(pattern) or os.path.lexists(whole):
        return (whole,)
    parts = Path(pattern + "/*" if pattern.endswith("**") else pattern).parts
    fixed = next(index for index, part in enumerate(parts) if is_glob(part))
    root = absolute(folder.joinpath(*parts[:fixed]))
    try:
        found = (path for path in root.glob("/".join(parts[fixed:])) if _is_visible_file(path, root))
        matches = sorted(islice(found, MAX_GLOB_MATCHES + 1))
    except (OSError, ValueError) as error:
        raise FileError.of(error) from None
    if len(matches) > MAX_GLOB_MATCHES:
        raise FileError(f"it matches more than {MAX_GLOB_MATCHES:,} files, which is the limit")
    return tuple(matches)


def is_glob(pattern: str) -> bool:
    return _WILDCARD.search(pattern) is not None


def _is_visible_file(path: Path, root: Path) -> bool:
    return not any(map(is_hidden, path.parts[len(root.parts) :])) and not path.is_dir()


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))  # the second is the lock file of an open Word or Excel document


@dataclass(slots=True)
class Dependencies:
    """What a check looked at and what it saw, the files that were not there included."""

    files: dict[Path, Version] = field(default_factory=dict)
    globs: dict[tuple[Path, str], tuple[Path, ...] | None] = field(default_factory=dict)

    def expand(self, folder: Path, pattern: str) -> tuple[Path, ...]:
        if not is_glob(pattern):
            return expand(folder, pattern)
        self.globs[folder, pattern] = None
        matches = self.globs[folder, pattern] = expand(folder, pattern)
        return matches


class Files:
    """The disk, with an editor's unsaved texts laid over it."""

    def __init__(self) -> None:
        self.overlays: dict[Path, bytes] = {}
        self._versions: dict[Path, tuple[tuple[int, ...], Version]] = {}

    def admit(self, path: Path) -> None:
        """Raises FileError for a path or glob that is out of bounds. Only an untrusted workspace has any."""

    def read(self, path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
        overlay = self.overlays.get(path)
        return read_bytes(path, limit) if overlay is None else overlay

    def version(self, path: Path) -> Version:
        overlay = self.overlays.get(path)
        return self.saved_version(path) if overlay is None else hash(overlay)

    def saved_version(self, path: Path) -> Version:
        """Costs one `stat` while the file stays as it is."""
        try:
            status = path.stat()
        except (OSError, ValueError) as error:
            return str(FileError.of(error))
        stamp = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        known = self._versions.get(path)
        if known and known[0] == stamp:
            return known[1]
        # A second write within one tick of the file system's clock would leave the same stamp.
        tick = _SECOND // 20 if status.st_mtime_ns % _SECOND else 2 * _SECOND
        is_settled = abs(time.time_ns() - status.st_mtime_ns) > tick
        try:
            version: Version = hash(read_bytes(path))
        except FileError as error:
            return str(error)
        if is_settled:
            self._versions[path] = (stamp, version)
        return version

    def changed(self, dependencies: Dependencies) -> bool:
        return any(self.version(path) != version for path, version in dependencies.files.items()) or any(
            _matches(*glob) != matches for glob, matches in dependencies.globs.items()
        )


def _matches(folder: Path, pattern: str) -> tuple[Path, ...] | None:
    try:
        return expand(folder, pattern)
    except FileError:
        return None
