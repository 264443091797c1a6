"""Properties that hold for every text, and the limits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.edits.export import export
from tieout.language.spans import Span
from tieout.prose import chunks, readers
from tieout.prose.markdown import read_markdown
from tieout.prose.model import DocumentError
from tieout.prose.outline import Context, arrange
from tieout.prose.readers import read_document

COMMON = ["a", "Word ", "75.2", " ", ". ", "\n", "\n\n", "\r\n", "é📈", "\\", "$", "&amp;", "http://a.b/1 ", "\t"]
TAGS = ["<!--", "-->", '<cite source="k">', "</cite>", "<!-- tieout: cite=k -->", "<!-- tieout: ignore -->"]
HTML = ["<table>", "</table>", "<tr>", "<td>", "<p>", "<b>", "</b>", "<sup>", "</sup>", "<code>", "</code>", "<br>"]
BLOCKS = ["# ", "- ", "  - ", "> ", "|", "|a|b|\n|-|-|\n|c|1|\n", "[^n]", "[^n]: "]
MARKDOWN = [*COMMON, *TAGS, *BLOCKS, "**", "*", "`", "```\n", "~", "~~", "[", "](u)", "    ", ": ", "1. ", "<pre>"]
LATEX = r"""{ } {,} & \\ % ^ _ ~ \SI \num \textbf \item \footnote \section \caption \multicolumn \multirow \verb \def
    \begin{tabular}{l} \end{tabular} \begin \x [ ] \" \midrule \[ \pm \iffalse \fi""".split()  # noqa: SIM905
PIECES = {
    "a.md": MARKDOWN + HTML,
    "a.txt": [*COMMON, *TAGS, *BLOCKS, "===\n", "\r", "\ud83d"],
    "a.html": COMMON + TAGS + HTML,
    "a.tex": [*COMMON, *LATEX, r"\iffalse tieout: cite=k\fi{}", "% tieout: ignore\n"],
    "a.docx": [*COMMON, *TAGS, *BLOCKS, " < |", " ^ |"],
}


def sources(pieces):
    return st.lists(st.sampled_from(pieces), min_size=5, max_size=40).map("".join)


def assert_sound(name, source):
    document = read_document(name, source)
    starts = [block.span.start for block in document.blocks]
    assert starts == sorted(starts)
    for block in document.blocks:
        done = 0
        for at, letter in enumerate(block.passage.text):
            start, end = block.to_source(Span(at, at + 1))
            assert done <= start <= end <= len(source)
            assert not letter.isdecimal() or letter in source[start:end] or "\\" in source[start:end]
            done = start
    for span in [*(citation.whole for citation in document.citations), *(each.span for each in document.ignores)]:
        assert 0 <= span.start <= span.end <= len(source)
    assert len(export(document)) <= len(source)


@pytest.mark.parametrize("name", PIECES)
@settings(derandomize=True, deadline=None)
@given(data=st.data())
def test_any_text_is_read_with_true_offsets(name, data):
    assert_sound(name, data.draw(sources(PIECES[name])))


@settings(derandomize=True, deadline=None)
@given(sources(MARKDOWN), st.lists(st.tuples(st.integers(0, 200), st.integers(0, 3), st.sampled_from(MARKDOWN))))
def test_reading_after_edits_equals_a_fresh_read(source, edits):
    versions = [source]
    for at, removed, typed in edits[:6]:
        versions.append(versions[-1][:at] + typed + versions[-1][at + removed :])
    for version, incremental in [(version, read_document("a.md", version)) for version in versions]:
        readers._chunk_reader.cache_clear()
        assert incremental == read_document("a.md", version)


@settings(derandomize=True, deadline=None)
@given(sources(MARKDOWN))
def test_chunks_read_as_the_whole_does(source):
    whole = arrange(read_markdown(source).elements, Context())[0]
    blocks = read_document("a.md", source).blocks
    assert [(block.passage, block.runs) for block in blocks] == [(block.passage, block.runs) for block in whole]


def test_an_edit_parses_only_its_own_paragraph(monkeypatch):
    source = "".join(f"Paragraph {number}.\n\n" for number in range(50))
    read_document("edited.md", source)
    parsed = []
    monkeypatch.setattr(chunks, "read_markdown", lambda text, last: parsed.append(text) or read_markdown(text, last))
    read_document("edited.md", source.replace("Paragraph 7.", "Paragraph 7 changed."))
    assert parsed == ["Paragraph 7 changed.\n\n"]


@pytest.mark.parametrize(
    ("name", "source", "cause"),
    [
        ("a.md", "a" * (readers.MAX_CHARACTERS + 1), "the limit is 10,000,000"),
        ("a.tex", r"\textbf{" * 201 + "}" * 201, "nested more than 200"),
        ("a.tex", r"\footnote{" * 5000 + "}" * 5000, "nested more than 200"),
        ("a.html", "<table><tr>" + "<td>1" * 1001, "more than 1,000 columns"),
    ],
    ids=["size", "groups", "footnotes", "columns"],
)
def test_input_past_a_limit_is_refused(name, source, cause):
    with pytest.raises(DocumentError, match=cause):
        read_document(name, source)


def test_nesting_up_to_the_limit_is_read():
    assert read_document("a.tex", r"\textbf{" * 200 + "5" + "}" * 200).blocks[0].passage.text == "5"
