"""Reads a data file of any format."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePath

from tieout.facts import limits
from tieout.facts.datafile import DataFile
from tieout.facts.model import DataError
from tieout.facts.spelling import AmbiguousError, Spelling

__all__ = ["SUFFIXES", "DataError", "DataFile", "read_data"]

# A format's module is imported when it is first needed, as its library takes time to load.
_FORMATS = {
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".yaml": "yaml",
    ".yml": "yaml",
    ".toml": "toml",
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}
SUFFIXES = tuple(_FORMATS)
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_CONFLICT = b"\n<<<<<<< "


def read_data(name: str, content: bytes, decimal_mark: str | None = None, date_order: str | None = None) -> DataFile:
    """The facts in a file, whose name gives its format. The settings are those of `Spelling`."""
    try:
        kind = _FORMATS.get(PurePath(name).suffix.lower())
        if kind is None:
            raise DataError(f"this is not a kind of data file that can be read ({', '.join(SUFFIXES)})")
        if len(content) > limits.MAX_FILE_BYTES:
            raise DataError(f"the file is larger than {limits.MAX_FILE_BYTES // 2**20} MB, which is the limit")
        if not content.removeprefix(b"\xef\xbb\xbf").strip():
            raise DataError("the file is empty")
        if content.startswith(_LFS_POINTER):
            raise DataError("the file is only a Git LFS pointer; run `git lfs pull`")
        if kind != "xlsx" and (conflict := (b"\n" + content).find(_CONFLICT)) >= 0:
            raise DataError("the file holds an unresolved merge conflict", content.count(b"\n", 0, conflict) + 1)
        read = getattr(import_module(f"tieout.facts.{kind}_format"), f"read_{kind}")
        with _garbage_collection_paused():
            data: DataFile = read(name, content, Spelling(decimal_mark, date_order))
    except AmbiguousError as error:
        line = content.count(b"\n", 0, max(content.find(error.text.encode()), 0)) + 1
        raise DataError(str(error), line, name) from None
    except DataError as error:
        raise DataError(error.cause, error.line, name) from None
    return data


@contextmanager
def _garbage_collection_paused() -> Iterator[None]:
    """Reading makes many objects and no cycles, so looking for cycles meanwhile only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
