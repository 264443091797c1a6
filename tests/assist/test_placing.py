import pytest

from tieout.assist.drafts import Draft
from tieout.assist.placing import after_paragraph, rewritable
from tieout.edits.replacing import apply_fixes
from tieout.prose.readers import read_document


@pytest.mark.parametrize(
    ("name", "text", "whole"),
    [
        ("a.md", "**Churn** was *low*", True),
        ("a.md", '<cite source="a">3%</cite> left, or <cite source="b">9</cite>', True),
        ("a.md", "Churn was 3%<!-- tieout: cite=a -->", True),
        ("a.tex", r"\textbf{Churn} was 3\% or so.", True),
        ("a.md", "See [the log](log.md).", False),
        ("a.md", "See ![a chart](c.png) here.", False),
        ("a.md", "It is <!-- ask Finance --> low.", False),
        ("a.md", "It is low.[^1] Yes.\n\n[^1]: A note.", False),
        ("a.md", 'It is <cite source="notes.md">low</cite>.', False),
        ("a.tex", "It is % ask Finance\nlow.", False),
        ("a.tex", r"It is low \cite{smith} now.", False),
        ("a.tex", r"It is \label{here} low.", False),
        ("a.tex", r"It is low\footnote{Or so.} now.", False),
        ("a.html", '<p>See <a href="x">this</a> now.</p>', False),
    ],
)
def test_a_paragraph_is_rewritten_whole_or_not_at_all(name, text, whole):
    document = read_document(name, text)
    assert rewritable(document, document.blocks[0]) == ((0, len(text)) if whole else None)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "*Why?*\n\nEnd.\n", "*Why?*\n\nSo & so.\n\nEnd.\n"),
        ("a.md", "## Why?\nEnd.\n", "## Why?\nEnd.\n\nSo & so.\n"),
        ("a.tex", "Why?", "Why?\n\nSo \\& so."),
        ("a.html", "<p><b>Why?</b></p></body>", "<p><b>Why?</b></p>\n\n<p>So &amp; so.</p></body>"),
    ],
)
def test_an_answer_is_a_paragraph_of_its_own(name, text, expected):
    document = read_document(name, text)
    assert apply_fixes(text, [after_paragraph(document, document.blocks[0], Draft("So & so.", ()), "tag")]) == expected
