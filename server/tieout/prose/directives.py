"""The comments addressed to us: links, citations and ignores."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import unescape

from tieout.language.spans import Span
from tieout.prose.draft import Comment, FootnoteMark
from tieout.prose.model import OPAQUE, Block, Citation, Document, Ignore, Link
from tieout.prose.sentences import split_sentences

_DIRECTIVE = re.compile(r"\s*([a-z-]+)\s*[=:]?\s*(.*)", re.DOTALL)
_VALUE = re.compile(r"""(?:"([^"]*)"|'([^']*)'|(.*?))(?:\swords=(\d{1,3}))?""", re.DOTALL)
_PATH = re.compile(r"""(?:kpis\s*=\s*)?(?:"([^"]+)"|'([^']+)'|([^\s,](?:[^,\r\n]*?\.[a-z]{3,6}(?=\s)|[^,\r\n]*)))""")
_LATEX_ESCAPE = re.compile(r"\\([#&%_])")
_ROW_END = re.compile(r"\\\\|</tr>|\|")
_WORD = re.compile(r"\S+")
_REACH = 600  # how far back from a mark its text may start

# A figure with its sign and currency, then up to three words of scale and unit.
_FIGURE = (
    r"(?<![\w.,/^])(?:[-−+]\s?(?=[$€£¥])|[-−+(])?(?:[A-Z]{0,2}[$€£¥]\s?|(?:EUR|USD|GBP|CHF|CZK)\s?)?[-−+(]?"
    r"(?:\d{1,3}(?:\s\d{3})+(?!\d)|\d+|(?=\.\d))(?:[.,'’]\d+)*(?:\s?±\s?[\d.,]+)?"
    r"[^\s\d]*(?:(?<=[^\W\d])\d\S*)?(?:(?<![,;:])\s(?!\(|[-−+~]?(?:[A-Z]{0,2}[$€£¥])?\d)\S+){0,3}"
)
PINNED_FIGURE = re.compile(_FIGURE + r"\Z")


def apply_directives(document: Document, comments: Sequence[Comment], marks: Sequence[FootnoteMark]) -> Document:
    source = document.source
    links, citations, ignores = list(document.links), list(document.citations), list(document.ignores)
    footnotes: dict[str, Span] = {}
    regions: list[tuple[int, frozenset[str]]] = []
    sentences = _Sentences(document)
    for comment in comments:
        directive = _DIRECTIVE.match(source, *comment.body)
        if not directive:
            continue
        name, argument = directive[1], Span(directive.start(2), directive.start(2) + len(directive[2].rstrip()))
        codes = frozenset(re.findall(r"[a-z][a-z-]*", directive[2]) if name.startswith("ignore") else ())
        if comment.footnote:
            footnotes[comment.footnote] = argument
        elif name == "kpis":
            links += _links(source, argument)
        elif name == "cite":
            citations += _citation(document, comment.span, argument)
        elif name == "outside":
            for note in _citation(document, comment.span, argument):
                ignores.append(Ignore(note.content, outside_source=note.source or "outside the data"))
        elif name == "ignore":
            if covered := sentences.covered_by(comment.span):
                ignores.append(Ignore(covered, codes))
        elif name == "ignore-file":
            ignores.append(Ignore(Span(0, len(source)), codes))
        elif name == "ignore-start":
            regions.append((comment.span.start, codes))
        elif name == "ignore-end" and regions:
            start, codes = regions.pop()
            ignores.append(Ignore(Span(start, comment.span.end), codes))
    ignores += [Ignore(Span(start, len(source)), codes) for start, codes in regions]
    for label, span in marks:
        if label in footnotes:
            citations += _citation(document, span, footnotes[label])
    return replace(
        document,
        links=tuple(links),
        citations=tuple(sorted(citations, key=lambda citation: citation.whole)),
        ignores=tuple(ignores),
        directives=(*document.directives, *(comment.span for comment in comments)),
    )


def _links(source: str, argument: Span) -> Iterator[Link]:
    for match in _PATH.finditer(source, *argument):
        group = match.lastindex or 0
        path = match[group].rstrip()
        span = Span(match.start(group), match.start(group) + len(path))
        yield Link(path if group == 3 else unescape(path), span)


def _citation(document: Document, mark: Span, argument: Span) -> Iterator[Citation]:
    """A comment or footnote mark pins the figure before it, else the word; `words=N` pins that many words."""
    value = _VALUE.fullmatch(document.source, *argument)
    block = block_before(document, mark.start)
    if not value or not block:
        return
    group = next(group for group in (1, 2, 3) if value[group] is not None)
    name = _LATEX_ESCAPE.sub(r"\1", value[group]) if document.syntax == "latex" else value[group]
    end = block.to_text(mark.start)
    start = max(0, end - _REACH)
    before = block.passage.text[start:end].rstrip(" " + OPAQUE)
    figure = None if value[4] else PINNED_FIGURE.search(before, max(0, len(before) - 80))
    words = [figure] if figure else list(_WORD.finditer(before))[-int(value[4] or 1) :]
    if words:
        first = words[0].start()
        first += before[first] == "(" and ")" not in before[first:]
        content = block.to_source(Span(start + first, start + len(before)))
        yield Citation(unescape(name), Span(*value.span(group)), content, Span(content.start, mark.end), (mark,))


def block_before(document: Document, offset: int) -> Block | None:
    """The block that holds an offset, else the last one before it."""
    index = document.blocks_before(offset)
    return (document.block_at(offset - 1) or document.blocks[index - 1]) if index else None


class _Sentences:
    """Splits each block once, however many comments it holds."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.known: dict[Span, list[Span]] = {}

    def covered_by(self, comment: Span) -> Span | None:
        """A comment that starts its line covers the next sentence, row or table; any other, the one before it."""
        document = self.document
        lead = document.source[max(0, comment.start - 40) : comment.start].replace("\r", "\n").rpartition("\n")[2]
        following = document.blocks_before(comment.end)
        if not lead.strip(" \t>\ufeff"):
            return self._next(comment, following)
        previous = block_before(document, comment.start)
        if not previous:
            return None
        if previous.passage.cell and _ROW_END.search(document.source, previous.span.end, comment.start):
            return self._row(following - 1)
        spans = self._of(previous)
        return spans[max(0, bisect_left(spans, comment.start, key=lambda span: span.start) - 1)]

    def _next(self, comment: Span, following: int) -> Span | None:
        blocks = self.document.blocks
        if around := self.document.block_at(comment.start):
            spans = self._of(around)
            index = bisect_left(spans, comment.end, key=lambda span: span.end)
            if index < len(spans):
                return spans[index]
        if following == len(blocks):
            return None
        block = blocks[following]
        if block.passage.cell and following and blocks[following - 1].table == block.table:
            return self._row(following)
        return block.table or self._of(block)[0]

    def _row(self, index: int) -> Span:
        blocks = self.document.blocks
        first = last = index
        while first and _row_of(blocks[first - 1]) == _row_of(blocks[index]):
            first -= 1
        while last + 1 < len(blocks) and _row_of(blocks[last + 1]) == _row_of(blocks[index]):
            last += 1
        return Span(blocks[first].span.start, blocks[last].span.end)

    def _of(self, block: Block) -> list[Span]:
        if block.span not in self.known:
            spans = split_sentences(block.passage.text, self.document.language)
            self.known[block.span] = [block.to_source(span) for span in spans]
        return self.known[block.span]


def _row_of(block: Block) -> tuple[Span, int] | None:
    return (block.table, block.passage.cell.row) if block.table and block.passage.cell else None
