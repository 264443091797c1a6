"""The entry point: a document's name and text to its blocks, links, citations and ignores."""

from __future__ import annotations

import re
from functools import lru_cache
from importlib import import_module
from pathlib import PurePath

from tieout.prose.chunks import Chunk, ChunkReader
from tieout.prose.directives import apply_directives
from tieout.prose.draft import Comment, FootnoteMark
from tieout.prose.frontmatter import read_front_matter
from tieout.prose.model import Block, Citation, Document, DocumentError, Mistake, Syntax, shift
from tieout.prose.outline import Context, arrange

__all__ = ["DOCUMENT_SUFFIXES", "MAX_CHARACTERS", "DocumentError", "read_document", "syntax_of"]

MAX_CHARACTERS = 10_000_000

_SYNTAXES: dict[str, Syntax] = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".txt", ".rst"), "text"),
    **dict.fromkeys((".tex", ".ltx", ".rnw"), "latex"),
    **dict.fromkeys((".html", ".htm"), "html"),
    ".docx": "docx",
}
DOCUMENT_SUFFIXES = frozenset(_SYNTAXES)  # in lower case

_UNCLOSED = "this citation has no </cite> in its paragraph, so it pins nothing"
_LONE_CR = re.compile(r"\r(?!\n)")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def syntax_of(name: str) -> Syntax:
    return _SYNTAXES.get(PurePath(name).suffix.lower(), "text")


def read_document(name: str, source: str) -> Document:
    """Reads what it can of any text; raises DocumentError only past a limit."""
    if len(source) > MAX_CHARACTERS:
        raise DocumentError(f"the document has {len(source):,} characters; the limit is {MAX_CHARACTERS:,}")
    syntax = syntax_of(name)
    text = _LONE_CR.sub("\n", source)
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)  # an editor can send half of a pair, which parsers refuse
    front = read_front_matter(text)
    if syntax == "markdown":
        chunks = _chunk_reader(name).read(text, front.end)
    else:
        read = getattr(import_module(f"tieout.prose.{syntax}"), f"read_{syntax}")  # only when needed, to start quickly
        draft = read(text, front.end)
        chunks = [Chunk(0, draft, arrange(draft.elements, Context())[0])]

    blocks: list[Block] = []
    citations: list[Citation] = []
    comments: list[Comment] = []
    marks: list[FootnoteMark] = []
    mistakes: list[Mistake] = []
    for offset, draft, found in chunks:
        mistakes += [Mistake(shift(tag, offset), _UNCLOSED) for tag in draft.open_citations]
        blocks += [block.moved(offset) for block in found] if offset else found
        citations += [_shift_citation(citation, offset) for citation in draft.citations]
        comments += [Comment(shift(span, offset), shift(body, offset), note) for span, body, note in draft.comments]
        marks += [FootnoteMark(label, shift(span, offset)) for label, span in draft.footnote_marks]
    language = (front.language or chunks[0].draft.language).lower().replace("_", "-").partition("-")[0]
    entries = (front.entry,) if front.entry else ()
    document = Document(
        source, syntax, tuple(blocks), front.links, tuple(citations), (), language, entries, tuple(mistakes)
    )
    return apply_directives(document, comments, marks)


@lru_cache(maxsize=8)
def _chunk_reader(name: str) -> ChunkReader:
    return ChunkReader()


def _shift_citation(citation: Citation, by: int) -> Citation:
    spans = (shift(citation.source_span, by), shift(citation.content, by), shift(citation.whole, by))
    return Citation(citation.source, *spans, tuple(shift(span, by) for span in citation.markup))
