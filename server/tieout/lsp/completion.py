"""Completion: `@`, or a citation's `source="`, lists the facts and inserts a cited figure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from lsprotocol import types

from tieout.claims.results import Fix
from tieout.edits.comments import encode
from tieout.facts.model import Fact
from tieout.language.spans import Span
from tieout.lsp.checked import Checked
from tieout.lsp.figures import insertion, ranked
from tieout.lsp.session import Session
from tieout.lsp.texts import Text
from tieout.lsp.workspace_edits import text_edits
from tieout.reports.describing import value_text
from tieout.reports.notices import printable

MOST_ITEMS = 40
REACH = 300  # characters on each side of the cursor

# Not in an e-mail address or a URL, nor in Pandoc's [@smith; @jones].
_AT = re.compile(r"(?<![^\s(|*_~>“„«\"'—–])(?<!;\s)@(?P<query>[\w.#]*)\Z")
_TAG = re.compile(r"""<cite\s+source=(?P<quote>["'])(?P<query>[^"'<>\r\n]*)\Z""")
_REST_OF_NAME = re.compile(r"""[^"'<>\r\n]*(?=["']\s*>(?!</cite>))""")
_EMPTY_REST_OF_TAG = re.compile(r"""(?:["'](?:\s*></cite>|>)?)?""")


class Typed(NamedTuple):
    kind: Literal["at", "tag", "name"]  # a name is that of a tag which has its figure already
    span: Span  # what an item replaces
    query: str


def register(session: Session) -> None:
    options = types.CompletionOptions(trigger_characters=["@", '"', "'"])
    session.handle(types.TEXT_DOCUMENT_COMPLETION, completion, session, options=options)


async def completion(session: Session, params: types.CompletionParams) -> types.CompletionList | None:
    if not (document := session.report_at(params.text_document.uri)):
        return None
    text, cursor = document.text, document.text.offset(params.position)
    if not (typed := _typed(text, cursor)):
        return None
    checked = await session.current(text.uri)
    items = await session.ask(text, lambda: list(_items(checked, typed, cursor))) if checked else None
    return types.CompletionList(is_incomplete=True, items=items or [])


def _typed(text: Text, cursor: int) -> Typed | None:
    content, start = text.content, max(cursor - REACH, 0)
    if tag := _TAG.search(content, start, cursor):
        if rest := _REST_OF_NAME.match(content, cursor, cursor + REACH):
            return Typed("name", Span(tag.start("query"), rest.end()), tag["query"])
        rest = _EMPTY_REST_OF_TAG.match(content, cursor)
        return Typed("tag", Span(tag.start(), rest.end() if rest else cursor), tag["query"])
    at = _AT.search(content, start, cursor)
    return Typed("at", Span(*at.span()), at["query"]) if at else None


def _items(checked: Checked, typed: Typed, cursor: int) -> Iterator[types.CompletionItem]:
    text = checked.text
    if typed.kind == "at" and not _is_prose(checked, typed.span.start):
        return
    for rank, fact in enumerate(ranked(checked, typed.span.start, MOST_ITEMS, typed.query)):
        fix = _fix(checked, typed, fact)
        edit, *appendix = text_edits(text, [fix])
        if edit.range.start.line == edit.range.end.line:
            yield types.CompletionItem(
                label=printable(fact.key),
                kind=types.CompletionItemKind.Value,
                detail=printable(value_text(fact)),
                label_details=types.CompletionItemLabelDetails(description=printable(value_text(fact))),
                sort_text=f"{rank:03}",
                filter_text=text.content[fix.span.start : cursor],  # the same for all, so the client keeps our order
                text_edit=edit,
                additional_text_edits=appendix or None,
            )


def _fix(checked: Checked, typed: Typed, fact: Fact) -> Fix:
    if typed.kind == "name":
        return Fix("", typed.span, encode(fact.key).replace("'", "&#39;"))
    if typed.kind == "tag":
        return replace(insertion(checked, Span(typed.span.start, typed.span.start), fact, "tag"), span=typed.span)
    return insertion(checked, typed.span, fact)


def _is_prose(checked: Checked, offset: int) -> bool:
    """Not in code, a comment or the front matter."""
    block = checked.report.document.block_at(offset)
    return block is not None and block.passage.text[block.to_text(offset) : block.to_text(offset + 1)] == "@"
