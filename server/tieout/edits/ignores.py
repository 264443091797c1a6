"""Fixes that silence a finding by writing a comment."""

from __future__ import annotations

from collections.abc import Iterable

from tieout.claims.results import Fix
from tieout.edits.comments import inline_comment, line_comment, pinning
from tieout.edits.links import at_top
from tieout.edits.markup import balance, text_between
from tieout.language.spans import Span
from tieout.prose.model import Document
from tieout.prose.sentences import split_sentences


def ignore_sentence(document: Document, span: Span, codes: Iterable[str] = ()) -> Fix:
    """Ignore the sentence in which `span` starts."""
    if block := document.block_at(span.start):
        at = block.to_text(span.start)
        sentences = split_sentences(block.passage.text, document.language)
        span = block.to_source(next((sentence for sentence in sentences if at < sentence.end), sentences[-1]))
    end = balance(document, span).end
    ends_line = document.source[end : end + 1] in "\r\n"
    body = _with_codes("ignore", codes)
    comment = " " + line_comment(body, document.syntax) if ends_line else inline_comment(body, document.syntax)
    return Fix("Ignore this sentence", Span(end, end), comment)


def ignore_file(document: Document, codes: Iterable[str] = ()) -> Fix:
    named = sorted(codes)
    title = f"Ignore {' and '.join(named)} findings in this file" if named else "Ignore this file"
    return at_top(document, title, _with_codes("ignore-file", named))


def accept_outside(document: Document, span: Span, note: str) -> Fix:
    """Accept the figure at `span` as coming from outside the data; `note` names its source."""
    whole = balance(document, span)
    text = text_between(document, span, *whole)
    comment = inline_comment(pinning("outside", note, text), document.syntax)
    return Fix("Accept as a figure from outside the data", Span(whole.end, whole.end), comment)


def _with_codes(name: str, codes: Iterable[str]) -> str:
    listed = ",".join(sorted(codes))
    return f"{name}={listed}" if listed else name
