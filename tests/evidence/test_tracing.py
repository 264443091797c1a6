import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from assist_support import SURVEY, outcome
from project_support import tieout, write
from tieout.project.workspace import Workspace

__all__ = ["tieout"]

CONFIG = 'kpis = "data.json"\nsources = ["notes/*"]\n'
FILES = {"tieout.toml": CONFIG, "data.json": {"staff": 77}}


@pytest.fixture
def trace(tieout):
    def check(text, source=SURVEY, **files):
        check.run = tieout(
            "check report.md --format json", FILES | {"report.md": text, "notes/survey.md": source} | files
        )
        return outcome(check.run, text)

    return check


def pdf(*pages, password=None):
    writer = PdfWriter()
    for text in pages:
        page = writer.add_blank_page(600, 800)
        names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
        font = DictionaryObject({NameObject(key): NameObject(value) for key, value in names.items()})
        page[NameObject("/Resources")] = DictionaryObject(
            {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
        )
        content = ContentStream(None, writer)
        content.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page.replace_contents(content)
    if password:
        writer.encrypt(password, algorithm="RC4-128")
    writer.write(written := io.BytesIO())
    return written.getvalue()


@pytest.mark.parametrize(
    ("text", "figure", "source"),
    [
        ("A survey found that 64% of residents support the plan.", "64", SURVEY),
        ("Only 21% of residents oppose it.", "21", SURVEY),
        ("About 1,200 households were asked.", "1,200", SURVEY),
        ("The route is 4,300 metres long.", "4,300", SURVEY),
        ("Over 60% of residents support the network.", "60", SURVEY),
        (
            "The North has 3,412 dwellings.",
            "3,412",
            "| District | Dwellings |\n|-|-|\n| North | 3,412 |\n| South | 2,950 |",
        ),
        ("The boiler costs €1.2m.", "1.2", "The tender puts the cost of the boiler at 1,230,000 EUR."),
        (
            "Síť podporuje 64,5 % obyvatel, a to je více než dříve.",
            "64,5",
            "Podle průzkumu je pro síť 64,5 % obyvatel města.",
        ),
    ],
)
def test_a_figure_that_a_source_states_is_traced(trace, text, figure, source):
    claims, findings = trace(text, source)
    assert claims[figure]["verdict"] == "supported"
    assert claims[figure]["quotes"][0]["source"] == "notes/survey.md"
    assert not findings


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("21% of residents support the network.", SURVEY),
        ("64% of residents oppose the network.", SURVEY),
        ("64% of residents do not support the network.", SURVEY),
        ("64.4% of residents support the network.", SURVEY),
        ("64 residents support the network.", SURVEY),
        ("Our lorries were 64% full.", SURVEY),
        ("We asked 1,240 households in 2023.", SURVEY),
        ("The route is 4.3 miles long.", SURVEY),
        ("Rents fell 12%.", "Rents rose 12%."),
        ("The boiler costs $1.2 million.", "The boiler costs €1.2 million."),
        ("The boiler costs €1.2 billion.", "The boiler costs €1.2 million."),
        ("Rents rose 12%.", "If rents rose 12%, tenants would leave."),
        ("Rents rose 12%.", "Rents rose by less than 12%."),
        ("The South has 3,412 dwellings.", "| District | Dwellings |\n|-|-|\n| North | 3,412 |\n| South | 2,950 |"),
        ("The South has 3,412 dwellings.", "The North has 3,412 dwellings. The South has 2,950 dwellings."),
    ],
)
def test_the_same_digits_are_not_enough(trace, text, source):
    claims, _ = trace(text, source)
    assert {claim["verdict"] for claim in claims.values()} == {"unverified"}


def test_another_value_in_a_source_is_shown(trace):
    message = trace("Digging takes 15 months.")[1]["15"]["message"]
    assert message == "15 months is not in the data; notes/survey.md:5 says “Digging will take 14 months.”"


def test_sources_that_disagree_are_both_quoted(trace):
    finding = trace("Digging takes 14 months.", **{"notes/tender.txt": "Digging will take 20 months."})[1]["14"]
    assert finding["code"] == "doubtful"
    assert "take 14 months.”, but notes/tender.txt:1 says “Digging will take 20 months.”" in finding["message"]


def test_a_source_never_overrules_the_data(trace):
    text = 'We have <cite source="staff">80</cite> staff.'
    assert trace(text, "We have 80 staff.")[1]["80"]["code"] == "contradiction"


@pytest.mark.parametrize("name", ["notes/survey.md", "survey.md"])
def test_a_citation_of_a_source_is_checked_against_it(trace, name):
    claims, findings = trace(f'Backing is <cite source="{name}">64%</cite>, up to <cite source="{name}">70%</cite>.')
    assert claims["64"]["verdict"] == "supported"
    assert {words: each["message"] for words, each in findings.items()} == {"70": "notes/survey.md does not state 70%"}


def test_a_citation_of_a_source_that_does_not_exist_is_bad(trace):
    assert trace('Backing is <cite source="notes/poll.md">64%</cite>.')[1]["notes/poll.md"]["code"] == "bad-citation"


def test_ignores_and_severities_hold(trace):
    assert trace("Digging takes 15 months. <!-- tieout: ignore=unsourced -->")[1] == {}
    assert trace("Digging takes 15 months.", **{"tieout.toml": CONFIG + '[severity]\nunsourced = "off"'})[1] == {}


def test_a_pdf_is_quoted_by_page(trace):
    claims, _ = trace("The boiler weighs 38 t.", **{"notes/tender.pdf": pdf("Tender", "The new boiler weighs 38 t.")})
    assert claims["38"]["reason"] == "notes/tender.pdf, page 2 says “The new boiler weighs 38 t.”"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"not a PDF", "cannot be read as a PDF"),
        ("a.pdf", pdf(""), "holds no text"),
        ("a.pdf", pdf("Secret", password="x"), "encrypted"),
        ("a.txt", "café".encode("latin-1"), "not UTF-8"),
        ("a.png", b"", "files are read"),
    ],
    ids=["damaged", "scan", "encrypted", "encoding", "image"],
)
def test_a_source_that_cannot_be_read_is_named_and_costs_the_others_nothing(trace, name, content, cause):
    claims, _ = trace("Digging takes 14 months.", **{f"notes/{name}": content})
    (finding,) = trace.run.documents[0]["data_findings"]
    assert (finding["path"], finding["severity"], finding["range"]["start"]["line"]) == ("tieout.toml", "warning", 2)
    assert f"notes/{name}" in finding["message"]
    assert cause in finding["message"]
    assert (claims["14"]["verdict"], trace.run.status) == ("supported", 0)


def test_a_changed_source_is_read_again(tmp_path):
    write(tmp_path, FILES | {"report.md": "Digging takes 14 months.", "notes/survey.md": SURVEY})
    workspace = Workspace()
    report = workspace.check(tmp_path / "report.md")
    assert report.status == "pass"
    write(tmp_path, {"notes/survey.md": "Digging will take 9 months."})
    assert workspace.changed(report.dependencies)
    assert workspace.check(tmp_path / "report.md").status == "warning"
