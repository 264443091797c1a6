import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prose_support import find, texts
from tieout.claims.results import Fix
from tieout.edits.escaping import escape
from tieout.edits.replacing import apply_fixes, replace
from tieout.language.spans import Span
from tieout.prose.readers import read_document, syntax_of


@pytest.mark.parametrize(
    ("name", "source", "old", "new", "expected"),
    [
        ("a.tex", r"n = 1{,}376.", "1,376", "12,480,000", r"n = 12{,}480{,}000."),
        ("a.tex", r"1{,}376 or $980$", "980", "1,020", r"1{,}376 or $1{,}020$"),
        ("a.tex", r"$75.2$\,\%", "75.2\u202f%", "9.8\u202f%", r"$9.8$\,\%"),
        ("a.tex", r"$-0.52$", "-0.52", "0.48", r"$0.48$"),
        ("a.tex", r"\$31.5~billion", "$31.5\xa0billion", "$31.5\xa0million", r"\$31.5~million"),
        ("a.tex", r"\SI{75.2}{\percent}", "75.2 %", "80.1 %", r"\SI{80.1}{\percent}"),
        ("a.tex", r"$3\times10^{-4}$", "3×10⁻⁴", "5×10⁻³", r"$5\times10^{-3}$"),
        ("a.tex", r"5 points", "5 points", "5%", r"5\%"),
        ("a.md", "**75.2**&nbsp;EUR", "75.2\xa0EUR", "9\xa0EUR", "**9**&nbsp;EUR"),
        ("a.md", "a **7**5.2", "75.2", "182.5", "a **18**2.5"),
        ("a.md", "a 7**5**", "75", "9", "a **9**"),
        ("a.md", r"a \$5", "$5", "-$6", r"a -\$6"),
        ("a.md", "> $31.5\r\n> billion", "$31.5 billion", "$48 million", "> $48\r\n> million"),
        ("a.md", r"a $5\%$", "5%", "6%", r"a $6\%$"),
        ("a.html", "12&#8239;480 <b>t</b>", "12\u202f480 t", "1\u202f375 kt", "1&#8239;375 <b>kt</b>"),
    ],
)
def test_replacing_keeps_the_writers_markup(name, source, old, new, expected):
    document = read_document(name, source)
    span = find(document, old)
    assert apply_fixes(source, [Fix("", span, replace(document, span, new))]) == expected


@pytest.mark.parametrize("name", ["a.md", "a.html", "a.tex"])
@settings(derandomize=True, deadline=None)
@given(st.text("ab1*_`$&;#<>|\\(]~^%{-'!+=", min_size=1, max_size=10))
def test_escaped_text_reads_as_itself(name, text):
    if "{#" not in text:  # reads as a Pandoc attribute
        assert texts(name, escape(text, syntax_of(name))) == [text]


def test_escaped_text_cannot_become_code_or_a_directive():
    assert escape("`r x`\n{{< y >}}", "markdown") == "&#96;r x&#96; &#123;&#123;< y >}}"
    assert not read_document("a.txt", escape("<!-- tieout: ignore-file -->", "text")).ignores


def test_overlapping_fixes_are_skipped_and_appendices_written_once():
    fixes = [
        Fix("", Span(5, 6), "y", appendix="[^a]: A"),
        Fix("", Span(0, 2), "x\nx", appendix="[^a]: A"),
        Fix("", Span(1, 3), "lost", appendix="[^b]: B"),
    ]
    assert apply_fixes("abc\r\nd", fixes) == "x\r\nxc\r\ny\r\n\r\n[^a]: A\r\n"
    assert apply_fixes("a\n\n[^a]: A\n", [Fix("", Span(0, 1), "b", appendix="[^a]: A")]) == "b\n\n[^a]: A\n"
