"""A copy of a document for publishing, without our markup."""

from __future__ import annotations

import re
from collections.abc import Callable

from tieout.claims.results import Fix
from tieout.edits.citations import takes_footnote
from tieout.edits.escaping import escape
from tieout.edits.markup import CLOSED, balance
from tieout.edits.replacing import apply_fixes
from tieout.language.spans import Span
from tieout.prose.model import Citation, Document
from tieout.prose.positions import LineIndex

_BODY_ENDS = {"html": re.compile(r"</body\s*>", re.IGNORECASE), "latex": re.compile(r"\\end\{document\}")}


def export(document: Document, footnote: Callable[[str], str] | None = None) -> str:
    """Strip the citations or, given the text for each cited name, turn them into footnotes."""
    lines = LineIndex(document.source)
    removed = {*document.directives, *(span for citation in document.citations for span in citation.markup)}
    notes = _Notes(document)
    marks: dict[int, str] = {}
    if footnote:
        for citation in document.citations:
            end, mark = notes.add(citation, footnote(citation.source))
            marks[end] = marks.get(end, "") + mark
    fixes = [Fix("", Span(end, end), mark) for end, mark in marks.items()]
    fixes += [_removal(document, lines, span, keep_space=span.end in marks) for span in removed]
    return notes.append_to(_with_ending_of(document.source, apply_fixes(document.source, fixes)))


def _removal(document: Document, lines: LineIndex, span: Span, keep_space: bool) -> Fix:
    source = document.source
    start, end = span
    first, last = lines.position(start)[0], lines.position(end)[0]
    line_start = lines.starts[first] + (first == 0 and source.startswith("\ufeff"))
    line_end = lines.starts[last + 1] if last + 1 < len(lines.starts) else len(source)
    while start > line_start and source[start - 1] in " \t":
        start -= 1
    if start == line_start and not keep_space and line_end - end < 80 and not source[end:line_end].strip():
        blank_above = first == 0 or not lines.line(first - 1).strip()
        blank_below = last + 2 < len(lines.starts) and not lines.line(last + 1).strip()
        if blank_above and blank_below:
            return Fix("", Span(start, lines.starts[last + 2]), "")
        # In Markdown a comment on a line of its own ends the paragraph above it.
        parts_blocks = document.syntax == "markdown" and source[span.start] == "<" and not (blank_above or blank_below)
        return Fix("", Span(start, end if parts_blocks else line_end), "")
    if source[span.start] == "%":  # glued to a word, it also swallows the line break
        return Fix("", Span(start, end), "%" if start == span.start else "")
    leaves_double_space = start > line_start and source[end : end + 1] in " \r\n"
    return Fix("", Span(start if leaves_double_space else span.start, end), "")


def _with_ending_of(source: str, exported: str) -> str:
    """Footnote definitions that were removed from the end leave no blank lines there."""
    return exported.rstrip("\r\n") + source[len(source.rstrip("\r\n")) :]


class _Notes:
    """Equal notes share a number."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.numbers: dict[str, int] = {}
        self.prefix = "source-"
        while self.prefix in document.source:
            self.prefix = "data-" + self.prefix

    def add(self, citation: Citation, note: str) -> tuple[int, str]:
        """Where the mark goes, and the mark."""
        document, syntax = self.document, self.document.syntax
        note = escape(note, syntax)
        content = Span(citation.content.start, citation.whole.end)
        if syntax == "latex":
            whole = balance(document, content)
            if takes_footnote(document, whole):
                return whole.end, rf"\footnote{{{note}}}"
        else:
            whole = balance(document, content, leave=(*CLOSED, "noteless"))
        number = self.numbers.setdefault(note, len(self.numbers) + 1)
        label = f"{self.prefix}{number}"
        marks = {
            "markdown": f"[^{label}]" + "\\" * document.source.startswith("(", whole.end),
            "html": f'<sup><a href="#{label}">{number}</a></sup>',
            "latex": rf"\textsuperscript{{[{number}]}}",  # tables, captions and headings lose a real footnote
        }
        return whole.end, marks.get(syntax, f"[{number}]")

    def append_to(self, source: str) -> str:
        syntax = self.document.syntax
        if not self.numbers:
            return source
        forms = {
            "markdown": "[^{label}]: {note}",
            "html": '<p id="{label}"><sup>{number}</sup> {note}</p>',
            "latex": r"\par\noindent\textsuperscript{{[{number}]}} {note}",
        }
        form = forms.get(syntax, "[{number}] {note}")
        text = "\n".join(
            form.format(label=f"{self.prefix}{number}", number=number, note=note)
            for note, number in self.numbers.items()
        )
        endings = list(_BODY_ENDS[syntax].finditer(source)) if syntax in _BODY_ENDS else []
        if endings:
            return apply_fixes(source, [Fix("", Span(endings[-1].start(), endings[-1].start()), text + "\n")])
        return apply_fixes(source, [Fix("", Span(0, 0), "", appendix=text)])
