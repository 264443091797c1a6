import pytest

from rules_support import HEATING, check, cited, data_findings
from tieout.edits.ignores import accept_outside
from tieout.edits.replacing import apply_fixes

WRONG, UNSOURCED = "The median LCOH of DH is 82.5.", "We signed 847 resellers."
BOTH = [("contradiction", "82.5"), ("unsourced", "847")]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"{WRONG} {UNSOURCED}", BOTH),
        (f"{WRONG} <!-- tieout: ignore --> {UNSOURCED}", BOTH[1:]),
        (f"{WRONG}\n\n<!-- tieout: ignore-start -->\n\n{UNSOURCED}\n\n<!-- tieout: ignore-end -->", BOTH[:1]),
        (f"<!-- tieout: ignore-file -->\n\n{WRONG} {cited('no_such', '5')}", []),
        (f"<!-- tieout: ignore-file=unsourced -->\n\n{WRONG} {UNSOURCED}", BOTH[:1]),
    ],
)
def test_ignore_comments(text, left):
    assert check(HEATING, text).flagged == left


def test_what_is_ignored_never_counts_as_verified():
    assert check(HEATING, f"{WRONG} <!-- tieout: ignore -->").verdicts == {}
    assert check(HEATING, f"{WRONG} <!-- tieout: ignore=contradiction -->").verdicts == {"82.5": "unverified"}


def test_a_figure_from_outside_keeps_its_note():
    before = check(HEATING, UNSOURCED)
    after = check(
        HEATING, apply_fixes(UNSOURCED, [accept_outside(before.document, before.claims[0].whole, "CRM export")])
    )
    assert after.flagged == []
    assert [(claim.verdict, claim.reason) for claim in after.claims] == [
        ("unverified", "from outside the data: CRM export")
    ]


def test_severity_per_code():
    severity = {"contradiction": "warning", "unsourced": "off"}
    checked = check(HEATING, f"{WRONG} {UNSOURCED}", severity=severity)
    assert [(finding.code, finding.severity) for finding in checked.findings] == [("contradiction", "warning")]
    assert data_findings(HEATING | {"dh_feasible": False}, severity=severity)[0][0] == "warning"
