"""Find references: from a value in the data, or a figure, to every claim in the workspace that uses it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from lsprotocol import types

from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.lsp.checked import Checked, extent
from tieout.lsp.closed import ClosedReports
from tieout.lsp.progress import Progress
from tieout.lsp.session import Session
from tieout.lsp.texts import id_of

Wanted = Callable[[FactSet], Iterable[Fact]]  # keys differ between reports that link different files


def register(session: Session, closed: ClosedReports) -> None:
    session.handle(types.TEXT_DOCUMENT_REFERENCES, references, session, closed)


async def references(session: Session, closed: ClosedReports, params: types.ReferenceParams) -> list[types.Location]:
    files, wanted = await _asked_for(session, params)
    if not files:
        return []
    locations: list[types.Location] = []
    async with Progress(session.server, "Finding references", params.work_done_token) as progress:
        paths = await closed.documents()
        for done, path in enumerate(paths):
            progress.report(done, len(paths), path.name)
            if await closed.is_linked_to(path, files):
                checked = await session.worker.run(session.worker.check_closed, path)
                locations += await session.worker.read(_uses, checked, wanted)
        for document in list(session.documents.values()):
            if current := await session.announced(document.text.uri):
                locations += await session.worker.read(_uses, current, wanted)
    return locations


async def _asked_for(session: Session, params: types.ReferenceParams) -> tuple[set[Path], Wanted]:
    file = id_of(params.text_document.uri)
    if isinstance(file, Path) and (text := session.data_texts.get(file)):
        line, column = text.lines.position(text.offset(params.position))
        return {file}, lambda facts: facts.facts_at(str(file), line + 1, column + 1)
    checked = await session.current(params.text_document.uri, patience=None)
    used = checked.facts_at(checked.text.offset(params.position)) if checked else ()
    identities = {_identity(fact) for fact in used}
    files = set(checked.report.data_files) if checked and used else set()
    return files, lambda facts: (fact for fact in facts.facts if _identity(fact) in identities)


def _identity(fact: Fact) -> object:
    return (fact.file, fact.address) if fact.address else (fact.file, fact.key)


def _uses(checked: Checked, wanted: Wanted) -> list[types.Location]:
    facts, text = checked.report.facts, checked.text
    keys = {fact.key for fact in wanted(facts)} if facts else set()
    using = (claim for claim in checked.claims if facts and not keys.isdisjoint(_with_inputs(claim.facts, facts)))
    return [types.Location(text.uri, text.range(extent(claim))) for claim in using]


def _with_inputs(used: Iterable[Fact], facts: FactSet) -> Iterator[str]:
    """The keys of the facts, and of all that they are calculated from."""
    seen, pending = set[str](), list(used)
    while pending:
        if (fact := pending.pop()).key not in seen:
            seen.add(fact.key)
            yield fact.key
            pending += filter(None, map(facts.get, fact.working.inputs if fact.working else ()))
