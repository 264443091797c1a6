"""Where the commands' words go."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from tieout.project.documents import write_atomically
from tieout.project.files import FileError
from tieout.reports.notices import printable

NOT_CHECKED = 2
_STYLES = {"error": "1;31", "warning": "1;33", "info": "1;36", "good": "32", "bad": "31", "strong": "1", "faint": "2"}


class CommandError(Exception):
    """Ends the command with its message and NOT_CHECKED."""


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def write(pieces: Iterable[str], output: str | None) -> None:
    if output is None:
        sys.stdout.writelines(pieces)
        return
    try:
        write_atomically(Path(output), "".join(pieces).encode(errors="replace"))
    except FileError as error:
        raise CommandError(f"cannot write {output}: {error}") from None


def refuse_to_overwrite(output: str | None, inputs: Iterable[Path]) -> None:
    if output and Path(output).exists() and any(path.exists() and path.samefile(output) for path in inputs):
        raise CommandError(f"{output} is one of the inputs; choose another name for the output")


class Palette:
    """All text that is shown passes through here, so none of it can steer the terminal."""

    def __init__(self, to_stdout: bool = True) -> None:
        wanted = os.environ.get("FORCE_COLOR") or (sys.stdout.isatty() and _takes_escapes())
        self._coloured = bool(to_stdout and wanted and not os.environ.get("NO_COLOR"))

    def __call__(self, text: str, style: str = "") -> str:
        text = printable(text)
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._coloured and style and text else text


def _takes_escapes() -> bool:
    if os.name == "nt":  # the old console does not, and sets none of these
        return any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))
    return os.environ.get("TERM") != "dumb"


class Progress:
    """A counter on stderr, if that is a terminal and there is time to read it."""

    INTERVAL = 0.1

    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._shown = ""
        self._due = time.monotonic() + self.INTERVAL if total > 1 and sys.stderr.isatty() else float("inf")

    def advance(self) -> None:
        self._done += 1
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + self.INTERVAL
            self._shown = f"Checked {self._done:,} of {self._total:,} documents"
            print(f"\r{self._shown}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._shown:
            print("\r" + " " * len(self._shown), end="\r", file=sys.stderr, flush=True)
            self._shown = ""
