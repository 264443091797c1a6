"""The text of a data file, and positions in it."""

from __future__ import annotations

import re
from bisect import bisect_right

from tieout.facts import limits
from tieout.facts.model import DataError, Place


def decode_data(content: bytes) -> str:
    """Counting separators refuses a vast file before it is parsed."""
    if len(content) > limits.MAX_CELLS and sum(map(content.count, b",;\t\n")) > limits.MAX_CELLS:
        raise DataError(f"the file has more than {limits.MAX_CELLS:,} cells, which is the limit")
    return decode(content)


def decode(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DataError("the file is not UTF-8 text; save it with that encoding", line) from None


class Lines:
    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]

    def place(self, start: int, end: int) -> Place:
        return Place(self.file, *self._position(start), *self._position(end))

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1
