"""Offsets to lines and columns, and back."""

from __future__ import annotations

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Literal

Encoding = Literal["utf-8", "utf-16", "utf-32"]  # the protocol's names; utf-32 counts code points

LINE_BREAK = re.compile(r"\r\n?|\n")
_STRIDE = 2048
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


class LineIndex:
    """Lines and columns count from 0. Only CR, LF and CRLF end a line."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [0, *(match.end() for match in LINE_BREAK.finditer(text))]
        self._strides: dict[Encoding, list[int]] = {}

    def line(self, number: int) -> str:
        """A line without its ending."""
        end = self.starts[number + 1] if number + 1 < len(self.starts) else len(self.text)
        return self.text[self.starts[number] : end].rstrip("\r\n")

    def position(self, offset: int, encoding: Encoding = "utf-32") -> tuple[int, int]:
        """The (line, column) of an offset in code points."""
        offset = max(0, min(offset, len(self.text)))
        line = bisect_right(self.starts, offset) - 1
        if encoding == "utf-32" or self.text.isascii():
            return line, offset - self.starts[line]
        if offset - self.starts[line] > _STRIDE:
            return line, self._width_before(offset, encoding) - self._width_before(self.starts[line], encoding)
        return line, _width(self.text[self.starts[line] : offset], encoding)

    def _width_before(self, offset: int, encoding: Encoding) -> int:
        """Keeps the cost of many positions on one enormous line linear."""
        if encoding not in self._strides:
            widths = (_width(self.text[at : at + _STRIDE], encoding) for at in range(0, len(self.text), _STRIDE))
            self._strides[encoding] = list(accumulate(widths, initial=0))
        stride = offset // _STRIDE
        return self._strides[encoding][stride] + _width(self.text[stride * _STRIDE : offset], encoding)

    def offset(self, line: int, column: int, encoding: Encoding = "utf-32") -> int:
        """A column past its line's end means that end, and one inside a character means its start."""
        if line >= len(self.starts):
            return len(self.text)
        before = self.line(line)[:column]
        if encoding == "utf-32" or before.isascii():
            return self.starts[line] + len(before)
        fitting = bisect_right(range(len(before) + 1), column, key=lambda count: _width(before[:count], encoding))
        return self.starts[line] + fitting - 1


def line_ending(text: str) -> str:
    """The ending of the first line, which new lines should follow."""
    match = LINE_BREAK.search(text)
    return match[0] if match else "\n"


def _width(text: str, encoding: Encoding) -> int:
    codec, unit = _CODECS[encoding]
    return len(text.encode(codec, "surrogatepass")) // unit
