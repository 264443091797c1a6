"""Inlay hints, which name the fact behind each verified figure."""

from __future__ import annotations

from lsprotocol import types

from tieout.claims.expressions import show
from tieout.lsp.checked import extent, touches
from tieout.lsp.redrawing import Redrawing
from tieout.lsp.session import Session
from tieout.reports.notices import printable

LONGEST_LABEL = 60


def register(session: Session) -> None:
    redrawing = Redrawing(session, "inlay_hint", types.WORKSPACE_INLAY_HINT_REFRESH)
    session.handle(types.TEXT_DOCUMENT_INLAY_HINT, inlay_hints, session, redrawing)


async def inlay_hints(session: Session, redrawing: Redrawing, params: types.InlayHintParams) -> list[types.InlayHint]:
    checked = await redrawing.checked(params.text_document.uri)
    if not checked or not session.settings.inlay_hints:
        return []
    visible = checked.text.span(params.range)
    return [
        types.InlayHint(checked.text.position(extent(claim).end), _label(show(claim.expression)), padding_left=True)
        for claim in checked.claims
        if claim.verdict == "supported" and claim.figure and claim.expression and not claim.cited
        if touches(extent(claim), visible)
    ]


def _label(formula: str) -> str:
    return printable(formula if len(formula) <= LONGEST_LABEL else formula[: LONGEST_LABEL - 1] + "…")
