"""HTML: whole pages, and the tags inside Markdown and plain text."""

from __future__ import annotations

import re
from html import unescape
from typing import NamedTuple

from tieout.language.spans import Span
from tieout.prose.draft import OUR_PREFIX, Comment, Draft, Role, Table, TableCell
from tieout.prose.model import Citation, WrapperKind

ATTRIBUTES = r"""(?:"[^"]*+"|'[^']*+'|[^'"<>]++){0,200}+"""
_TOKEN = re.compile(
    rf"<!--.*?(?:-->|\Z)|<(?P<closing>/?)(?P<name>[a-zA-Z][\w:-]*+){ATTRIBUTES}>|<[!?][^<>]*>|(?P<entity>&#?\w{{1,32}};)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""\s([\w:-]++)\s*=\s*(?:["“„]([^"]*)["”“]|'([^']*)'|([^\s>]+))""")
_OURS = re.compile(rf"<!--+\s*{OUR_PREFIX}(.*?)-?-->", re.DOTALL | re.IGNORECASE)

_SKIPPED = {"script", "style", "pre", "textarea", "svg", "template", "title", "nav", "select"}
_OPAQUE = {"math", "del", "s", "strike"}
_CODE = {"code", "kbd", "samp", "tt"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {"p", "div", "li", "dt", "dd", "section", "article", "header", "footer", "main", "aside", "figure", "body"}
_BLOCKS |= {"details", "summary", "center", "address", "figcaption", "caption", "ul", "ol", "blockquote", *_HEADINGS}
_TABLE_PARTS = {"table", "thead", "tbody", "tfoot", "tr", "td", "th"}
_WRAPPERS: dict[str, WrapperKind] = {"b": "bold", "strong": "bold", "a": "noteless"}
_VOID = {"img", "input", "meta", "link", "wbr", "col", "source"}


class _OpenTable:
    def __init__(self) -> None:
        self.table = Table()
        self.cell: tuple[int, int] | None = None  # the columns and rows that the running cell covers
        self.in_head = False
        self.only_headers = True


class _OpenTag(NamedTuple):
    span: Span
    source: tuple[str, Span] | None


def read_html(source: str, start: int) -> Draft:
    draft = Draft()
    reader = HtmlReader(source, draft)
    reader.feed(start, len(source))
    reader.close()
    return draft


class HtmlReader:
    def __init__(self, source: str, draft: Draft) -> None:
        self.source = source
        self.draft = draft
        self.tables: list[_OpenTable] = []
        self.open: dict[str, list[_OpenTag]] = {}
        self.unclosed: set[tuple[str, int]] = set()  # end tags already looked for in vain
        self.role: tuple[Role | None, int] = (None, 0)

    def feed(self, position: int, end: int) -> None:
        while token := _TOKEN.search(self.source, position, end):
            self.draft.text.words(self.source[position : token.start()], position)
            position = self._token(token, end, inline=False)
        self.draft.text.words(self.source[position:end], position)

    def inline(self, start: int, end: int) -> int:
        """Read the one tag or comment at `start`, in a paragraph that stops at `end`. Returns where to go on."""
        token = _TOKEN.match(self.source, start, end)
        return self._token(token, end, inline=True) if token else start

    def close(self) -> None:
        while self.tables:
            self._table_part("table", closing=True, attributes={})
        self._flush()

    def _token(self, token: re.Match[str], limit: int, inline: bool) -> int:
        span = Span(*token.span())
        text = self.draft.text
        name, closing = (token["name"] or "").lower(), bool(token["closing"])
        if token["entity"]:
            text.add(unescape(token[0]).replace("\xad", ""), *span)
        elif not name:
            if ours := _OURS.fullmatch(self.source, *span):
                self.draft.comments.append(Comment(span, Span(*ours.span(1))))
        elif name == "br" or (inline and (name in _BLOCKS or name in _TABLE_PARTS)):
            text.add(" ", *span)
        elif name in _SKIPPED or name in _OPAQUE or name in _CODE or name == "sup":
            return span.end if closing else self._whole_element(name, span, limit)
        elif name in _TABLE_PARTS:
            self._table_part(name, closing, self._attributes(span))
        elif name in _BLOCKS:
            self._block(name, closing, span)
        elif name == "html" and not closing:
            self.draft.language = self._attributes(span).get("lang", ("", span))[0]
        elif closing:
            self._close_inline(name, span)
        elif name not in _VOID:
            source = self._attributes(span).get("source") if name == "cite" else None
            self.draft.open_citations.update([span] if source else ())
            self.open.setdefault(name, []).append(_OpenTag(span, source))
        return span.end

    def _attributes(self, tag: Span) -> dict[str, tuple[str, Span]]:
        found = {}
        for match in _ATTRIBUTE.finditer(self.source, *tag):
            value = match.lastindex or 0
            found[match[1].lower()] = (unescape(match[value]), Span(*match.span(value)))
        return found

    def _whole_element(self, name: str, tag: Span, limit: int) -> int:
        if (name, limit) in self.unclosed or self.source[tag.end - 2] == "/":
            return tag.end
        end_tag = re.compile(rf"</{name}\s*>", re.IGNORECASE).search(self.source, tag.end, limit)
        if not end_tag:
            self.unclosed.add((name, limit))
            return tag.end
        inner, outer = Span(tag.end, end_tag.start()), Span(tag.start, end_tag.end())
        if name in _CODE:
            self.draft.text.code(self.source[inner.start : inner.end], inner, outer)
        elif name == "sup":
            self.draft.text.superscript(unescape(self.source[inner.start : inner.end]), inner, outer)
        elif name in _OPAQUE or (name == "pre" and self.draft.text.parts):
            self.draft.text.opaque(*outer)
        return outer.end

    def _close_inline(self, name: str, end_tag: Span) -> None:
        if not self.open.get(name):
            return
        tag, source = self.open[name].pop()
        inner, outer = Span(tag.end, end_tag.start), Span(tag.start, end_tag.end)
        self.draft.text.wrap(outer, inner, _WRAPPERS.get(name, "style"))
        if source:
            self.draft.open_citations.discard(tag)
            self.draft.citations.append(Citation(*source, inner, outer, (tag, end_tag)))

    def _block(self, name: str, closing: bool, tag: Span) -> None:
        draft = self.draft
        if self.tables and self.tables[-1].cell:
            draft.text.add(" ", *tag)
            return
        if name == "caption" and closing and self.tables:
            self.tables[-1].table.caption = "".join(draft.text.parts).strip()
        self._flush()
        step = -1 if closing else 1
        if name in ("ul", "ol"):
            draft.list_depth = max(0, draft.list_depth + step)
        elif name == "blockquote":
            draft.quote_depth = max(0, draft.quote_depth + step)
        elif name in _HEADINGS:
            self.role = (None, 0) if closing else ("heading", _HEADINGS[name])

    def _flush(self) -> None:
        self.draft.flush(*self.role)

    def _table_part(self, name: str, closing: bool, attributes: dict[str, tuple[str, Span]]) -> None:
        current = self.tables[-1] if self.tables else None
        if current and current.cell and not (name == "table" and not closing):
            current.table.rows[-1].append(TableCell(self.draft.take(), *current.cell))
            current.cell = None
        else:
            self._flush()
        if name == "table" and not closing:
            self.tables.append(_OpenTable())
        elif current is None:
            return
        elif name == "table":
            self.draft.elements.append(self.tables.pop().table)
        elif name == "thead":
            current.in_head = not closing
        elif name == "tr" and not closing:
            current.table.rows.append([])
        elif name in ("td", "th") and not closing:
            table = current.table
            table.rows = table.rows or [[]]
            current.cell = (_count(attributes, "colspan"), _count(attributes, "rowspan"))
            if current.only_headers and (name == "th" or current.in_head):
                table.header_rows = len(table.rows)
            elif current.only_headers:
                current.only_headers = False
                table.header_rows = len(table.rows) - 1


def _count(attributes: dict[str, tuple[str, Span]], name: str) -> int:
    value = attributes[name][0] if name in attributes else ""
    return min(max(1, int(value[:6])), 100) if value.isdecimal() else 1
