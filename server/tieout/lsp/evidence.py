"""The quotes behind a claim: in a hover, as a definition, and as a citation."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from lsprotocol import types

from tieout.claims.quotes import Role
from tieout.claims.results import Claim, Fix
from tieout.edits.citations import cite
from tieout.lsp.checked import Checked, extent
from tieout.lsp.places import Places

CAPTIONS: dict[Role, str] = {
    "supports": "Stated in",
    "disagrees": "Disagrees:",
    "candidate": "Candidate, not counted as evidence:",
    "filler": "Only fills up the candidates, and supports nothing:",
}


def evidence_lines(claim: Claim, as_text: Callable[[str], str]) -> Iterator[str]:
    """Those that the claim's reason does not quote already."""
    quotes = [quote for quote in claim.evidence if str(quote) not in claim.reason]
    yield from [""] * bool(quotes)
    yield from (f"- {CAPTIONS[quote.role]} {as_text(str(quote))}" for quote in quotes)


def evidence_locations(claim: Claim | None, places: Places) -> list[types.Location]:
    return [places.location(quote.place) for quote in (claim.evidence if claim else ()) if quote.role != "filler"]


def citing_evidence(checked: Checked, claim: Claim) -> Iterator[Fix]:
    document, checker, span = checked.report.document, checked.report.checker, extent(claim)
    block = document.block_at(span.start)
    is_cited = any(citation.content.overlaps(span) for citation in document.citations)
    if not checker or not block or is_cited or checker.settings.citation_style == "plain":
        return
    words = block.passage.text[slice(*map(block.to_text, span))]
    for quote in claim.evidence:
        # Where the data casts doubt on a figure, the writer may settle it for the source that states it.
        if quote.role == "supports" or (quote.role == "candidate" and claim.expression and not claim.assisted):
            title = f"Cite {quote.source}"
            yield cite(document, span, words, quote.source, checker.settings.citation_style, title, quote.where)
