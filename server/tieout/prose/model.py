"""A document as the checker reads it, whatever its format."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tieout.language.spans import Span

Syntax = Literal["markdown", "text", "latex", "html", "docx"]


class Cell(NamedTuple):
    row: int  # header rows count
    column: int
    row_header: str  # the text cells that label this row, and the section row above it
    column_header: str  # every header row's text for this column
    corner: str  # the header of the first column, where a unit often stands


class Passage(NamedTuple):
    """A block's words and context without its position, so equal passages share cached results."""

    kind: Literal["paragraph", "heading", "item", "cell", "quote"]
    text: str  # markup removed, escapes resolved, line breaks as spaces; U+FFFC stands for code, URLs and the like
    headings: tuple[str, ...] = ()  # outermost first
    lead_in: str = ""  # the sentence that introduces this list or table, the parent item, a caption
    cell: Cell | None = None  # None for header cells, which are headings


@dataclass(frozen=True, slots=True)
class Block:
    passage: Passage
    runs: tuple[tuple[int, int, int], ...]  # (text start, source start, source end) of each unbroken piece

    def to_source(self, span: Span) -> Span:
        """Where a stretch of the passage's text stands in the source."""
        first = self.runs[bisect_right(self.runs, span.start, key=lambda run: run[0]) - 1]
        last = self.runs[bisect_right(self.runs, span.end - 1, key=lambda run: run[0]) - 1]
        return Span(first[1] + span.start - first[0], min(last[1] + span.end - last[0], last[2]))


@dataclass(frozen=True, slots=True)
class Citation:
    source: str  # a key, a calculation, a registry id or a free label
    source_span: Span  # where that name is written
    content: Span  # the figure or phrase it pins
    whole: Span  # with its markup


@dataclass(frozen=True, slots=True)
class Link:
    path: str
    span: Span


@dataclass(frozen=True, slots=True)
class Ignore:
    span: Span  # the stretch that the comment covers
    codes: frozenset[str] = frozenset()  # empty for all
    outside_source: str = ""  # set where a figure is accepted as coming from outside the data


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
