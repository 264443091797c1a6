"""Checks of a text against data given in place."""

import json

from tieout.checks.checker import Checker
from tieout.checks.settings import Settings
from tieout.edits.replacing import apply_fixes
from tieout.facts.factset import combine
from tieout.facts.readers import read_data
from tieout.prose.readers import read_document

HEATING = {
    "choice": "DH",
    "dh_feasible": True,
    "hp_feasible": True,
    "lcoh_dh_median": 75.2,
    "lcoh_hp_median": 82.5,
    "co2_dh_median": 118,
    "co2_hp_median": 96,
    "dh_wins_fraction": 0.78,
    "hp_wins_fraction": 0.22,
    "churn_rate": 0.032,
    "active_customers": 12480,
    "revenue_usd": 48213000,
    "operating_costs_usd": 31540000,
    "net_result_usd": -1200000,
}
PAY_RISE = {
    "calculations": [
        {
            "id": "pay_rise",
            "cost_czk": 57500000,
            "formula": "11,500 teachers * 5,000 CZK",
            "assumptions": ["Paid once"],
            "source_ids": ["census_2025"],
        }
    ],
    "sources": {
        "census_2025": {"title": "School census", "year": 2025},
        "survey_2024": {"title": "Parent survey", "year": 2024},
    },
}


def checker_of_files(files, **settings):
    contents = {name: data if isinstance(data, str) else json.dumps(data) for name, data in files.items()}
    return Checker(combine([read_data(name, text.encode()) for name, text in contents.items()]), Settings(**settings))


def checker_of(data, **settings):
    return checker_of_files({"kpis.json": data}, **settings)


class Checked:
    def __init__(self, checker, text, baselines=(), name="report.md"):
        self.checker, self.text = checker, text
        self.document = read_document(name, text)
        self.result = checker.check(self.document, baselines)
        self.claims, self.findings = self.result.claims, self.result.findings

    def _written(self, item):
        return self.text[slice(*item.span)]

    @property
    def flagged(self):
        return [(finding.code, self._written(finding)) for finding in self.findings]

    @property
    def verdicts(self):
        return {self._written(claim): claim.verdict for claim in self.claims}

    @property
    def message(self):
        (finding,) = self.findings
        return finding.message

    @property
    def offered(self):
        """The text after each fix of the only finding."""
        (finding,) = self.findings
        return [apply_fixes(self.text, [fix]) for fix in finding.fixes]

    @property
    def refreshed(self):
        return apply_fixes(self.text, [fix for finding in self.findings for fix in finding.fixes if fix.safe])


def check(data, text, *earlier, name="report.md", **settings):
    """`earlier` are versions of the data, the latest first."""
    return Checked(checker_of(data, **settings), text, [checker_of(each, **settings) for each in earlier], name)


def data_findings(data, **settings):
    return [(each.severity, each.on.key, each.message) for each in checker_of(data, **settings).data_findings]


def cited(source, text):
    return f'<cite source="{source}">{text}</cite>'
