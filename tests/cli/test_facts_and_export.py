import json

from project_support import LINK, RIGHT, WRONG

CITED = 'Churn was <cite source="churn_rate">3.2%</cite>, <cite source="survey">as expected</cite>.\n'


def test_facts_are_listed_with_value_unit_and_place(tieout):
    rows = [line.split() for line in tieout("facts kpis.json").out.splitlines()]
    assert rows[0] == ["key", "value", "unit", "place"]
    assert rows[3] == ["revenue_usd", "48213000", "USD", "kpis.json:4:17"]


def test_facts_follow_the_config_and_a_documents_link(tieout):
    config = '[units]\n"active_*" = "MWh"\n[calculations]\nlost = "churn_rate * 1000"'
    run = tieout("facts r.md --format json", {"tieout.toml": config, "r.md": LINK})
    facts = {fact["key"]: fact for fact in json.loads(run.out)["facts"]}
    assert (facts["active_customers"]["unit"], facts["lost"]["value"]) == ("MWh", 32)


def test_facts_of_a_broken_file(tieout):
    run = tieout("facts bad.json", {"bad.json": '{\n"a": }'})
    assert (run.status, run.out) == (2, "")
    assert run.err.startswith("tieout: bad.json:2: ")


def test_export_strips_our_markup_with_or_without_data(tieout):
    assert tieout("export r.md", {"r.md": LINK + CITED}).out == "Churn was 3.2%, as expected.\n"
    assert tieout("export r.md", {"r.md": CITED}) == (0, "Churn was 3.2%, as expected.\n", "")


def test_export_with_footnotes(tieout, tmp_path):
    config = '[sources.survey]\ntitle = "Customer survey"\nyear = 2025'
    assert (
        tieout("export r.md --citations footnotes -o out.md", {"r.md": LINK + CITED, "tieout.toml": config}).status == 0
    )
    assert (tmp_path / "out.md").read_text().splitlines() == [
        "Churn was 3.2%[^source-1], as expected[^source-2].",
        "",
        "[^source-1]: churn_rate in kpis.json",
        "[^source-2]: Customer survey, 2025",
    ]


def test_export_warns_of_errors_and_keeps_the_original(tieout, tmp_path):
    assert "still has 1 error" in tieout("export r.md", {"r.md": LINK + WRONG}).err
    assert tieout("export r.md -o ./r.md", {"r.md": LINK + RIGHT}).status == 2
    assert (tmp_path / "r.md").read_text() == LINK + RIGHT
    assert tieout("export missing.md").status == 2
