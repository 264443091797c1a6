"""Fixes that link a document to its data."""

from __future__ import annotations

import re

from tieout.claims.results import Fix
from tieout.edits.comments import line_comment, setting
from tieout.language.spans import Span
from tieout.prose.frontmatter import read_front_matter
from tieout.prose.model import Document

# Lines that work only at the very top: a doctype, or an editor's or compiler's magic comments.
_FIRST_LINES = re.compile(
    r"(?:(?:<\?xml[^>]*>|<!doctype[^>]*>|%[ \t]*[!&][^\r\n]*)[ \t]*(?:\r\n?|\n)?)*", re.IGNORECASE
)


def add_link(document: Document, path: str) -> Fix:
    """`path` is relative to the document. Links that the document already has stay."""
    return at_top(document, f"Link to {path}", setting("kpis", path))


def at_top(document: Document, title: str, body: str) -> Fix:
    """Insert one of our comments on a line of its own, as early as the format allows."""
    source = document.source
    start = read_front_matter(re.sub(r"\r(?!\n)", "\n", source)).end
    first_lines = _FIRST_LINES.match(source, start)
    start = first_lines.end() if first_lines else start
    before = "\n" if start and source[start - 1] not in "\r\n\ufeff" else ""
    after = "\n\n" if document.syntax == "markdown" and source[start : start + 1] not in "\r\n" else "\n"
    return Fix(title, Span(start, start), before + line_comment(body, document.syntax) + after)
