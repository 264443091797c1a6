import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prose_support import cited, find, texts
from tieout.edits.citations import cite
from tieout.edits.export import export
from tieout.edits.replacing import apply_fixes
from tieout.language.spans import Span
from tieout.prose.readers import read_document

STYLES = ["tag", "footnote", "comment"]
PLACES = [
    ("a.md", "In 2025 it is 75.2 EUR, not 3.\n"),
    ("a.md", "|a|b|\n|-|-|\n|c|75.2 EUR|\n"),
    ("a.md", "- **75.2** EUR\n"),
    ("a.md", "See [the 75.2 EUR here](u).\n"),
    ("a.txt", "It is 75.2 EUR.\r\n"),
    ("a.html", "<p>It is <b>75.2 EUR</b>.</p>"),
    ("a.tex", r"It is \textbf{$75.2$} EUR and more."),
    ("a.tex", r"It is \SI{75.2}{EUR}."),
    ("a.tex", r"\begin{tabular}{ll}a & b\\ c & 75.2 EUR\end{tabular}"),
    ("a.tex", r"\caption{It is 75.2 EUR}"),
]


def with_citation(name, source, old, new, key="k", style="tag"):
    document = read_document(name, source)
    return apply_fixes(source, [cite(document, find(document, old), new, key, style, "Cite", "A note")])


@pytest.mark.parametrize(
    ("name", "style", "expected"),
    [
        ("a.md", "tag", 'It is <cite source="a_b">6%</cite>.'),
        ("a.md", "comment", "It is 6%<!-- tieout: cite=a_b -->."),
        ("a.md", "footnote", "It is 6%[^a_b].\n\n[^a_b]: A note <!-- tieout: cite=a_b -->\n"),
        ("a.md", "plain", "It is 6%."),
        ("a.tex", "tag", r"It is 6\%\iffalse tieout: cite=a_b\fi{}."),
        ("a.tex", "footnote", r"It is 6\%\footnote{\iffalse tieout: cite=a_b\fi{}A note}."),
    ],
)
def test_the_forms_that_documents_store(name, style, expected):
    assert with_citation(name, "It is 5.", "5", "6%", "a_b", style) == expected


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from(PLACES),
    st.sampled_from(STYLES),
    st.text("aA1é.[] #\"'|<>&;-\\%{}$`_*^\n=", min_size=1, max_size=12) | st.text(min_size=1, max_size=5),
)
def test_any_key_round_trips_and_leaves_no_trace_in_an_export(place, style, key):
    name, source = place
    edited = with_citation(name, source, "75.2 EUR", "79.8 EUR", key, style)
    assert cited(name, edited) == [(key, "79.8 EUR")]
    assert export(read_document(name, edited)) == source.replace("75.2", "79.8")


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("first", STYLES)
def test_citing_again_replaces_the_citation(place, first):
    name, source = place
    once = with_citation(name, source, "75.2 EUR", "75.2 EUR", "old", first)
    for second in STYLES:
        twice = with_citation(name, once, "75.2", "9", "new", second)
        assert cited(name, twice) == [("new", "9 EUR")]
        assert export(read_document(name, twice)) == source.replace("75.2", "9")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a **5**x", 'a <cite source="k">**6**</cite>x'),
        ("a $r = 5$", 'a <cite source="k">$r = 6$</cite>'),
        ('<cite source="p">4 and 5</cite>', '<cite source="p">4 and <cite source="k">6</cite></cite>'),
    ],
)
def test_markup_around_the_figure_stays_valid(source, expected):
    assert with_citation("a.md", source, "5", "6") == expected


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("text", ["5 t", "district heating", "57.5m (11,500 × 5,000)"])
def test_inserting_at_the_cursor(style, text):
    source = "In 2025 it is ."
    edited = apply_fixes(source, [cite(read_document("a.md", source), Span(14, 14), text, "k", style, "Insert")])
    assert cited("a.md", edited) == [("k", text)]
    assert texts("a.md", edited)[0].replace("\ufffc", "") == f"In 2025 it is {text}."
