"""The disk as an untrusted workspace may see it."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from tieout.facts.limits import MAX_FILE_BYTES
from tieout.project.files import FileError, Files, Version

OUTSIDE = "it is outside the workspace, which is not trusted"


class ConfinedFiles(Files):
    """Reads nothing outside the workspace folders, by whatever symbolic link it is reached."""

    def __init__(self, folders: Callable[[], Sequence[Path]]) -> None:
        super().__init__()
        self._folders = folders

    def admit(self, path: Path) -> None:
        if not self._is_inside(path):
            raise FileError(OUTSIDE)

    def read(self, path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
        self.admit(path)
        return super().read(path, limit)

    def saved_version(self, path: Path) -> Version:
        return super().saved_version(path) if self._is_inside(path) else OUTSIDE

    def _is_inside(self, path: Path) -> bool:
        try:
            target = Path(os.path.realpath(path))
        except (OSError, ValueError):
            return False
        return any(target.is_relative_to(os.path.realpath(folder)) for folder in self._folders())
