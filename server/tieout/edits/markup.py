"""Where markup can be added without breaking the markup that is there."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection

from tieout.language.spans import Span
from tieout.prose.model import Document, Wrapper, WrapperKind, shift

CLOSED: tuple[WrapperKind, ...] = ("maths", "code", "sealed")
_LOOK_AHEAD = 100  # bounds the cost of a fix in an enormous paragraph


def wrappers_around(document: Document, span: Span) -> list[Wrapper]:
    """The inline markup that a span touches, innermost first."""
    block = document.block_at(span.start) or document.block_at(span.end)
    if block is None:
        return []
    local = shift(span, -block.offset)
    first, last = (bisect_right(block.markup, edge, key=lambda wrapper: wrapper.outer.end) for edge in local)
    touched = [
        Wrapper(shift(outer, block.offset), shift(inner, block.offset), kind)
        for outer, inner, kind in block.markup[first : last + _LOOK_AHEAD]
        if outer.overlaps(local)
    ]
    return sorted(touched, key=lambda wrapper: wrapper.outer.end - wrapper.outer.start)


def is_inside(document: Document, span: Span, kind: WrapperKind) -> bool:
    return any(wrapper.kind == kind and wrapper.inner.contains(span) for wrapper in wrappers_around(document, span))


def balance(document: Document, span: Span, leave: Collection[WrapperKind] = CLOSED) -> Span:
    """Widen a span until it holds both ends of each markup in it, and stands in none of the kinds to `leave`."""
    for outer, inner, kind in wrappers_around(document, span):
        # Markdown's emphasis signs work only next to a word, so markup goes around them where it can.
        fills_emphasis = document.syntax == "markdown" and inner == span and document.source[outer.start] in "*_"
        if kind in leave or fills_emphasis or not inner.contains(span):
            span = Span(min(span.start, outer.start), max(span.end, outer.end))
    return span


def text_between(document: Document, near: Span, start: int, end: int) -> str:
    """What the source between two offsets reads as, in the block that holds `near`."""
    block = document.block_at(near.start)
    return block.passage.text[block.to_text(start) : block.to_text(end)] if block else ""
