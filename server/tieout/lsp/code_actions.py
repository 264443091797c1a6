"""Code actions: quick fixes for what is under the cursor, and updating every stale figure."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from lsprotocol import types

from tieout.checks.offers import Offers
from tieout.claims.results import Claim, Finding, Fix
from tieout.edits.ignores import accept_outside, ignore_file, ignore_sentence
from tieout.language.conversion import conversion
from tieout.language.spans import Span
from tieout.lsp.assist import REWRITE, drafting_actions
from tieout.lsp.checked import Checked, diagnostic_of, extent, touches
from tieout.lsp.evidence import citing_evidence
from tieout.lsp.figures import insertion, ranked
from tieout.lsp.linking import broken_link, candidates, link_fix
from tieout.lsp.session import PATIENCE_SECONDS, Session
from tieout.lsp.terms import remembering
from tieout.lsp.workspace_edits import edit_of
from tieout.project.report import NOT_CHECKED_CODES
from tieout.reports.describing import counted, value_text
from tieout.reports.notices import printable

QUICK_FIX = types.CodeActionKind.QuickFix.value
FIX_ALL = "source.fixAll.tieout"
MOST_FINDINGS = 10  # of a long selection
MOST_FACTS = 5
MOST_LINKS = 3
SOURCE_TO_NAME = "name the source"


def register(session: Session) -> None:
    options = types.CodeActionOptions(code_action_kinds=[QUICK_FIX, FIX_ALL, REWRITE])
    session.handle(types.TEXT_DOCUMENT_CODE_ACTION, code_actions, session, options=options)


async def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    """An editor asks by itself at every move of the cursor, and on saving; the costly offers wait to be asked for."""
    only, is_asked = params.context.only, params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    wants_quick = _is_wanted(QUICK_FIX, only)
    wants_all = _is_wanted(FIX_ALL, only) and (is_asked or (session.settings.fix_on_save and bool(only)))
    wants_drafts = is_asked and _is_wanted(REWRITE, only)
    if not (wants_quick or wants_all or wants_drafts):
        return []
    patience = None if is_asked or wants_all else PATIENCE_SECONDS
    if not (checked := await session.current(params.text_document.uri, patience)):
        return []
    menu = _Menu(session, checked, checked.text.span(params.range), is_asked)
    if not checked.report.checker:
        return await menu.links() if wants_quick and is_asked else []

    def actions() -> list[types.CodeAction]:
        drafts = drafting_actions(session, checked, menu.selection) if wants_drafts else ()
        return [*(menu.quick_fixes() if wants_quick else ()), *(menu.fix_all(FIX_ALL) if wants_all else ()), *drafts]

    return await session.ask(checked.text, actions, patience) or []


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    prefixes = (getattr(each, "value", each) for each in only or ())
    return not only or any(not prefix or f"{kind}.".startswith(f"{prefix}.") for prefix in prefixes)


class _Menu:
    def __init__(self, session: Session, checked: Checked, selection: Span, is_asked: bool) -> None:
        self.session, self.checked, self.selection, self.is_asked = session, checked, selection, is_asked
        self.document = checked.report.document
        self._offered: set[tuple[Span, str]] = set()

    async def links(self) -> list[types.CodeAction]:
        link = broken_link(self.checked)
        if self.checked.report.linked and not (link and touches(link.span, self.selection)):
            return []
        found = await candidates(self.session, self.checked.text)
        useful = [each for each in found if each.explained] or found
        fixes = (
            replace(
                link_fix(self.checked, path),
                title=f"Link a KPI file: {path}"
                + f" (explains {explained} of {counted(figures, 'figure')})" * bool(figures),
            )
            for path, explained, figures in useful[:MOST_LINKS]
        )
        return list(self._actions(fixes)) if self.session.is_current(self.checked.text) else []

    def fix_all(self, kind: str, least: int = 1) -> Iterator[types.CodeAction]:
        if len(fixes := self.checked.report.safe_fixes) >= least:
            title = f"Update all stale figures ({len(fixes):,})"
            yield types.CodeAction(title, kind, edit=edit_of(self.session, self.checked.text, fixes))

    def quick_fixes(self) -> Iterator[types.CodeAction]:
        claim = self.checked.claim_at(self.selection.start)
        reach = extent(claim) if claim else self.selection
        under = (
            each for each in self.checked.findings if touches(each.span, self.selection) or each.span.overlaps(reach)
        )
        findings = list(islice(under, MOST_FINDINGS))
        for finding in findings:
            yield from self._actions(finding.fixes, finding, prefer_first=finding.code in ("contradiction", "stale"))
        if any(fix.safe for finding in findings for fix in finding.fixes):
            yield from self.fix_all(QUICK_FIX, least=2)
        yield from self._actions(citing_evidence(self.checked, claim) if claim else ())
        if claim and claim.figure:
            yield from self._actions(self._pins(claim))
        if self.is_asked or (claim and claim.verdict != "supported"):
            for title, edit in remembering(self.session, self.checked, self.selection):
                yield types.CodeAction(printable(title), QUICK_FIX, edit=edit)
        for finding in findings:
            yield from self._actions(self._ignores(finding), finding)
        if self.is_asked and not claim and not findings:
            yield from self._actions(self._insertions())

    def _pins(self, claim: Claim) -> Iterator[Fix]:
        checker = self.checked.report.checker
        assert checker
        yield from filter(None, [checker.offers.cite(self.document, claim)])
        if self.is_asked or claim.verdict == "unverified":
            # A plain figure would not remember its fact.
            offers = Offers(checker.facts, "comment") if checker.offers.style == "plain" else checker.offers
            for fact in dict.fromkeys((*claim.nearest, *ranked(self.checked, extent(claim).start, MOST_FACTS))):
                fits = not claim.figure or conversion(fact.unit, claim.figure.unit).clash != "dimension"
                if fits and fact.key != claim.cited and (fix := offers.pin(self.document, claim, fact)):
                    yield replace(fix, title=f"This figure means {fact.key} ({value_text(fact)})")

    def _ignores(self, finding: Finding) -> Iterator[Fix]:
        if finding.code in NOT_CHECKED_CODES:
            return
        claim = self.checked.claim_at(finding.span.start)
        if claim and claim.figure and not claim.cited and finding.code != "stale":
            yield accept_outside(self.document, extent(claim), SOURCE_TO_NAME)
        yield ignore_sentence(self.document, finding.span)
        yield ignore_file(self.document, [finding.code])

    def _insertions(self) -> Iterator[Fix]:
        cursor, content = self.selection.start, self.checked.text.content
        is_inside_word = cursor > 0 and content[cursor - 1].isalnum() and content[cursor : cursor + 1].isalnum()
        is_in_prose = self.document.block_at(len(content[:cursor].rstrip(" "))) is not None
        if cursor == self.selection.end and is_in_prose and not is_inside_word:
            yield from (
                insertion(self.checked, self.selection, fact) for fact in ranked(self.checked, cursor, MOST_FACTS)
            )

    def _actions(
        self, fixes: Iterable[Fix], finding: Finding | None = None, *, prefer_first: bool = False
    ) -> Iterator[types.CodeAction]:
        text = self.checked.text
        for position, fix in enumerate(fixes):
            if (fix.span, fix.text) not in self._offered:
                self._offered.add((fix.span, fix.text))
                yield types.CodeAction(
                    printable(fix.title),
                    QUICK_FIX,
                    diagnostics=[diagnostic_of(finding, text.range(finding.span))] if finding else None,
                    is_preferred=(prefer_first and position == 0) or None,
                    edit=edit_of(self.session, text, [fix]),
                )
