"""Semantic tokens, which mark verified claims in editors that do not read `tieout/status`."""

from __future__ import annotations

from collections.abc import Iterator

from lsprotocol import types

from tieout.language.spans import Span
from tieout.lsp.checked import Checked
from tieout.lsp.redrawing import Redrawing
from tieout.lsp.session import Session
from tieout.prose.positions import LINE_BREAK

LEGEND = types.SemanticTokensLegend(token_types=["number"], token_modifiers=["verified"])
TYPE, MODIFIERS = 0, 0b1


def register(session: Session) -> None:
    if not session.is_vscode:  # there, tokens would take the place of the language's own colours
        redrawing = Redrawing(session, "semantic_tokens", types.WORKSPACE_SEMANTIC_TOKENS_REFRESH)
        session.handle(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, tokens, session, redrawing, options=LEGEND)


async def tokens(session: Session, redrawing: Redrawing, params: types.SemanticTokensParams) -> types.SemanticTokens:
    checked = await redrawing.checked(params.text_document.uri)
    return types.SemanticTokens(list(_encoded(checked)) if checked and session.settings.mark_verified else [])


def _encoded(checked: Checked) -> Iterator[int]:
    text, last_line, last_column = checked.text, 0, 0
    for span in _pieces(checked):
        (line, column), (_, end) = (text.lines.position(offset, text.encoding) for offset in span)
        yield from (line - last_line, column - last_column * (line == last_line), end - column, TYPE, MODIFIERS)
        last_line, last_column = line, column


def _pieces(checked: Checked) -> Iterator[Span]:
    """Tokens may neither overlap nor cross a line break."""
    done = 0
    for start, end in sorted(checked.verified()):
        start = max(start, done)
        for line_break in LINE_BREAK.finditer(checked.text.content, start, end):
            yield from [Span(start, line_break.start())] if start < line_break.start() else []
            start = line_break.end()
        yield from [Span(start, end)] if start < end else []
        done = max(done, end)
