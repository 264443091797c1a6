"""A document as the checker reads it, whatever its format."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Literal, NamedTuple

from tieout.language.spans import Span

Syntax = Literal["markdown", "text", "latex", "html", "docx"]
Kind = Literal["paragraph", "heading", "item", "cell", "quote"]
# No markup can be put inside maths, code or what is sealed, and no footnote inside a link or caption.
WrapperKind = Literal["bold", "style", "maths", "code", "sealed", "noteless"]
Run = tuple[int, int, int]  # (text start, source start, source end) of an unbroken piece of text

OPAQUE = "\ufffc"


class DocumentError(Exception):
    """A document that is refused; the message names the cause."""


class Cell(NamedTuple):
    row: int  # header rows count
    column: int
    row_header: str  # the text cells that label this row, and the section row above it
    column_header: str  # every header row's text for this column
    corner: str  # the header of the first column, where a unit often stands


class Passage(NamedTuple):
    """A block's words and context without its position, so equal passages share cached results."""

    kind: Kind
    text: str  # markup removed, escapes resolved, line breaks as spaces; U+FFFC stands for code, URLs and the like
    headings: tuple[str, ...] = ()  # outermost first
    lead_in: str = ""  # the sentence that introduces this list or table, the parent item, a caption
    cell: Cell | None = None  # None for header cells, which are headings


class Wrapper(NamedTuple):
    """Inline markup around a stretch of text."""

    outer: Span
    inner: Span
    kind: WrapperKind


@dataclass(frozen=True, slots=True)
class Block:
    """Its places count from `offset`, so that a block which an edit only moved is reused."""

    passage: Passage
    pieces: tuple[Run, ...]
    markup: tuple[Wrapper, ...] = ()  # in the order in which they close
    offset: int = 0
    all_cells: Span | None = None  # of the table that it is in

    def moved(self, offset: int) -> Block:
        return Block(self.passage, self.pieces, self.markup, offset, self.all_cells)

    @property
    def table(self) -> Span | None:
        return self.all_cells and shift(self.all_cells, self.offset)

    @property
    def runs(self) -> tuple[Run, ...]:
        return tuple((at, start + self.offset, end + self.offset) for at, start, end in self.pieces)

    @property
    def span(self) -> Span:
        return Span(self.pieces[0][1] + self.offset, self.pieces[-1][2] + self.offset)

    def to_source(self, span: Span) -> Span:
        """Where a stretch of the passage's text stands in the source."""
        return shift(locate(self.pieces, len(self.passage.text), span), self.offset)

    def to_text(self, offset: int) -> int:
        """How much of the passage's text comes before a source offset."""
        offset -= self.offset
        index = bisect_right(self.pieces, offset, key=itemgetter(1)) - 1
        if index < 0:
            return 0
        at, start, end = self.pieces[index]
        length = _length(self.pieces, index, len(self.passage.text))
        if offset >= end:
            return at + length
        return at + offset - start if length == end - start else at


def shift(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)


def locate(runs: Sequence[Run], text_length: int, span: Span) -> Span:
    """The source of a stretch of text. An entity or escape is taken whole."""
    index = bisect_right(runs, span.start, key=itemgetter(0)) - 1
    at, start, end = runs[index]
    if span.start >= text_length:
        return Span(end, end)
    first = start + span.start - at if _length(runs, index, text_length) == end - start else start
    if span.end <= span.start:
        return Span(first, first)
    index = bisect_right(runs, span.end - 1, key=itemgetter(0)) - 1
    at, start, end = runs[index]
    return Span(first, start + span.end - at if _length(runs, index, text_length) == end - start else end)


def _length(runs: Sequence[Run], index: int, text_length: int) -> int:
    return (runs[index + 1][0] if index + 1 < len(runs) else text_length) - runs[index][0]


@dataclass(frozen=True, slots=True)
class Citation:
    source: str  # a key, a calculation, a registry id or a free label
    source_span: Span  # where that name is written
    content: Span  # the figure or phrase it pins
    whole: Span  # with its markup
    markup: tuple[Span, ...] = ()  # its two tags, or its one comment or footnote mark


@dataclass(frozen=True, slots=True)
class Link:
    path: str
    span: Span


@dataclass(frozen=True, slots=True)
class Ignore:
    span: Span  # the stretch that the comment covers
    codes: frozenset[str] = frozenset()  # empty for all
    outside_source: str = ""  # set where a figure is accepted as coming from outside the data
    comment: Span | None = None  # where its codes are written


class Mistake(NamedTuple):
    """A comment addressed to us that has no effect."""

    span: Span
    message: str
    meant: str = ""  # the word that belongs at `span`


@dataclass(frozen=True, slots=True)
class Document:
    """All spans are offsets in `source`."""

    source: str
    syntax: Syntax
    blocks: tuple[Block, ...]
    links: tuple[Link, ...] = ()
    citations: tuple[Citation, ...] = ()
    ignores: tuple[Ignore, ...] = ()
    language: str = ""  # only where the document declares it
    directives: tuple[Span, ...] = ()  # what is there only for us: comments, footnote definitions, `kpis:`
    mistakes: tuple[Mistake, ...] = ()

    def block_at(self, offset: int) -> Block | None:
        """The block that holds a source offset, its end included."""
        index = self.blocks_before(offset + 1)
        # A LaTeX footnote stands inside its paragraph, so the nearest start may not be the holder's.
        nearby = self.blocks[max(0, index - 50) : index]
        return next((block for block in reversed(nearby) if offset <= block.span.end), None)

    def blocks_before(self, offset: int) -> int:
        """How many blocks start before a source offset."""
        return bisect_right(self.blocks, offset - 1, key=lambda block: block.pieces[0][1] + block.offset)
