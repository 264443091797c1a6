import pytest

from project_support import LINK, RIGHT, WRONG


def findings(run):
    return [(each["code"], each["message"]) for document in run.documents for each in document["findings"]]


@pytest.mark.parametrize("config", [{}, {"tieout.toml": 'kpis = "kpis.json"'}])
def test_a_misspelt_link_is_broken(tieout, config):
    run = tieout("check --format json", {"r.md": "<!-- tieout: kpi=other.json -->\n\n" + RIGHT} | config)
    assert run.status == 2
    assert findings(run) == [("broken-link", 'unknown instruction "kpi"; did you mean "kpis"?')]


@pytest.mark.parametrize(
    ("comment", "advice"),
    [
        ("ignor", '"ignore"?'),
        ("ignore file", '"ignore-file"?'),
        ("ignore=unsorced", '"unsourced"?'),
        ("ignore-end", "no ignore-start"),
        ("off", "the instructions are"),
    ],
)
def test_a_comment_without_effect_is_a_warning(tieout, comment, advice):
    [(code, message)] = findings(tieout("check --format json", {"r.md": f"{LINK}<!-- tieout: {comment} -->\n{RIGHT}"}))
    assert code == "bad-comment"
    assert advice in message


@pytest.mark.parametrize("comment", ["ignore: last year's figure", "ignore=contradiction (as published)"])
def test_an_ignore_may_give_its_reason(tieout, comment):
    assert findings(tieout("check --format json", {"r.md": f"{LINK}<!-- tieout: {comment} -->\n{WRONG}"})) == []


@pytest.mark.parametrize(("include", "checked"), [("", ["r.md"]), ('include = "**"', ["r.md", "notes/n.md"])])
def test_a_source_is_no_report_unless_included(tieout, include, checked):
    config = f'kpis = "kpis.json"\nsources = ["notes/*.md"]\n{include}'
    run = tieout("check --format json", {"tieout.toml": config, "r.md": RIGHT, "notes/n.md": WRONG})
    assert [each["path"].replace("\\", "/") for each in run.documents] == checked


@pytest.mark.parametrize(("level", "status"), [("error", 1), ("warning", 0), ("off", 0)])
def test_the_severity_of_a_bad_formula(tieout, level, status):
    config = f'kpis = "kpis.json"\n[calculations]\nx = "1 / 0"\n[severity]\nbad-formula = "{level}"'
    run = tieout("check", {"tieout.toml": config, "r.md": RIGHT})
    assert (run.status, "division by zero" in run.out) == (status, level != "off")


def test_a_number_in_code_font_counts_where_it_meets_a_fact(tieout, tmp_path):
    text = LINK + "Churn was `3.2%`.\n\nServe it on port `8080` with `--workers 4`.\n"
    [document] = tieout("check --format json", {"r.md": text}).documents
    assert ([claim["verdict"] for claim in document["claims"]], document["findings"]) == (["supported"], [])
    tieout("check --fix --since old.json", {"old.json": {"churn_rate": 0.032}, "kpis.json": {"churn_rate": 0.041}})
    assert (tmp_path / "r.md").read_text() == text.replace("3.2", "4.1")


def test_a_citation_that_is_never_closed(tieout):
    run = tieout("check --format json", {"r.md": LINK + 'Churn was <cite source="churn_rate">3.2%.\n'})
    assert [code for code, _ in findings(run)] == ["bad-comment"]


def test_an_empty_link_is_broken(tieout):
    run = tieout("check --format json", {"r.md": "<!-- tieout: kpis= -->\n"})
    assert findings(run) == [("broken-link", "the link names no file")]


def test_a_pdf_is_not_read_as_text(tieout):
    run = tieout("check r.pdf --kpis kpis.json", {"r.pdf": "%PDF-1.4"})
    assert (run.status, "check its source" in run.out) == (2, True)


@pytest.mark.parametrize("include", ['["a/**", "!a/old"]', '["a", "!a/old/"]', '["**/*.md", "!a/old/**"]', '"!a/old"'])
def test_a_folder_can_be_left_out_of_include(tieout, include):
    files = {"tieout.toml": f'kpis = "kpis.json"\ninclude = {include}', "a/r.md": RIGHT, "a/old/r.md": WRONG}
    run = tieout("check --format json", files)
    assert (run.status, len(run.documents)) == (0, 1)
