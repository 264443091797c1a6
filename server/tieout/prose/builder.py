"""Plain text put together piece by piece, each piece with its place in the source."""

from __future__ import annotations

import re
from typing import NamedTuple

from tieout.language.spans import Span
from tieout.prose.model import OPAQUE, Run, Wrapper, WrapperKind, locate

_LOOSE_SPACE = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_NOT_PROSE = re.compile(
    r"(?:https?://|ftp://|www\.|doi:)[^\s<>]*[^\s<>.,;:!?)\]\"']"
    r"|\{\{[^{}]{0,200}\}\}\}?|\{%[^{}]{0,200}%\}"  # shortcodes and templates
    r"|\x1b\[[\d;]*m"  # a terminal's colours
    r"|\{[#.][A-Za-z][^{}]{0,200}\}"  # Pandoc attributes
    r"|\\(?:[hv]space|begin|end|ref|label|cite[pt]?|includegraphics)\*?(?:\[[^\]]{0,99}\])?\{[^{}]{0,200}\}"  # LaTeX
    r"|\[(?:see |-)?@[^\[\]]{1,200}\]|\[[1-9]\d?\]|@(?:fig|tbl|sec|eq)-[\w-]+|@ref\([\w:-]+\)"  # references
)
_NOT_PROSE_HINT = re.compile(r"[:{\[@]|www\.")
_NAME = re.compile(r"(?:[^\W\d]|\[[^\[\]]+\])(?:[\w.#/+@-]|\[[^\[\]]+\])*")
_NUMBER = re.compile(r"[-−+~]?[$€£]?\d+(?:,\d+)*(?:\.\d+)?(?: ?± ?\d+(?:\.\d+)?)?(?: ?[%×]| ?[^\W\d_][A-Za-z/]{0,7})?")
_SUPERSCRIPTS = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
_EXPONENT = re.compile(r"[-−+]?\d{1,3}")
_TAKES_EXPONENT = re.compile(r"(?:(?<![\d.,])10|(?<![^\W\d])(?:[ck]?m|ft|[a-zA-Zα-ω]))$")


class Text(NamedTuple):
    text: str
    runs: tuple[Run, ...]
    wrappers: tuple[Wrapper, ...] = ()


EMPTY = Text("", ())


class TextBuilder:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.runs: list[Run] = []
        self.wrappers: list[Wrapper] = []
        self.length = 0

    def add(self, text: str, start: int, end: int) -> None:
        """Text that stands for source[start:end], letter by letter if it is as long."""
        if text[:1] == " " and (not self.parts or self.parts[-1][-1] == " "):
            start += len(text) == end - start
            text = text[1:]
        if not text:
            return
        at, first, last = self.runs[-1] if self.runs else (0, -1, -1)
        if last == start and len(text) == end - start and self.length - at == last - first:
            self.runs[-1] = (at, first, end)
        else:
            self.runs.append((self.length, start, end))
        self.parts.append(text)
        self.length += len(text)

    def words(self, text: str, start: int) -> None:
        """Text as the source has it at `start`; each stretch of white space becomes one space."""
        done = 0
        for space in _LOOSE_SPACE.finditer(text):
            self.add(text[done : space.start()], start + done, start + space.start())
            self.add(" ", start + space.start(), start + space.end())
            done = space.end()
        self.add(text[done:], start + done, start + len(text))

    def opaque(self, start: int, end: int) -> None:
        self.add(OPAQUE, start, end)

    def code(self, code: str, inner: Span, outer: Span) -> None:
        """A word or key in code font names something, and a number may be a result; any other code is not prose."""
        if _NAME.fullmatch(code) or _NUMBER.fullmatch(code):
            self.add(code, *inner)
            self.wrap(outer, inner, "code")
        else:
            self.opaque(*outer)

    def superscript(self, text: str, inner: Span, outer: Span) -> None:
        """An exponent or an ordinal's ending is text; anything else is a footnote mark."""
        if _EXPONENT.fullmatch(text) and _TAKES_EXPONENT.search("".join(self.parts[-4:])[-4:]):
            self.add(text.translate(_SUPERSCRIPTS), *inner)
        elif text in ("st", "nd", "rd", "th"):
            self.add(text, *inner)
        else:
            self.opaque(*outer)
            return
        self.wrap(outer, inner, "sealed")

    def wrap(self, outer: Span, inner: Span, kind: WrapperKind) -> None:
        self.wrappers.append(Wrapper(outer, inner, kind))

    def finish(self) -> Text:
        text = "".join(self.parts)
        if not text or text.isspace():
            return EMPTY
        if text[-1] == " ":
            text = text[:-1]
            at, start, end = self.runs.pop()
            if at < len(text):
                self.runs.append((at, start, end - (self.length - at == end - start)))
        if _NOT_PROSE_HINT.search(text) and (hidden := list(_NOT_PROSE.finditer(text))):
            return self._without(text, hidden)
        return Text(text, tuple(self.runs), tuple(self.wrappers))

    def _without(self, text: str, hidden: list[re.Match[str]]) -> Text:
        ends = {match.start(): match.end() for match in hidden}
        cuts = sorted({*(run[0] for run in self.runs), *ends, *ends.values(), len(text)})
        rebuilt = TextBuilder()
        start = 0
        for cut in cuts:
            if cut > start and cut >= ends.get(start, 0):
                piece = OPAQUE if start in ends else text[start:cut]
                rebuilt.add(piece, *locate(self.runs, len(text), Span(start, cut)))
                start = cut
        return Text("".join(rebuilt.parts), tuple(rebuilt.runs), tuple(self.wrappers))
