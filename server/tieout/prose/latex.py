"""LaTeX."""

from __future__ import annotations

from tieout.language.spans import Span
from tieout.prose.builder import TextBuilder
from tieout.prose.text import read_text as read_latex

__all__ = ["read_latex", "read_maths"]


def read_maths(source: str, span: Span, text: TextBuilder) -> None:
    text.words(source[span.start : span.end], span.start)
