"""`tieout/status`: what a status bar and the marks on verified figures need."""

from __future__ import annotations

from collections import Counter
from functools import partial
from types import SimpleNamespace

from tieout.lsp.checked import Checked
from tieout.lsp.session import OpenDocument, Session

STATUS = "tieout/status"
MOST_MARKED = 20_000


def register(session: Session) -> None:
    session.on_checked.append(partial(send_status, session))
    session.on_settings.append(partial(send_again, session))


def send_again(session: Session) -> None:
    for document in session.documents.values():
        if document.checked and document.is_settled:
            send_status(session, document, document.checked)


def send_status(session: Session, document: OpenDocument, checked: Checked) -> None:
    if document.is_config:
        return
    text, verdicts = checked.text, Counter(claim.verdict for claim in checked.claims)
    unsourced = sum(finding.code == "unsourced" for finding in checked.findings)
    marked = list(checked.verified())[:MOST_MARKED] if session.settings.mark_verified else []

    def position(offset: int) -> dict[str, int]:
        """Plain objects are several times quicker to send than the protocol's classes."""
        line, character = text.lines.position(offset, text.encoding)
        return {"line": line, "character": character}

    status = {
        "uri": text.uri,
        "version": text.version,
        "linked": checked.report.linked,
        "supported": verdicts["supported"],
        "unverified": max(verdicts["unverified"] - unsourced, 0),
        "unsourced": unsourced,
        "contradicted": verdicts["contradicted"],
        "verifiedRanges": [{"start": position(start), "end": position(end)} for start, end in marked],
    }
    session.server.protocol.notify(STATUS, SimpleNamespace(**status))  # pygls would copy a dict item by item
