"""Plain text: paragraphs, bullets, underlined or # headings, and tables drawn with bars."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tieout.language.spans import Span
from tieout.prose.draft import OUR_PREFIX, Comment, Draft, FootnoteMark, Table, TableCell
from tieout.prose.html import ATTRIBUTES, HtmlReader

# A comment may run over several lines, and then counts as part of the first.
_LINE = re.compile(r"(?:[^\n<]++|<!--(?:(?!<!--|-->).)*+-->|<)*+\n?", re.DOTALL)
_MARKUP = re.compile(rf"<!--(?:(?!<!--|-->).)*+-->|</?cite\b{ATTRIBUTES}>|\[\^([\w-]+)\]", re.DOTALL)
_CITING_FOOTNOTE = re.compile(r"(\[\^([\w-]+)\]:[^\n]*<!--\s*tieout:(\s*cite[^\n>]*)-->)\s*")
_RST_COMMENT = re.compile(rf"(\.\. +{OUR_PREFIX}([^\r\n]*))\s*")
# In reStructuredText: comments, link targets and all directives but those that hold prose.
_RST_PROSE = "note|warning|tip|hint|important|caution|attention|admonition|topic|sidebar|table|list-table|figure"
_RST_MARKUP = re.compile(rf"\s*+\.\.(?:\s*$| ++(?!\[|(?:{_RST_PROSE})::))")
_RULE = re.compile(r"\s*+[-=~^*_+|:][-=~^*_+|: ]{2,}\s*")
_HEADING = re.compile(r"(#{1,6}) +")
_BULLET = re.compile(r"([ \t]*+)(?:[-*+•‣◦]|(\d{1,2})[.)]|\(?[a-z]\))[ \t]+")
_CELL = re.compile(r"\|([^|\n]*)(?=\|)")


def read_text(source: str, start: int) -> Draft:
    draft = Draft()
    html = HtmlReader(source, draft)
    table: Table | None = None
    indents: list[int] = []
    lines_in_paragraph = 0
    for line in _prose_lines(source, start, draft):
        text, (first, end) = line[0], line.span()
        is_row = text.lstrip().startswith("|") and text.count("|") > 2
        if _RULE.fullmatch(text):
            is_title = lines_in_paragraph == 1 and not indents
            draft.flush("heading" if is_title else None, (1 if "=" in text else 2) if is_title else 0)
        elif is_row:
            draft.flush()
            if table is None:
                draft.elements.append(table := Table())
            table.rows.append([])
            for cell in _CELL.finditer(source, first, end):
                read_words(html, *cell.span(1))
                table.rows[-1].append(TableCell(draft.take()))
        else:
            table = None
            _read_line(html, first, end, indents)
        lines_in_paragraph = lines_in_paragraph + 1 if draft.text.parts else 0
    draft.flush()
    return draft


def _prose_lines(source: str, start: int, draft: Draft) -> Iterator[re.Match[str]]:
    """Without reStructuredText's comments and code, which last while lines are indented further."""
    margin: int | None = None
    for line in _LINE.finditer(source, start):
        text = line[0]
        indent = len(text) - len(text.lstrip())
        if not text.strip():
            yield line
        elif margin is not None and indent > margin:
            continue
        elif comment := _RST_COMMENT.fullmatch(source, *line.span()):
            draft.comments.append(Comment(Span(*comment.span(1)), Span(*comment.span(2))))
        elif _RST_MARKUP.match(text):
            margin = indent
        else:
            margin = indent if text.rstrip().endswith("::") and not text.lstrip().startswith("..") else None
            yield line


def _read_line(html: HtmlReader, start: int, end: int, indents: list[int]) -> None:
    source, draft = html.source, html.draft
    if not source[start:end].strip():
        draft.flush()
        return
    if footnote := _CITING_FOOTNOTE.fullmatch(source, start, end):
        draft.comments.append(Comment(Span(*footnote.span(1)), Span(*footnote.span(3)), footnote[2].casefold()))
        return
    if heading := _HEADING.match(source, start, end):
        draft.flush()
        read_words(html, heading.end(), end)
        draft.flush("heading", len(heading[1]))
        return
    bullet = _BULLET.match(source, start, end)
    # A wrapped sentence may happen to break before "12. " too; a list starts at 1.
    if bullet and (indents or not draft.text.parts or bullet[2] in (None, "1")):
        draft.flush()
        indents[:] = [*(indent for indent in indents if indent < len(bullet[1])), len(bullet[1])]
        start = bullet.end()
    elif not draft.text.parts and not source[start].isspace():
        indents.clear()
    draft.list_depth = len(indents)
    read_words(html, start, end)


def read_words(html: HtmlReader, start: int, end: int) -> None:
    """Text in which only comments, cite tags and footnote marks are markup."""
    for markup in _MARKUP.finditer(html.source, start, end):
        html.draft.text.words(html.source[start : markup.start()], start)
        if markup[1]:
            html.draft.text.opaque(*markup.span())
            html.draft.footnote_marks.append(FootnoteMark(markup[1].casefold(), Span(*markup.span())))
        else:
            html.inline(*markup.span())
        start = markup.end()
    html.draft.text.words(html.source[start:end], start)
