"""Where a draft goes in a document."""

from __future__ import annotations

import re
from itertools import pairwise

from tieout.assist.drafts import Draft
from tieout.claims.results import Fix
from tieout.edits.citations import Style
from tieout.edits.markup import wrappers_around
from tieout.language.spans import Span
from tieout.prose.model import OPAQUE, Block, Document

_PARAGRAPH_END = re.compile(r"[ \t]*(?:\r\n?|\n)[ \t]*(?:\r\n?|\n)|\s*\Z")
_CLOSING_TAG = re.compile(r"</(?:p|h[1-6])\s*>", re.IGNORECASE)


def rewritable(document: Document, block: Block) -> Span | None:
    """The paragraph with the markup at its edges; None if it holds anything that a rewrite could not carry over."""
    wrappers, text = wrappers_around(document, block.span), block.passage.text
    if block.passage.kind != "paragraph" or OPAQUE in text or document.syntax == "docx":
        return None
    citations = [citation for citation in document.citations if citation.content.overlaps(block.span)]
    spans = [block.span, *(wrapper.outer for wrapper in wrappers), *(citation.whole for citation in citations)]
    whole = Span(min(span.start for span in spans), max(span.end for span in spans))
    understood = [
        *(Span(start + block.offset, end + block.offset) for _, start, end in block.pieces),
        *(markup for citation in citations for markup in citation.markup),
        *(Span(outer.start, inner.start) for outer, inner, _ in wrappers),
        *(Span(inner.end, outer.end) for outer, inner, _ in wrappers),
    ]
    gaps = (document.source[one.end : other.start] for one, other in pairwise(sorted(understood)))
    has_unread_words = any(re.search(r"\w", gap) for gap in gaps)  # a comment, a label, a link's address
    cites_words = any(not re.search(r"\d", document.source[slice(*citation.content)]) for citation in citations)
    has_other = any(wrapper.kind not in ("bold", "style") for wrapper in wrappers)
    return None if has_unread_words or cites_words or has_other else whole


def in_place_of(document: Document, span: Span, draft: Draft, style: Style) -> Fix:
    text, footnotes = draft.written(document.syntax, style)
    return Fix("Rewrite a paragraph", span, text, appendix="\n\n".join(footnotes))


def after_paragraph(document: Document, block: Block, draft: Draft, style: Style) -> Fix:
    text, footnotes = draft.written(document.syntax, style)
    if document.syntax == "html":
        closing = _CLOSING_TAG.search(document.source, block.span.end)
        end, text = closing.end() if closing else block.span.end, f"<p>{text}</p>"
    else:
        gap = _PARAGRAPH_END.search(document.source, block.span.end)
        end = gap.start() if gap else len(document.source)
    return Fix("Draft a paragraph", Span(end, end), f"\n\n{text}", appendix="\n\n".join(footnotes))
