"""The paragraphs of a source text, and quotes from them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from tieout.claims.quotes import Quote, Role
from tieout.evidence.statements import Locale, Statement, label_of, read_statements, section_of, terms_of
from tieout.facts.model import Place
from tieout.language.spans import Span
from tieout.prose.model import OPAQUE, Block, Document
from tieout.prose.positions import LineIndex

LONGEST_PARAGRAPH = 1000  # characters; a longer one is cut between sentences


@dataclass(frozen=True, slots=True, eq=False)
class Origin:
    """A source text, or one page of a PDF."""

    name: str  # as a citation writes it
    file: str
    lines: LineIndex
    page: int = 0


@dataclass(frozen=True, slots=True, eq=False)
class Paragraph:
    """Spans are offsets in the text of its block."""

    origin: Origin
    block: Block
    statements: Sequence[Statement]
    section: frozenset[str]  # the terms of its headings and of the file's name

    @property
    def span(self) -> Span:
        return Span(self.statements[0].span.start, self.statements[-1].span.end)

    @property
    def text(self) -> str:
        return self.block.passage.text[slice(*self.span)]

    def find(self, words: str) -> Span | None:
        return find_words(words, self.block.passage.text, self.span)

    def quote(self, span: Span, role: Role) -> Quote:
        """The whole sentences that a span touches, so that no "not" is cut off."""
        touched = [statement.span for statement in self.statements if statement.span.overlaps(span)]
        whole, origin, passage = Span(touched[0].start, touched[-1].end), self.origin, self.block.passage
        corners = (number + 1 for offset in self.block.to_source(whole) for number in origin.lines.position(offset))
        line, column, end_line, end_column = corners
        place = Place(origin.file) if origin.page else Place(origin.file, line, column, end_line, end_column)
        text = passage.text[slice(*whole)].replace(OPAQUE, "…")
        return Quote(origin.name, text, role, place, origin.page, label_of(passage))


def find_words(words: str, text: str, within: Span) -> Span | None:
    """Where the text has exactly these words, white space aside. Part of a word or number is not a match."""
    parts = words.split()
    if not parts or len("".join(parts)) > within.end - within.start:
        return None
    start = r"(?<!\w)(?<!\d[.,])" if parts[0][0].isalnum() else ""
    end = r"(?!\w|(?<=\d)[.,]\d)" if parts[-1][-1].isalnum() else ""
    found = re.compile(start + r"\s+".join(map(re.escape, parts)) + end).search(text, *within)
    return Span(*found.span()) if found else None


def read_paragraphs(name: str, file: str, document: Document, locale: Locale, page: int = 0) -> Iterator[Paragraph]:
    origin = Origin(name, file, LineIndex(document.source), page)
    title = terms_of(PurePosixPath(name).stem, locale[0])
    for block in document.blocks:
        if block.passage.kind == "heading":
            continue
        section = title | section_of(block.passage, locale[0])
        run: list[Statement] = []
        for statement in read_statements(block.passage, locale):
            if run and statement.span.end - run[0].span.start > LONGEST_PARAGRAPH:
                yield Paragraph(origin, block, run, section)
                run = []
            run.append(statement)
        if run:
            yield Paragraph(origin, block, run, section)
