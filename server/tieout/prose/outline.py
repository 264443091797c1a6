"""Gives each paragraph and table its context: the headings above it and the words that introduce it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from tieout.prose.builder import Text
from tieout.prose.draft import Paragraph, Table
from tieout.prose.model import OPAQUE, Block, Passage
from tieout.prose.sentences import split_sentences
from tieout.prose.tables import CONTEXT_LENGTH, table_blocks

_BOLD_LEVEL = 9  # below every real heading
_BOLD_WORDS = 12
_CAPTION_BELOW = re.compile(r"(?:Table)?: ")
_CAPTION_ABOVE = re.compile(r"(?:Table|Tabelle|Tabulka|Tab\.) ?\d")


class Context(NamedTuple):
    """All that earlier text hands down to later text."""

    levels: tuple[int, ...] = ()
    headings: tuple[str, ...] = ()
    paragraph: str = ""  # the one just before
    items: tuple[str, ...] = ()  # the running list's lead-in, then its latest item at each depth

    def under(self, level: int, heading: str) -> Context:
        kept = sum(outer < level for outer in self.levels)
        heading = heading[:CONTEXT_LENGTH].strip(" " + OPAQUE)
        return Context((*self.levels[:kept], level), (*self.headings[:kept], heading))


def arrange(elements: Sequence[Paragraph | Table], context: Context) -> tuple[list[Block], Context]:
    """The blocks in source order, and the context for whatever follows them."""
    blocks: list[Block] = []
    for index, element in enumerate(elements):
        if isinstance(element, Table):
            lead_in = element.caption or _caption(elements[index + 1 : index + 2]) or _table_lead_in(element, context)
            blocks += table_blocks(element, context.headings, lead_in[:CONTEXT_LENGTH])
            context = Context(context.levels, context.headings)
            continue
        role, content, level = element
        text = content.text
        if role == "paragraph" and _is_bold_line(content):
            role, level = "heading", _BOLD_LEVEL
        if role == "heading":
            context = context.under(level, text)
            passage = Passage("heading", text, context.headings[:-1])
        elif role == "item":
            parents = (context.items or (_last_sentence(context.paragraph),))[:level]
            passage = Passage("item", text, context.headings, parents[-1])
            context = Context(context.levels, context.headings, "", (*parents, text[-CONTEXT_LENGTH:]))
        else:
            passage = Passage("quote" if role == "quote" else "paragraph", text, context.headings)
            if role != "note":
                context = Context(context.levels, context.headings, text)
        if text.strip(" " + OPAQUE):
            blocks.append(Block(passage, content.runs, content.wrappers))
    blocks.sort(key=lambda block: block.pieces[0][1])
    return blocks, context


def _is_bold_line(content: Text) -> bool:
    if not content.wrappers or content.text[-1] in ".!" or content.text.count(" ") >= _BOLD_WORDS:
        return False
    start, end = content.runs[0][1], content.runs[-1][2] - content.text.endswith(":")
    return any(kind == "bold" and outer.start <= start and end <= outer.end for outer, _, kind in content.wrappers)


def _caption(following: Sequence[Paragraph | Table]) -> str:
    for element in following:
        if isinstance(element, Paragraph) and (mark := _CAPTION_BELOW.match(element.content.text)):
            return element.content.text[mark.end() :].rstrip(" " + OPAQUE)
    return ""


def _table_lead_in(table: Table, context: Context) -> str:
    if table.in_list and context.items:
        return context.items[-1]
    return context.paragraph if _CAPTION_ABOVE.match(context.paragraph) else _last_sentence(context.paragraph)


def _last_sentence(paragraph: str) -> str:
    tail = paragraph[-CONTEXT_LENGTH:]
    sentences = split_sentences(tail)
    return tail[sentences[-1].start :] if sentences else ""
