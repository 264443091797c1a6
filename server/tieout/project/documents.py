"""Reading a document's text, and writing it back."""

from __future__ import annotations

import binascii
import codecs
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from tieout.facts.model import DataError
from tieout.facts.text import decode
from tieout.project.files import FileError, read_bytes
from tieout.prose.model import DocumentError
from tieout.prose.readers import syntax_of

MAX_TEXT_BYTES = 40 * 2**20  # room for the most characters that a document may have
_NOT_TEXT = (".pdf", ".doc", ".odt", ".pages", ".ppt", ".pptx")
_LINK_HINT = re.compile(rb"kpis|tieout:")
_CHANGED = "the file changed while it was being checked, so it was left as it is"


def read_source(path: Path) -> str:
    """The text with its own line endings and no byte-order mark. Raises FileError or DocumentError."""
    if syntax_of(path.name) == "docx":
        from tieout.prose.docx import docx_text

        return docx_text(read_bytes(path))
    if path.suffix.lower() in _NOT_TEXT:
        raise FileError("this kind of document cannot be read; check its source, or save it as .docx")
    return _decode(read_bytes(path, MAX_TEXT_BYTES))


def _decode(content: bytes) -> str:
    try:
        return decode(content)
    except DataError as error:
        raise FileError(f"line {error.line}: {error.cause}") from None


def may_hold_link(path: Path) -> bool:
    """Spares a walk from reading the documents that are none of our business, which may be huge or not even text."""
    try:
        if syntax_of(path.name) == "docx":
            return _LINK_HINT.search(read_source(path).encode()) is not None
        return _LINK_HINT.search(read_bytes(path).replace(b"\0", b"")) is not None
    except DocumentError:
        return False
    except FileError:
        return os.path.exists(path)  # noqa: PTH110 (Path.exists raises where it has no permission)


def byte_order_mark(path: Path) -> str:
    return "\ufeff" if read_bytes(path, MAX_TEXT_BYTES).startswith(codecs.BOM_UTF8) else ""


def rewrite(path: Path, old: str, new: str) -> None:
    """Replaces the text that `read_source` gave, unless the file has changed since. Raises FileError."""
    content = read_bytes(path, MAX_TEXT_BYTES)
    if _decode(content) != old:
        raise FileError(_CHANGED)
    write_atomically(path, (byte_order_mark(path) + new).encode(), content)


def write_atomically(path: Path, content: bytes, expected: bytes | None = None) -> None:
    """The file is whole at every moment, and keeps its mode and the symbolic links to it. Raises FileError."""
    target = path.resolve()
    prefix = f".tieout-{binascii.crc32(os.fsencode(target.name)):08x}-"
    temporary = target.with_name(f"{prefix}{os.urandom(6).hex()}.tmp")
    try:
        status = target.stat() if target.exists() else None
        if status and not (target.is_file() and os.access(target, os.W_OK)):
            raise FileError("it is read-only" if target.is_file() else "it is not a regular file")
        for leftover in target.parent.glob(f"{prefix}*.tmp"):  # of a run that was killed while it wrote this file
            with suppress(OSError):
                leftover.unlink()
        temporary.touch(0o600 if status else 0o666, exist_ok=False)
        try:
            with temporary.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if status:
                _copy_owner_and_mode(status, temporary)
            if expected is not None and read_bytes(target) != expected:
                raise FileError(_CHANGED)
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise FileError.of(error) from None


def _copy_owner_and_mode(status: os.stat_result, path: Path) -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(path, -1, status.st_gid)
            os.chown(path, status.st_uid, -1)  # only root may, as in a container that mounts the project
    path.chmod(status.st_mode)
