"""A model's answers, kept in the user's cache folder."""

from __future__ import annotations

import os
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from tieout.project.documents import write_atomically
from tieout.project.files import FileError

LIFETIME = 30 * 24 * 3600  # seconds


class AnswerCache:
    """One file an answer. A cache that cannot be read or written only costs calls."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder or Path(os.environ.get("TIEOUT_CACHE_DIR") or user_cache_path("tieout")) / "answers"
        self._is_swept = False

    def get(self, key: str) -> str | None:
        path = self._folder / f"{key}.json"
        with suppress(OSError, UnicodeDecodeError):
            return None if _has_expired(path) else path.read_text(encoding="utf-8")
        return None

    def put(self, key: str, value: str) -> None:
        with suppress(OSError, FileError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # answers quote confidential text
            write_atomically(self._folder / f"{key}.json", value.encode())
            if not self._is_swept:
                self._is_swept = True
                for path in filter(_has_expired, self._folder.glob("*.json")):
                    path.unlink(missing_ok=True)


def _has_expired(path: Path) -> bool:
    return time.time() - path.stat().st_mtime > LIFETIME
