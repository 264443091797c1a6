"""Running text in LaTeX: groups, symbols, maths and siunitx. Its larger structure is read in latex.py."""

from __future__ import annotations

import re
import unicodedata

from tieout.language.spans import Span
from tieout.prose import latex_commands as known
from tieout.prose.builder import TextBuilder
from tieout.prose.draft import OUR_PREFIX, Comment, Draft
from tieout.prose.model import DocumentError

MAX_NESTING = 200

_TOKEN = re.compile(
    r"\\(?:([a-zA-Z]+)\*?|(.))|\{[,.]\}|\$\$?|[{}&~^_%]|---?|``|''|\n[ \t\r]*+\n|^<<[^\n<]*>>=",
    re.DOTALL | re.MULTILINE,
)
_COMMENT = re.compile(rf"(%+[ \t]*(?:{OUR_PREFIX}([^\r\n]*)|[^\r\n]*))(?:\r?\n[ \t]*+(?![\r\n]))?", re.IGNORECASE)
_BRACE = re.compile(r"\\(?:url|href)(\{)[^{}\n]*\}|\\.|%[^\n]*|[{}]", re.DOTALL)
_GAP = r"[ \t]*+(?:(?:%[^\n]*|\r)?\n[ \t]*+)?"
_ARGUMENT = re.compile(_GAP + r"(\\[a-zA-Z@]+|\\.|[^\s}$&%])")
_OPTIONAL = {"[": re.compile(_GAP + r"\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\]"), "(": re.compile(r" *\(([^()]*+)\)")}
_LENGTH = re.compile(r" *=? *-?[\d.]+ *(?:pt|em|ex|cm|mm|sp|bp|in(?! )|\\[a-z]+(?:width|skip))\b|=-?\d+")
_MATHS_END = {
    opening: re.compile(rf"(?P<end>{closing})|\\.|\n[ \t\r]*+\n", re.DOTALL)
    for opening, closing in {"$": r"\$", "$$": r"\$\$", "\\(": r"\\\)", "\\[": r"\\\]"}.items()
}
_UNIT_PART = re.compile(r"\\([a-zA-Z]+|.)\s*|[{}]")
_ACCENTED = re.compile(r" ?(?:\{\\?([a-zA-Z])\}|\\(i)\b|([a-zA-Z]))")


def read_maths(source: str, span: Span, text: TextBuilder) -> None:
    """Inline maths in a document of another format."""
    reader = TextReader(source, span, Draft())
    reader.draft.text = text
    reader.in_maths = True
    reader.read(*span)


