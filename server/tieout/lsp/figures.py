"""What completion, code actions and commands share: choosing a fact, inserting it, and updating stale figures.

All of it uses the checker, so it is for the checking thread.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from tieout.checks.offers import Offers
from tieout.claims.results import Fix
from tieout.edits.citations import Style
from tieout.facts.model import Fact
from tieout.language.spans import Span
from tieout.lsp.checked import Checked
from tieout.reports.describing import counted

MOST_RANKED = 1000  # the other facts follow in the data's order
NO_BASELINE = "No earlier version of the data is known, so only cited figures can be updated."


def ranked(checked: Checked, offset: int, limit: int, query: str = "") -> Iterator[Fact]:
    """The facts that have a value and hold every word of the query, likeliest first for a figure at this offset."""
    if not (checker := checked.report.checker):
        return iter(())
    words = re.findall(r"[^\W_]+", query.casefold())
    likeliest = dict.fromkeys(checker.prose.suggest(checked.report.document, offset, MOST_RANKED if words else limit))
    others = (fact for fact in checker.facts.facts if fact not in likeliest and fact.value is not None)
    return islice(
        (fact for fact in chain(likeliest, others) if all(word in fact.key.casefold() for word in words)), limit
    )


def insertion(checked: Checked, span: Span, fact: Fact, style: Style | None = None) -> Fix:
    """`fact` is one of this check's, and has a value."""
    report = checked.report
    assert report.checker
    offers = Offers(report.checker.facts, style) if style else report.checker.offers
    fix = offers.insert(report.document, span, fact, report.result.language)
    assert fix
    follows_word = fix.span.start == fix.span.end and checked.text.content[span.start - 1 : span.start].isalnum()
    return replace(fix, text=" " + fix.text) if follows_word else fix


def refreshing(checked: Checked) -> tuple[list[Fix], str]:
    """The fixes that are certain, and what to tell the writer about them."""
    fixes = checked.report.safe_fixes
    left = sum(finding.code in ("stale", "contradiction") for finding in checked.findings) - len(fixes)
    sentences = [
        f"Updated {counted(len(fixes), 'figure')}."
        if fixes
        else "No figure could be updated."
        if left
        else "No figure is stale."
    ]
    sentences += [f"That leaves {counted(left, 'error')} for you to look at."] if left > 0 else []
    sentences += [] if checked.report.baselines else [NO_BASELINE]
    return fixes, " ".join(sentences)
