"""Markdown, with the additions of GitHub, Quarto and R Markdown."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import pyromark

from tieout.language.spans import Span
from tieout.prose.draft import Comment, Draft, FootnoteMark, Table, TableCell
from tieout.prose.html import HtmlReader

_PARSER = pyromark.Markdown(
    options=pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_LABEL = re.compile(r"\[(\^[^\[\]\s]{1,200})\]|\]\[([^\[\]\n^]{1,200})\]")
_DIV_FENCE = re.compile(r"^ {0,3}:{3,}[^\r\n]*", re.MULTILINE)
_DOLLARS = re.compile(r"\\.|\$\$|\$(?![\s),/])([^$\n|`]{1,300})(?<![\s(\\])\$(?!\d)|(\$)")
_PROSE = re.compile(r"\*\*|<[a-z/!]|[^\W\d]{2} [^\W\d]{2}")
_INLINE = {"Emphasis", "Strong", "Link", "Image", "Strikethrough"}


def read_markdown(source: str, is_last: bool = True) -> Draft | None:
    """Read a stretch of a document. None if it stops inside code, a comment or an HTML table, and more follows."""
    # The full stop shows whether all blocks were closed. Definitions may be in another stretch, so we supply some.
    labels = dict.fromkeys(note or link for note, link in _LABEL.findall(source))
    definitions = "".join(f"[{label}]: #\n\n***\n\n" for label in labels)
    padded = definitions + _mask(source) + "\n\n."
    reader = _MarkdownReader(source)
    closed = reader.read(_PARSER.events_with_range(padded), _offsets(padded, len(definitions)))
    if not is_last and (not closed or reader.html.tables):
        return None
    reader.html.close()
    return reader.draft


def _mask(source: str) -> str:
    """Hide from the parser what it would misread, keeping every offset."""
    if ":::" in source:
        source = _DIV_FENCE.sub(lambda fence: " " * len(fence[0]), source)
    return _DOLLARS.sub(_mask_currency, source) if "$" in source else source


def _mask_currency(match: re.Match[str]) -> str:
    is_money = match[2] or (match[1] and "\\" not in match[1] and _PROSE.search(match[1]))
    return match[0].replace("$", "%") if is_money else match[0]


def _offsets(text: str, origin: int) -> Callable[[int], int]:
    """From the UTF-8 bytes that the parser counts to code points after `origin`."""
    if text.isascii():
        return lambda byte: byte - origin
    wide = list(_NON_ASCII.finditer(text))
    surplus = [0, *accumulate(len(match[0].encode()) - 1 for match in wide)]
    starts = [match.start() + before for match, before in zip(wide, surplus, strict=False)]
    return lambda byte: byte - origin - surplus[bisect_left(starts, byte)]


class _MarkdownReader:
    def __init__(self, source: str) -> None:
        self.source = source
        self.draft = Draft()
        self.html = HtmlReader(source, self.draft)
        self.table = Table()
        self.skip_to = 0  # the end of what has been dealt with as a whole
        self.last_end = 0  # of the latest inline event
        self.block_end = 0
        self.footnote = (0, 0)  # how many elements and comments came before the running definition

    def read(self, events: Any, offset: Callable[[int], int]) -> bool:
        """True if the parser had left every block by the end of the source."""
        size = len(self.source)
        entered: list[bool] = []  # for each open element, whether we read into it
        for event, place in events:
            start = offset(place["start"])
            if start > size and not entered:
                return True
            name, value = (event, None) if isinstance(event, str) else next(iter(event.items()))
            wanted = entered.pop() if name == "End" else self.skip_to <= start <= size
            if wanted:
                self._event(name, value, Span(start, min(offset(place["end"]), size)))
            if name == "Start":
                entered.append(wanted and self.skip_to <= start)
        return False

    def _event(self, name: str, value: Any, span: Span) -> None:
        if name not in ("Start", "End"):
            self._leaf(name, value, span)
            self.last_end = span.end
            return
        tag, detail = (value, None) if isinstance(value, str) else next(iter(value.items()))
        if tag in _INLINE:
            self._inline_markup(tag, detail, span, opening=name == "Start")
        elif name == "Start":
            self._open(tag, span)
        else:
            self._close(tag, detail, span)

    def _leaf(self, name: str, value: str, span: Span) -> None:
        text = self.draft.text
        start, end = span
        written = self.source[start:end]
        if name == "Text":
            if len(value) != len(written):
                text.add(value, start, end)
            elif start > self.last_end and self.source[start - 1] == "\\":
                text.add(written[0], start - 1, start + 1)
                text.words(written[1:], start + 1)
            else:
                text.words(written, start)
        elif name in ("SoftBreak", "HardBreak"):
            text.add(" ", start, end)
        elif name == "Code":
            value = written.strip("` ") if "$" in written else value  # the parser saw it masked
            inner = start + max(0, written.find(value))
            text.code(value, Span(inner, inner + len(value)), span)
        elif name == "InlineHtml":
            self.skip_to = self.html.inline(start, self.block_end)
        elif name == "InlineMath":
            from tieout.prose.latex_text import read_maths

            read_maths(self.source, Span(start + 1, end - 1), text)
            text.wrap(span, Span(start + 1, end - 1), "maths")
        elif name == "DisplayMath":
            text.opaque(start, end)
        elif name == "FootnoteReference":
            text.opaque(start, end)
            self.draft.footnote_marks.append(FootnoteMark(value.casefold(), span))
        elif name == "Rule":
            self.draft.interrupt()

    def _inline_markup(self, tag: str, detail: Any, span: Span, opening: bool) -> None:
        if tag == "Strikethrough" and not self.source.startswith("~~", span.start):
            tilde = span.start if opening else span.end - 1  # one tilde means "about", or a subscript
            self.draft.text.add("~", tilde, tilde + 1)
        elif not opening:
            width = 2 if tag == "Strong" else 1
            inner = Span(span.start + width, max(self.last_end, span.start + 1) if tag == "Link" else span.end - width)
            self.draft.text.wrap(span, inner, "bold" if tag == "Strong" else "noteless" if tag == "Link" else "style")
            self.last_end = span.end
        elif tag in ("Image", "Strikethrough") or (tag == "Link" and detail["link_type"] in ("Autolink", "Email")):
            self.draft.text.opaque(*span)
            self.skip_to = self.last_end = span.end

    def _open(self, tag: str, span: Span) -> None:
        draft = self.draft
        self.block_end = span.end
        if not self.html.tables:
            draft.flush()
        if tag == "List":
            draft.list_depth += 1
        elif tag == "BlockQuote":
            draft.quote_depth += 1
        elif tag == "Table":
            self.table = Table(header_rows=1, in_list=draft.list_depth > 0)
        elif tag in ("TableHead", "TableRow"):
            self.table.rows.append([])
        elif tag == "FootnoteDefinition":
            self.footnote = (len(draft.elements), len(draft.comments))
        elif tag == "CodeBlock":
            draft.interrupt()
            self.skip_to = span.end
        elif tag == "HtmlBlock":
            self.html.feed(*span)
            if not self.html.tables:
                self.html.close()
            self.skip_to = span.end

    def _close(self, tag: str, detail: Any, span: Span) -> None:
        draft = self.draft
        if tag == "TableCell":
            self.table.rows[-1].append(TableCell(draft.take()))
        elif tag == "Heading":
            draft.flush("heading", int(detail[1]))
        elif not self.html.tables:
            draft.flush()
        if tag == "List":
            draft.list_depth = max(0, draft.list_depth - 1)
        elif tag == "BlockQuote":
            draft.quote_depth = max(0, draft.quote_depth - 1)
        elif tag == "Table":
            draft.elements.append(self.table)
        elif tag == "FootnoteDefinition":
            self._close_footnote(span)

    def _close_footnote(self, span: Span) -> None:
        """A definition that holds a citation describes a source, so it is not checked."""
        elements, comments = self.footnote
        written = self.source[span.start : span.end].rstrip()
        label = written[written.find("[^") + 2 : written.find("]:")].casefold()
        for index, (_, body, _) in enumerate(self.draft.comments[comments:], comments):
            if self.source[body.start : body.end].lstrip().startswith("cite"):
                self.draft.comments[index] = Comment(Span(span.start, span.start + len(written)), body, label)
                del self.draft.elements[elements:]
