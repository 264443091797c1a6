import pytest

from prose_support import cited, texts, written
from tieout.prose.readers import read_document


@pytest.mark.parametrize(
    ("name", "source", "paths"),
    [
        ("a.md", "\ufeff---\r\ntitle: a: b\r\nkpis: my results.json # latest\r\n---\r\nA", ["my results.json"]),
        ("a.md", "---\rkpis:\r  - é.json\r  - 'b c.csv'\rlang: de\r---\r", ["é.json", "b c.csv"]),
        ("a.qmd", "---\nkpis:\n- a.json\n\n- b.json\nx: 1\n...\n", ["a.json", "b.json"]),
        ("a.md", "---\nkpis: *.json\n---\n", ["*.json"]),
        ("a.md", '+++\nkpis = ["a.json", "b.json"]\n+++\n', ["a.json", "b.json"]),
        ("a.md", "A\n\n<!-- tieout: kpis=my results.json, b.csv -->", ["my results.json", "b.csv"]),
        ("a.html", "<!--tieout:kpis = \"a, b.json\" 'c.csv'-->", ["a, b.json", "c.csv"]),
        ("a.txt", "<!-- tieout: kpis=a.json kpis=out\\b.csv c/*.yaml -->", ["a.json", "out\\b.csv", "c/*.yaml"]),
        ("a.tex", "% tieout: kpis=a_b.json\r\n\\begin{document}\\end{document}", ["a_b.json"]),
        ("a.rst", "A\n\n.. tieout: kpis=a.json\r\n", ["a.json"]),
        ("a.md", "<!-- tieout kpis=a.json --> <!-- tieout checks this -->", ["a.json"]),
        ("a.tex", "% tieout kpis=a.json", ["a.json"]),
        ("a.md", "`<!-- tieout: kpis=a.json -->`\n\n```\n<!-- tieout: kpis=a.json -->\n```", []),
    ],
)
def test_links(name, source, paths):
    document = read_document(name, source)
    assert [link.path for link in document.links] == paths
    assert [written(document, link.span) for link in document.links] == paths


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is <cite source='a'>about **5** EUR</cite>.", [("a", "about 5 EUR")]),
        ('<cite>A book</cite> and <cite source="a">unclosed', []),
        ("In 2025 it was 12 480 t CO2<!-- tieout: cite=a -->.", [("a", "12 480 t CO2")]),
        ("It was 3 or −$1.2M <!-- tieout: cite=[A b].c -->.", [("[A b].c", "−$1.2M")]),
        ("It was 3, so we chose DH<!-- tieout: cite=a -->.", [("a", "DH")]),
        ("It is 57,5 mil. Kč.[^n]\n\n[^n]: Model 2025 <!-- tieout: cite=a -->", [("a", "57,5 mil. Kč.")]),
        ("It is 5[^n].\n\n[^n]: An ordinary note.", []),
    ],
)
def test_citations(source, expected):
    assert cited("a.md", source) == expected


def test_the_definition_of_a_citing_footnote_is_not_checked():
    assert texts("a.md", "5[^a]\n\n[^a]: 6 <!-- tieout: cite=a -->\n[^b]: 7") == ["5\ufffc", "7"]


@pytest.mark.parametrize(
    ("name", "source", "covered"),
    [
        ("a.md", "One 1. Two 2. <!-- tieout: ignore --> Three 3.", "Two 2."),
        ("a.md", "One 1.\n\n<!-- tieout: ignore -->\nTwo 2. Three 3.", "Two 2."),
        ("a.tex", "One 1.\n% tieout: ignore\nTwo 2. Three 3.", "Two 2."),
        ("a.tex", "One 1. % tieout: ignore\nTwo 2.", "One 1."),
        ("a.tex", "\\begin{tabular}{ll}h & i\\\\\na & 1 & 2 \\\\ % tieout: ignore\n\\end{tabular}", "a & 1 & 2"),
        ("a.md", "A\n\n<!-- tieout: ignore -->\n\n|h|i|\n|-|-|\n|a|1|\n\nB", "h|i|\n|-|-|\n|a|1"),
        ("a.md", "|h|i|\n|-|-|\n|2|1 <!-- tieout: ignore -->|", "1"),
        ("a.md", "It is 5 or 6 km<!-- tieout: outside=Atlas -->.", "6 km"),
    ],
)
def test_what_an_ignore_covers(name, source, covered):
    document = read_document(name, source)
    assert [written(document, ignore.span) for ignore in document.ignores] == [covered]


def test_regions_files_and_codes():
    region = "<!-- tieout: ignore-start=unsourced, doubtful -->\nB\n<!-- tieout: ignore-end -->"
    source = f"<!-- tieout: ignore-file=stale -->\nA\n{region}\nC\n<!-- tieout: ignore-start -->\nD"
    document = read_document("a.txt", source)
    assert [(written(document, ignore.span), ignore.codes) for ignore in document.ignores] == [
        (source, {"stale"}),
        (region, {"unsourced", "doubtful"}),
        ("<!-- tieout: ignore-start -->\nD", set()),
    ]
