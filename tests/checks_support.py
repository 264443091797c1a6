"""Annotated sentences: ⟦82.5→75.2⟧ is an error with its first fix, ⟦cheaper→⟧ any error, ⟦847?⟧ a warning,
and ⟦75.2⟧ a supported claim. Nothing else may be flagged."""

import re

from rules_support import Checked, check, checker_of_files
from tieout.edits.replacing import apply_fixes
from tieout.language.spans import Span

DECISION = {
    "choice": "DH",
    "dh_feasible": True,
    "hp_feasible": True,
    "lcoh_dh_median": 75.2,
    "lcoh_hp_median": 82.5,
    "dh_wins_fraction": 0.78,
    "hp_wins_fraction": 0.22,
}
BUSINESS = {
    "churn_rate": 0.032,
    "gross_margin": 0.614,
    "active_customers": 12480,
    "new_customers": 1375,
    "revenue_usd": 48213000,
    "operating_costs_usd": 31540000,
    "net_result_usd": -1200000,
}
KPIS = DECISION | BUSINESS


def expect(data, annotated, name="report.md", **settings):
    """`data` is the content of kpis.json, or the text of a CSV file."""
    text, marks = "", []
    for position, piece in enumerate(re.split("⟦(.*?)⟧", annotated, flags=re.S)):
        written = piece.partition("→")[0].removesuffix("?") if position % 2 else piece
        if position % 2:
            marks.append((Span(len(text), len(text) + len(written)), piece))
        text += written
    is_table = isinstance(data, str)
    checked = (
        Checked(checker_of_files({"kpis.csv": data}, **settings), text, name=name)
        if is_table
        else check(data, text, name=name, **settings)
    )
    seen = [(text[slice(*each.span)], each.code, each.message) for each in checked.findings], checked.verdicts
    left = list(checked.findings)
    for span, mark in marks:
        if "→" not in mark and not mark.endswith("?"):
            assert any(claim.span.overlaps(span) and claim.verdict == "supported" for claim in checked.claims), (
                mark,
                seen,
            )
            continue
        finding = next((each for each in left if each.span.overlaps(span)), None)
        assert finding and finding.severity == ("error" if "→" in mark else "warning"), (mark, seen)
        left.remove(finding)
        if right := mark.partition("→")[2]:
            assert apply_fixes(text, finding.fixes[:1]) == text[: span.start] + right + text[span.end :], seen
    assert not left, seen
    return checked
