import pytest

from prose_support import find, reads_as, texts
from tieout.edits.export import export
from tieout.edits.ignores import accept_outside, ignore_file, ignore_sentence
from tieout.edits.links import add_link
from tieout.edits.replacing import apply_fixes
from tieout.prose.readers import read_document

DOCUMENTS = [
    ("a.md", "\ufeff---\r\ntitle: A\r\n---\r\nOne 1. It is **5 km.** Three 3.\r\n"),
    ("a.md", "|a|b|\n|-|-|\n|c|It is 5 km.|\n"),
    ("a.txt", "It is 5 km.\rTwo 2."),
    ("a.html", "<!DOCTYPE html>\n<p>One 1. It is 5 km.</p>"),
    ("a.tex", "% !TeX program = pdflatex\nOne 1. It is $5$ km.\nThree 3."),
    ("a.tex", r"One 1. \emph{It is 5 km.} Three 3."),
]


def after(name, source, make_fix):
    """The document after a fix, which must leave its text alone and vanish in an export."""
    document = read_document(name, source)
    edited = read_document(name, apply_fixes(source, [make_fix(document)]))
    assert texts(name, edited.source) == texts(name, source)
    assert export(edited).split() == source.split()
    return edited


@pytest.mark.parametrize(("name", "source"), DOCUMENTS)
def test_ignoring_a_sentence(name, source):
    edited = after(name, source, lambda document: ignore_sentence(document, find(document, "5"), ["unsourced"]))
    assert [(reads_as(edited, each.span), each.codes) for each in edited.ignores] == [("It is 5 km.", {"unsourced"})]


@pytest.mark.parametrize(("name", "source"), DOCUMENTS)
def test_ignoring_a_file(name, source):
    edited = after(name, source, ignore_file)
    assert [ignore.span for ignore in edited.ignores] == [(0, len(edited.source))]


@pytest.mark.parametrize(("name", "source"), DOCUMENTS)
def test_accepting_a_figure_from_outside(name, source):
    note = 'Atlas "2024" --> 5% | p. 3'
    edited = after(name, source, lambda document: accept_outside(document, find(document, "5 km"), note))
    assert [(reads_as(edited, each.span), each.outside_source) for each in edited.ignores] == [("5 km", note)]


@pytest.mark.parametrize(("name", "source"), DOCUMENTS)
def test_adding_a_link(name, source):
    edited = after(name, source, lambda document: add_link(document, "R&D, final/a b.json"))
    assert [link.path for link in edited.links] == ["R&D, final/a b.json"]


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.md", "---\nkpis: a.json\n---\n\n# A <!-- mine -->\n", "# A <!-- mine -->\n"),
        ("a.md", "---\ntitle: A\nkpis:\n  - a.json\nlang: en\n---\nB", "---\ntitle: A\nlang: en\n---\nB"),
        ("a.md", "A\n<!-- tieout: ignore -->\nB. <!-- tieout: ignore --> C", "A\n\nB. C"),
        ("a.tex", "A\n% tieout: ignore\nB% tieout: ignore\nC % tieout: ignore\nD", "A\nB%\nC\nD"),
    ],
)
def test_export_removes_only_what_is_ours(name, source, expected):
    assert export(read_document(name, source)) == expected


TAGGED = '<cite source="k">5</cite> and <cite source="k">6</cite>'


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.md", TAGGED, "5[^source-1] and 6[^source-1]\n\n[^source-1]: &lt;k> 1%\n"),
        ("a.md", "5[^k]\n\n[^k]: K <!-- tieout: cite=k -->\n", "5[^source-1]\n\n[^source-1]: &lt;k> 1%\n"),
        ("a.txt", TAGGED, "5[1] and 6[1]\n\n[1] <k> 1%\n"),
        (
            "a.html",
            '<cite source="k">5</cite></body>',
            '5<sup><a href="#source-1">1</a></sup><p id="source-1"><sup>1</sup> &lt;k&gt; 1%</p>\n</body>',
        ),
        ("a.tex", r"$5$\iffalse tieout: cite=k\fi{} a", r"$5$\footnote{\ensuremath{<}k\ensuremath{>} 1\%} a"),
    ],
)
def test_export_with_footnotes(name, source, expected):
    assert export(read_document(name, source), lambda key: f"<{key}> 1%") == expected
