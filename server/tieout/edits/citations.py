"""Writes a figure with its citation, in the document's syntax and the project's style."""

from __future__ import annotations

import re
import zlib
from bisect import bisect_left
from typing import Literal

from tieout.claims.results import Fix
from tieout.edits.comments import encode, inline_comment, pinning
from tieout.edits.escaping import escape
from tieout.edits.markup import balance, is_inside, text_between
from tieout.edits.replacing import replace
from tieout.language.spans import Span
from tieout.prose.model import Citation, Document, Syntax

Style = Literal["tag", "footnote", "comment", "plain"]

_LABEL_LENGTH = 40
_LOOK_BACK = 10  # citations that may enclose a span


def cite(document: Document, span: Span, text: str, key: str, style: Style, title: str, note: str = "") -> Fix:
    """Make `span`, which may be empty, read as `text` and cite `key`. The fix may cover more than the span.

    `title` names the fix. `note` is what a footnote says; by default, the key.
    """
    source = document.source
    written = text if text == source[span.start : span.end] else replace(document, span, text)
    if style == "plain" or document.syntax == "docx":
        return Fix(title, span, written)
    earlier = _citation_to_replace(document, span)
    whole = balance(document, span)
    if earlier:
        whole = balance(document, Span(min(whole.start, earlier.whole.start), max(whole.end, earlier.whole.end)))
    dropped = earlier.markup if earlier else ()
    content = _without(source, Span(whole.start, span.start), dropped)
    content += written + _without(source, Span(span.end, whole.end), dropped)
    text = text_between(document, span, whole.start, span.start) + text
    text += text_between(document, span, span.end, whole.end)

    body = pinning("cite", key, text)
    if style == "footnote" and takes_footnote(document, whole):
        mark, appendix = _footnote(body, key, note or key, document.syntax)
        return Fix(title, whole, content + mark, appendix=appendix)
    if style == "tag" and document.syntax != "latex":
        return Fix(title, whole, f'<cite source="{encode(key)}">{content}</cite>')
    return Fix(title, whole, content + inline_comment(body, document.syntax))


def takes_footnote(document: Document, span: Span) -> bool:
    """Whether a footnote mark after the span would work."""
    if document.syntax == "html" or is_inside(document, span, "noteless"):
        return False
    if document.syntax == "latex":
        block = document.block_at(span.start) or document.block_at(span.end)
        return block is not None and block.passage.kind not in ("cell", "heading")
    return not document.source.startswith(("(", "["), span.end)  # that would make a link of it


def _citation_to_replace(document: Document, span: Span) -> Citation | None:
    """A citation that also covers other figures stays, and the new one goes inside it."""
    count = bisect_left(document.citations, span.end, key=lambda citation: citation.whole.start)
    for citation in reversed(document.citations[max(0, count - _LOOK_BACK) : count]):
        if citation.whole.overlaps(span) and not any(map(span.contains, citation.markup)):
            before = text_between(document, span, citation.content.start, span.start)
            after = text_between(document, span, span.end, citation.content.end)
            if not re.search(r"(?<!\w)\d", f"{before} {after}"):
                return citation
    return None


def _without(source: str, span: Span, dropped: tuple[Span, ...]) -> str:
    pieces = []
    start = span.start
    for markup in filter(span.contains, dropped):
        pieces.append(source[start : markup.start])
        start = markup.end
    return "".join(pieces) + source[start : span.end]


def _footnote(body: str, key: str, note: str, syntax: Syntax) -> tuple[str, str]:
    """The mark and the definition. A label depends on nothing but the citation, so separate fixes agree on it."""
    comment = inline_comment(body, syntax)
    if syntax == "latex":
        return rf"\footnote{{{comment}{escape(note, syntax)}}}", ""
    label = re.sub(r"[^a-z0-9_]+", "-", key.lower())[:_LABEL_LENGTH].strip("-_")
    if body != f"cite={label}":
        label = f"{label}-{zlib.crc32(body.encode(errors='replace')):08x}".lstrip("-")
    return f"[^{label}]", f"[^{label}]: {escape(note, syntax)} {comment}"
