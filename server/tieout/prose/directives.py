"""The comments addressed to us: links, citations and ignores."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import unescape

from tieout.language.spans import Span
from tieout.prose.draft import Comment, FootnoteMark
from tieout.prose.model import OPAQUE, Block, Citation, Document, Ignore, Link, Mistake
from tieout.prose.sentences import split_sentences

_NAMES = ("kpis", "cite", "outside", "ignore", "ignore-file", "ignore-start", "ignore-end")
_DIRECTIVE = re.compile(r"\s*((?i:ignore (?:file|start|end)\b)|[\w-]+)\s*(?:(=)|:)?\s*(.*)", re.DOTALL)
_CODES = re.compile(r"""["']?[\w-]+(?:\s*,\s*[\w-]+)*["']?""")
_VALUE = re.compile(r"""(?:"([^"]*)"|'([^']*)'|(.*?))(?:\swords=(\d{1,3}))?""", re.DOTALL)
_PATH = re.compile(r"""(?:kpis\s*=\s*)?(?:"([^"]+)"|'([^']+)'|([^\s,](?:[^,\r\n]*?\.[a-z]{3,6}(?=\s)|[^,\r\n]*)))""")
_LATEX_ESCAPE = re.compile(r"\\([#&%_])")
_ROW_END = re.compile(r"\\\\|</tr>|\|")
_WORD = re.compile(r"\S+")
_REACH = 600  # how far back from a mark its text may start

# A figure with its sign and currency, then up to three words of scale and unit.
_FIGURE = (
    r"(?<![\w.,/^])(?:[-−+]\s?(?=[$€£¥])|[-−+(])?(?:[A-Z]{0,2}[$€£¥]\s?|(?:EUR|USD|GBP|CHF|CZK)\s?)?[-−+(]?"
    r"(?:\d{1,3}(?:\s\d{3})+(?!\d)|\d+|(?=\.\d))(?:[.,'’]\d+)*(?:\s?±\s?[\d.,]+)?"
    r"[^\s\d]*(?:(?<=[^\W\d])\d\S*)?(?:(?<![,;:])\s(?!\(|[-−+~]?(?:[A-Z]{0,2}[$€£¥])?\d)\S+){0,3}"
)
PINNED_FIGURE = re.compile(_FIGURE + r"\Z")


def apply_directives(document: Document, comments: Sequence[Comment], marks: Sequence[FootnoteMark]) -> Document:
    source = document.source
    links, citations, ignores = list(document.links), list(document.citations), list(document.ignores)
    footnotes: dict[str, Span] = {}
    regions: list[Ignore] = []
    mistakes = list(document.mistakes)
    sentences = _Sentences(document)
    for comment in comments:
        directive = _DIRECTIVE.match(source, *comment.body)
        if not directive:
            mistakes.append(_unknown("", comment.span))
            continue
        name, argument = directive[1], Span(directive.start(3), directive.start(3) + len(directive[3].rstrip()))
        ignore = Ignore(Span(comment.span.start, len(source)), _codes(directive), comment=argument)
        if name not in _NAMES:
            mistakes.append(_unknown(name, Span(*directive.span(1))))
        elif comment.footnote:
            footnotes[comment.footnote] = argument
        elif name == "kpis":
            links += [*_links(source, argument)] or [Link("", comment.span)]
        elif name == "cite":
            citations += _citation(document, comment.span, argument)
        elif name == "outside":
            for note in _citation(document, comment.span, argument):
                ignores.append(Ignore(note.content, outside_source=note.source or "outside the data"))
        elif name == "ignore":
            if covered := sentences.covered_by(comment.span):
                ignores.append(replace(ignore, span=covered))
        elif name == "ignore-file":
            ignores.append(replace(ignore, span=Span(0, len(source))))
        elif name == "ignore-start":
            regions.append(ignore)
        elif regions:
            opened = regions.pop()
            ignores.append(replace(opened, span=Span(opened.span.start, comment.span.end)))
        else:
            mistakes.append(Mistake(comment.span, "no ignore-start comes before this ignore-end"))
    for label, span in marks:
        if label in footnotes:
            citations += _citation(document, span, footnotes[label])
    return replace(
        document,
        links=tuple(links),
        citations=tuple(sorted(citations, key=lambda citation: citation.whole)),
        ignores=(*ignores, *regions),
        mistakes=tuple(mistakes),
        directives=(*document.directives, *(comment.span for comment in comments)),
    )


def _codes(directive: re.Match[str]) -> frozenset[str]:
    """Other words are the writer's reason: `ignore=stale (as published)`, `ignore: last year's figure`."""
    listed = _CODES.match(directive[3]) if directive[2] else _CODES.fullmatch(directive[3].rstrip())
    return frozenset(re.findall(r"[\w-]+", listed[0]) if listed else ())


def _unknown(name: str, span: Span) -> Mistake:
    return misspelt("instruction", name, span, _NAMES)


def misspelt(kind: str, word: str, span: Span, known: Sequence[str]) -> Mistake:
    from difflib import get_close_matches

    meant = "".join(get_close_matches(word[:40].lower(), known, n=1))
    advice = f'did you mean "{meant}"?' if meant else f"the {kind}s are {', '.join(known)}"
    return Mistake(span, f'unknown {kind} "{word[:40]}"; {advice}', meant)


def _links(source: str, argument: Span) -> Iterator[Link]:
    for match in _PATH.finditer(source, *argument):
        group = match.lastindex or 0
        path = match[group].rstrip()
        span = Span(match.start(group), match.start(group) + len(path))
        yield Link(path if group == 3 else unescape(path), span)


def _citation(document: Document, mark: Span, argument: Span) -> Iterator[Citation]:
    """A comment or footnote mark pins the figure before it, else the word; `words=N` pins that many words."""
    value = _VALUE.fullmatch(document.source, *argument)
    block = block_before(document, mark.start)
    if not value or not block:
        return
    group = next(group for group in (1, 2, 3) if value[group] is not None)
    name = _LATEX_ESCAPE.sub(r"\1", value[group]) if document.syntax == "latex" else value[group]
    end = block.to_text(mark.start)
    start = max(0, end - _REACH)
    before = block.passage.text[start:end].rstrip(" " + OPAQUE)
    figure = None if value[4] else PINNED_FIGURE.search(before, max(0, len(before) - 80))
    words = [figure] if figure else list(_WORD.finditer(before))[-int(value[4] or 1) :]
    if words:
        first = words[0].start()
        first += before[first] == "(" and ")" not in before[first:]
        content = block.to_source(Span(start + first, start + len(before)))
        yield Citation(unescape(name), Span(*value.span(group)), content, Span(content.start, mark.end), (mark,))


def block_before(document: Document, offset: int) -> Block | None:
    """The block that holds an offset, else the last one before it."""
    index = document.blocks_before(offset)
    return (document.block_at(offset - 1) or document.blocks[index - 1]) if index else None


class _Sentences:
    """Splits each block once, however many comments it holds."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.known: dict[Span, list[Span]] = {}

    def covered_by(self, comment: Span) -> Span | None:
        """A comment that starts its line covers the next sentence, row or table; any other, the one before it."""
        document = self.document
        lead = document.source[max(0, comment.start - 40) : comment.start].replace("\r", "\n").rpartition("\n")[2]
        following = document.blocks_before(comment.end)
        if not lead.strip(" \t>\ufeff"):
            return self._next(comment, following)
        previous = block_before(document, comment.start)
        if not previous:
            return None
        if previous.passage.cell and _ROW_END.search(document.source, previous.span.end, comment.start):
            return self._row(following - 1)
        spans = self._of(previous)
        return spans[max(0, bisect_left(spans, comment.start, key=lambda span: span.start) - 1)]

    def _next(self, comment: Span, following: int) -> Span | None:
        blocks = self.document.blocks
        if around := self.document.block_at(comment.start):
            spans = self._of(around)
            index = bisect_left(spans, comment.end, key=lambda span: span.end)
            if index < len(spans):
                return spans[index]
        if following == len(blocks):
            return None
        block = blocks[following]
        if block.passage.cell and following and blocks[following - 1].table == block.table:
            return self._row(following)
        return block.table or self._of(block)[0]

    def _row(self, index: int) -> Span:
        blocks = self.document.blocks
        first = last = index
        while first and _row_of(blocks[first - 1]) == _row_of(blocks[index]):
            first -= 1
        while last + 1 < len(blocks) and _row_of(blocks[last + 1]) == _row_of(blocks[index]):
            last += 1
        return Span(blocks[first].span.start, blocks[last].span.end)

    def _of(self, block: Block) -> list[Span]:
        if block.span not in self.known:
            spans = split_sentences(block.passage.text, self.document.language)
            self.known[block.span] = [block.to_source(span) for span in spans]
        return self.known[block.span]


def _row_of(block: Block) -> tuple[Span, int] | None:
    return (block.table, block.passage.cell.row) if block.table and block.passage.cell else None
