"""Go to definition: from a claim to the values that it rests on."""

from __future__ import annotations

from lsprotocol import types

from tieout.facts.model import Fact
from tieout.lsp.checked import Checked
from tieout.lsp.evidence import evidence_locations
from tieout.lsp.places import Places
from tieout.lsp.session import Session

MOST_LOCATIONS = 50


def register(session: Session) -> None:
    session.handle(types.TEXT_DOCUMENT_DEFINITION, definition, session)


async def definition(session: Session, params: types.DefinitionParams) -> list[types.Location] | None:
    checked = await session.current(params.text_document.uri)
    if not checked:
        return None
    offset = checked.text.offset(params.position)
    facts, places = checked.facts_at(offset)[:MOST_LOCATIONS], session.worker.places
    locations = await session.worker.read(lambda: [location_of(checked, fact, places) for fact in facts])
    locations += await session.worker.read(evidence_locations, checked.claim_at(offset), places)
    return [location for location in locations if location] or None


def location_of(checked: Checked, fact: Fact, places: Places) -> types.Location | None:
    """A calculation is defined in the config."""
    file = checked.report.config_file
    if file and not fact.file and fact.key in file.config.calculations:
        return places.location(file.place("calculations", fact.key))
    return places.of_fact(checked.report.facts, fact)
