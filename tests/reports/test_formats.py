import json

from project_support import KPIS, LINK, RIGHT, WRONG
from tieout.reports.github import annotation
from tieout.reports.notices import Notice, Range

MIXED = LINK + "# Results\n\n📈 " + WRONG + "We have 12,480 active customers. We signed 847 resellers. All is well.\n"


def start(entry):
    return tuple(entry["range"]["start"].values())


def test_the_validation_report(tieout, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    data = KPIS | {"cluster_id": "ST010", "sources": {"crm": {"title": "CRM"}, "mf": {"title": "Budget"}}}
    text = MIXED.replace("All is well", '<cite source="crm">All is well</cite>')
    [document] = tieout("check r.md --format json", {"kpis.json": data, "r.md": text}).documents
    assert (document["status"], document["subject"]) == ("fail", "ST010")
    assert document["timestamp"] == "1970-01-02T00:00:00Z"
    assert document["coverage"] | {"sources": None} == {
        **{"facts_used": 2, "facts_available": 4, "sources_used": 1, "sources_available": 2},
        **{"citations": 2, "sources": None},
    }
    [contradiction] = document["contradictions"]
    assert contradiction["statement"] == "📈 Churn was 4.1%."
    assert contradiction["evidence"] == [{"key": "churn_rate", "value": 0.032, "unit": "", "place": "kpis.json:2:16"}]


def test_statements_take_their_worst_claim_and_the_rate_counts_claims(tieout):
    [document] = tieout("check r.md --format json", {"r.md": MIXED}).documents
    summary = document["summary"]
    assert [summary[name] for name in ("statements_checked", "verified", "contradicted", "unverified")] == [4, 1, 1, 2]
    assert summary["verified_rate"] == 0.3333
    assert [each["text"] for each in document["unverified_statements"]] == ["We signed 847 resellers.", "All is well."]
    assert [claim["verdict"] for claim in document["claims"]] == ["contradicted", "supported", "unverified"]


def test_columns_count_code_points_and_no_byte_order_mark(tieout):
    for text in ("📈 " + WRONG, "\ufeff📈 " + WRONG):
        [document] = tieout("check r.md --kpis kpis.json --format json", {"r.md": text}).documents
        [finding] = document["findings"]
        assert start(finding) == start(finding["fixes"][0]) == start(document["claims"][0]) == (1, 39)
        assert finding["fixes"][0]["safe"] is True


def test_an_annotation_stays_one_command():
    notice = Notice("a,b:c.md", Range(3, 5, 3, 9), "stale", "info", "5% of\n::error::x")
    assert annotation(notice) == (
        "::notice file=a%2Cb%3Ac.md,line=3,endLine=3,col=5,endColumn=8,title=tieout (stale)::5%25 of%0A::error::x\n"
    )


def test_sarif(tieout):
    files = {"my report.md": LINK + WRONG, "fine.md": LINK + RIGHT, "gone.md": "<!-- tieout: kpis=[x](y){0}.json -->"}
    [run] = json.loads(tieout("check --format sarif", files).out)["runs"]
    broken, wrong = run["results"]
    assert run["invocations"] == [{"executionSuccessful": False}]
    assert {broken["ruleId"], wrong["ruleId"]} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert broken["message"]["text"].startswith(r"\[x\](y){{0}}.json")
    place = wrong["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startColumn"]) == ("my%20report.md", 37)
    assert wrong["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "kpis.json"
    assert wrong["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"].startswith("3.2")
