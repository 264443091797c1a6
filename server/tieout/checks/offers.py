"""The fixes as a document receives them: spelled in its syntax, and offered with a citation or the working."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from tieout.checks.outcome import working
from tieout.checks.prose import locale_of
from tieout.checks.records import describe_working, write_working
from tieout.claims.agreement import agrees
from tieout.claims.evaluator import quantity_of
from tieout.claims.expressions import Expression, Ref, show
from tieout.claims.formulas import FormulaError, parse_formula
from tieout.claims.results import Claim, Finding, Fix
from tieout.edits import replacing
from tieout.edits.citations import Style, cite
from tieout.edits.escaping import escape
from tieout.edits.figures import restate, write_quantity
from tieout.edits.markup import balance
from tieout.facts.factset import FactSet
from tieout.facts.model import Fact
from tieout.language.spans import Span
from tieout.prose.model import Document


class Offers:
    def __init__(self, facts: FactSet, style: Style) -> None:
        self.facts, self.style = facts, style

    def for_finding(self, document: Document, claim: Claim, finding: Finding) -> Iterator[Fix]:
        """The finding's own fixes are plain text. The best of them comes first, and then its cited form."""
        plain = [replace(fix, text=replacing.replace(document, fix.span, fix.text)) for fix in finding.fixes]
        leading = len(plain) if finding.code == "unsourced" else 1
        yield from plain[:leading]
        if claim.figure and document.syntax != "docx":
            yield from self._marked_up(document, claim, finding)
        yield from plain[leading:]

    def _marked_up(self, document: Document, claim: Claim, finding: Finding) -> Iterator[Fix]:
        plain = list(finding.fixes)
        offers: list[Fix | None] = []
        if plain and claim.expression and finding.code != "unsourced":
            first = plain[0]
            if not claim.cited:
                offers.append(self._cited(document, claim, first, claim.expression, f"{first.title} and cite it"))
            offers.append(self._with_working(document, claim, first))
        if self.style != "plain":
            offers += [
                self.pin(document, claim, fact)
                for fact in claim.nearest
                if not plain or Ref(fact.key) != claim.expression
            ]
        yield from filter(None, offers)

    def cite(self, document: Document, claim: Claim) -> Fix | None:
        """Cite a supported figure as it stands."""
        if claim.verdict != "supported" or claim.cited or not claim.expression:
            return None
        return self._cited(document, claim, None, claim.expression, f"Cite {show(claim.expression)}")

    def pin(self, document: Document, claim: Claim, fact: Fact) -> Fix | None:
        """Make a figure state this fact, and cite it."""
        figure, block = claim.figure, document.block_at(claim.span.start)
        if not figure or not block or not isinstance(fact.value, float):
            return None
        if agrees(figure, quantity_of(fact)):
            return self._cited(document, claim, None, Ref(fact.key), f"Cite {fact.key}")
        text, span = restate(figure, quantity_of(fact)), figure.span
        if text is None:
            text, span = write_quantity(quantity_of(fact), figure.language), figure.whole
        title = f"Replace with {text} and cite {fact.key}"
        change = Fix(title, block.to_source(span), text)
        if self.style == "plain":
            return Fix(f"Replace with {text} ({fact.key})", change.span, replacing.replace(document, change.span, text))
        return self._cited(document, claim, change, Ref(fact.key), title)

    def insert(
        self, document: Document, span: Span, fact: Fact, language: str = "", *, with_working: bool = False
    ) -> Fix | None:
        """A fact's value with its citation, at a cursor or over a selection. Pass `Result.language` to save time."""
        if fact.value is None:
            return None
        language = language or locale_of(document)[0]
        text = write_quantity(quantity_of(fact), language)
        title = f"Insert {text} ({fact.key})"
        fix = cite(document, span, text, fact.key, self.style, title, self._note(Ref(fact.key)))
        steps = write_working(fact, self.facts, *locale_of(document)) if with_working else ""
        return replace(fix, text=fix.text + escape(f" ({steps})", document.syntax)) if steps else fix

    def _cited(
        self, document: Document, claim: Claim, change: Fix | None, expression: Expression, title: str
    ) -> Fix | None:
        text, source = _changed(document, claim, change), show(expression)
        if (
            self.style == "plain"
            or document.syntax == "docx"
            or not claim.whole
            or not text
            or not _reads_back(expression)
        ):
            return None
        return cite(document, claim.whole, text, source, self.style, title, self._note(expression))

    def _with_working(self, document: Document, claim: Claim, change: Fix) -> Fix | None:
        figure, text = claim.figure, _changed(document, claim, change)
        if not figure or not claim.whole or not text or not isinstance(claim.expression, Ref) or not claim.facts:
            return None
        steps = write_working(claim.facts[0], self.facts, figure.language, figure.decimal_mark)
        if not steps:
            return None
        around = [each.whole for each in document.citations if claim.cited and each.content.contains(claim.span)]
        end = max(claim.whole.end, *(each.end for each in around), balance(document, claim.whole).end)
        written = replacing.replace(document, claim.whole, text) + document.source[claim.whole.end : end]
        title = f"{change.title} and show the working"
        return Fix(title, Span(claim.whole.start, end), written + escape(f" ({steps})", document.syntax))

    def _note(self, expression: Expression) -> str:
        """What a footnote says."""
        fact = self.facts.get(expression.key) if isinstance(expression, Ref) else None
        if not fact:
            return working(expression, self.facts)
        return describe_working(fact, self.facts) or f"{fact.key}, {PurePath(fact.file).name}"


def _changed(document: Document, claim: Claim, change: Fix | None) -> str:
    """The figure's text, with its currency and unit, after a plain fix."""
    block = document.block_at(claim.span.start)
    if not block or not claim.figure:
        return ""
    text, (start, end) = block.passage.text, claim.figure.whole
    if not change:
        return text[start:end]
    return text[start : block.to_text(change.span.start)] + change.text + text[block.to_text(change.span.end) : end]


def _reads_back(expression: Expression) -> bool:
    """A long sum is shown cut short, so it cannot be cited."""
    try:
        return isinstance(expression, Ref) or parse_formula(show(expression)) == expression
    except FormulaError:
        return False