class TextReader:
    """Each step is given where it starts and where its group ends, and returns where to go on."""

    def __init__(self, source: str, span: Span, draft: Draft) -> None:
        self.source = source
        self.draft = draft
        self.group_ends = _match_braces(source, span)
        self.macros: dict[str, str] = {}
        self.in_maths = False
        self.depth = 0
        self.no_maths_before: dict[str, int] = {}  # where the last search for each closing sign gave up

    def read(self, position: int, end: int) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING + 1:
            raise DocumentError(f"groups are nested more than {MAX_NESTING} deep")
        while token := _TOKEN.search(self.source, position, end):
            self.draft.text.words(self.source[position : token.start()], position)
            name, span = token[1] or token[2], Span(*token.span())
            position = self.command(name, span, end) if name else self.sign(token[0], span, end)
        self.draft.text.words(self.source[position:end], position)
        self.depth -= 1

    def sign(self, sign: str, span: Span, end: int) -> int:
        if sign == "%" and (comment := _COMMENT.match(self.source, span.start, end)):
            if comment[2] is not None:
                self.draft.comments.append(Comment(Span(*comment.span(1)), Span(*comment.span(2))))
            return comment.end()
        if sign in known.LIGATURES:
            self.draft.text.add(known.LIGATURES[sign], *span)
        elif sign == "{" and self.group_ends.get(span.start, end) < end:
            inner = Span(span.end, self.group_ends[span.start])
            self.read(*inner)
            self.draft.text.wrap(Span(span.start, inner.end + 1), inner, "style")
            return inner.end + 1
        elif sign[0] == "$":
            return self._maths(sign, span, end)
        elif sign in "^_" and self.in_maths:
            return self._script(sign, span, end)
        elif sign in "^_&":
            self.draft.text.add(sign, *span)
        return span.end

    def command(self, name: str, span: Span, end: int) -> int:
        text = self.draft.text
        if name in self.macros or name in known.SYMBOLS:
            after = span.end + 2 * self.source.startswith("{}", span.end, end)
            text.add(self.macros[name] if name in self.macros else known.SYMBOLS[name], span.start, after)
            return after
        if name in known.ARGUMENTS:
            return self._styled(name, span, end)
        if name in known.OPAQUE_ARGUMENTS:
            after = self.arguments(known.OPAQUE_ARGUMENTS[name], span.end, end)[1]
            text.opaque(span.start, after)
            return after
        if name in known.QUANTITIES:
            return self._quantity(known.QUANTITIES[name], span, end)
        if name in "([":
            return self._maths("\\" + name, span, end)
        if name == "textsuperscript":
            return self._script("^", span, end)
        if name in ("texttt", "verb"):
            return self._code(name, span, end)
        if name in known.ACCENTS and (letter := _ACCENTED.match(self.source, span.end, end)):
            accented = unicodedata.normalize("NFC", letter[letter.lastindex or 0] + known.ACCENTS[name])
            text.add(accented, span.start, letter.end())
            return letter.end()
        return self._unknown(span, end)

    def arguments(self, shape: str, position: int, end: int) -> tuple[list[Span], int]:
        """The insides of the arguments that `shape` marks with a letter, and where the last argument ends."""
        kept = []
        for kind in shape:
            inner = Span(position, position)
            if kind in _OPTIONAL:
                if optional := _OPTIONAL[kind].match(self.source, position, min(end, position + 1000)):
                    position = optional.end()
                continue
            if argument := _ARGUMENT.match(self.source, position, end):
                inner, position = Span(*argument.span(1)), argument.end()
                if self.group_ends.get(inner.start, end) < end:
                    inner = Span(inner.end, self.group_ends[inner.start])
                    position = inner.end + 1
            if kind != "-":
                kept.append(inner)
        return kept, position

    def written(self, span: Span) -> str:
        return self.source[span.start : span.end]

    def _styled(self, name: str, span: Span, end: int) -> int:
        texts, after = self.arguments(known.ARGUMENTS[name], span.end, end)
        for inner in texts:
            self.read(*inner)
            self.draft.text.wrap(Span(span.start, after), inner, "bold" if name in known.BOLD else "style")
        return after

    def _unknown(self, span: Span, end: int) -> int:
        """The arguments of an unknown command are taken for text, as in \\best{85.3}."""
        if not self.in_maths and (length := _LENGTH.match(self.source, span.end, end)):
            return length.end()
        position = self.arguments("[", span.end, end)[1] if self.source.startswith("[", span.end) else span.end
        first, text, length_before = position, self.draft.text, self.draft.text.length
        while self.group_ends.get(position, end) < end:
            if position > first:
                self.draft.text.add(" ", position + 1, position + 1)
            self.read(position + 1, self.group_ends[position])
            position = self.group_ends[position] + 1
        if self.draft.text is text and text.length == length_before:
            self.draft.text.opaque(span.start, position)
        else:
            self.draft.text.wrap(Span(span.start, position), Span(first + 1, position - 1), "noteless")
        return position

    def _maths(self, opening: str, span: Span, end: int) -> int:
        if span.start < self.no_maths_before.get(opening, 0):
            return span.end
        stops = _MATHS_END[opening].finditer(self.source, span.end, end)
        closing = next((stop for stop in stops if stop["end"] or stop[0][0] == "\n"), None)
        if not closing or not closing["end"]:
            self.no_maths_before[opening] = closing.start() if closing else end
            return span.end
        outer, inner = Span(span.start, closing.end()), Span(span.end, closing.start())
        if opening in ("$$", "\\["):
            self.draft.text.opaque(*outer)
        else:
            was_in_maths, self.in_maths = self.in_maths, True
            self.read(*inner)
            self.in_maths = was_in_maths
            self.draft.text.wrap(outer, inner, "maths")
        return outer.end

    def _script(self, sign: str, span: Span, end: int) -> int:
        (inner,), after = self.arguments("t", span.end, end)
        text, outer, script = self.draft.text, Span(span.start, after), self.written(inner)
        names_something = sign == "_" and bool(text.parts) and text.parts[-1][-1].isalpha()
        if names_something or "\\pm" in script or script == "\\circ":
            self.read(*inner)
            text.wrap(outer, inner, "sealed")
        elif sign == "^":
            text.superscript(script, inner, outer)
        else:
            text.opaque(*outer)
        return after

    def _code(self, name: str, span: Span, end: int) -> int:
        if name == "verb":
            closing = self.source.find(self.source[span.end : span.end + 1], span.end + 1, min(end, span.end + 500))
            if closing < 0:
                return span.end
            inner, after = Span(span.end + 1, closing), closing + 1
        else:
            (inner,), after = self.arguments("t", span.end, end)
        self.draft.text.code(self.written(inner).replace("\\_", "_"), inner, Span(span.start, after))
        return after

    def _quantity(self, shape: str, span: Span, end: int) -> int:
        text = self.draft.text
        parts, after = self.arguments("[" + "[".join(shape), span.end, end)
        for index, (kind, part) in enumerate(zip(shape, parts, strict=True)):
            if kind == "n":
                text.add("–" if index else "", part.start, part.start)
                self._number(part)
            elif unit := _UNIT_PART.sub(lambda name: known.UNITS.get(name[1], name[1] or ""), self.written(part)):
                text.add(" " if index else "", part.start, part.start)
                text.add(unit, *part)
        text.wrap(Span(span.start, after), Span(parts[0].start, parts[-1].end), "sealed")
        return after

    def _number(self, span: Span) -> None:
        sign = self.source.find("+-", *span)
        self.read(span.start, span.end if sign < 0 else sign)
        if sign >= 0:
            self.draft.text.add("±", sign, sign + 2)
            self.read(sign + 2, span.end)


def _match_braces(source: str, span: Span) -> dict[int, int]:
    ends = {}
    opened = []
    for brace in _BRACE.finditer(source, *span):
        if brace[1]:
            ends[brace.start(1)] = brace.end() - 1
        elif brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            ends[opened.pop()] = brace.start()
    return ends
