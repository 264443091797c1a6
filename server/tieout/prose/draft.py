"""What a format's reader finds, before headings and table headers are handed down to the blocks."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tieout.language.spans import Span
from tieout.prose.builder import EMPTY, Text, TextBuilder
from tieout.prose.model import Citation

OUR_PREFIX = r"tieout(?:[ \t]*:|[ \t]+(?=kpis|ignore|cite=|outside=))"  # the colon is easily forgotten
Role = Literal["paragraph", "heading", "item", "quote", "note", "break"]  # a note introduces nothing


class Paragraph(NamedTuple):
    role: Role
    content: Text
    level: int = 0  # of a heading, or of an item in nested lists, from 1


class TableCell(NamedTuple):
    content: Text
    columns: int = 1
    rows: int = 1


@dataclass(slots=True)
class Table:
    rows: list[list[TableCell]] = field(default_factory=list)
    header_rows: int = 0  # 0 where the markup does not say
    caption: str = ""
    in_list: bool = False


class Comment(NamedTuple):
    """A comment addressed to us."""

    span: Span
    body: Span  # what follows "tieout:"
    footnote: str = ""  # the label of the footnote that it defines; `span` is then that definition


class FootnoteMark(NamedTuple):
    label: str
    span: Span


class Draft:
    """Readers add text to `text` and call `flush` where a paragraph or cell ends."""

    def __init__(self) -> None:
        self.elements: list[Paragraph | Table] = []
        self.comments: list[Comment] = []
        self.citations: list[Citation] = []
        self.open_citations: set[Span] = set()  # tags whose end has not come
        self.footnote_marks: list[FootnoteMark] = []
        self.language = ""
        self.text = TextBuilder()
        self.list_depth = 0
        self.quote_depth = 0

    def take(self) -> Text:
        text, self.text = self.text.finish(), TextBuilder()
        return text

    def flush(self, role: Role | None = None, level: int = 0) -> None:
        """End the running paragraph. Without a role, it has that of the list or quotation around it."""
        if not self.text.parts:
            self.text.wrappers.clear()
        elif (content := self.take()).text:
            role = role or ("item" if self.list_depth else "quote" if self.quote_depth else "paragraph")
            self.elements.append(Paragraph(role, content, level or self.list_depth))

    def interrupt(self) -> None:
        """Code or a rule stands here, so the text before it introduces nothing."""
        self.flush()
        if not self.list_depth:
            self.elements.append(Paragraph("break", EMPTY))
