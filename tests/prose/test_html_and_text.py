from prose_support import find, passage, texts, written
from tieout.prose.model import Cell
from tieout.prose.readers import read_document, syntax_of

PAGE = """<!DOCTYPE html><html lang="cs-CZ"><head><title>1</title><style>p { top: 2px }</style></head>
<body><h1>A</h1><script>if (3 < 4) x = "<p>5</p>"</script>
<p title="a > 6">It is <b>7</b>5&nbsp;%
   of <code>x + 1</code>. Parts:<ul><li>one<li>two</ul>
<table><caption>Costs</caption><thead><tr><td rowspan=2>Site<td colspan="2">EUR<tr><td>low<td>high</thead>
<tr><th>North<td>8<td><p>9</p></table><pre>10</pre>"""


def test_html_text():
    document = read_document("a.html", PAGE)
    assert texts("a.html", PAGE)[:4] == ["A", "It is 75\xa0% of \ufffc. Parts:", "one", "two"]
    assert written(document, find(document, "75\xa0%")) == "7</b>5&nbsp;%"
    assert document.language == "cs"


def test_html_table():
    cell = passage("a.html", PAGE, "9")
    assert (cell.cell, cell.lead_in, cell.headings) == (Cell(2, 2, "North", "EUR high", "Site"), "Costs", ("A",))


def test_plain_text():
    source = "Title\n=====\n\n    It is *5* <b>, in week\n    12. Costs:\n- a\n  more\n  - b\n\n"
    source += "| x | y |\n|---|---|\n| n | 3 |"
    assert texts("a.txt", source) == ["Title", "It is *5* <b>, in week 12. Costs:", "a more", "b", "x", "y", "n", "3"]
    assert passage("a.txt", source, "b")[2:4] == (("Title",), "a more")
    assert passage("a.txt", source, "3").cell == Cell(1, 1, "n", "y", "x")


def test_syntax_follows_the_suffix():
    assert [syntax_of(name) for name in ("a.Rmd", "b.TEX", "c.adoc", "d")] == ["markdown", "latex", "text", "text"]


def test_comments_and_code_in_restructured_text():
    source = (
        "A 1\n\n.. private 2\n   3\n\n.. code-block:: r\n\n   x = 4\n\nB::\n\n   5\n\n.. note::\n\n   C 6\n\n... D 7"
    )
    assert texts("a.rst", source) == ["A 1", "B::", ".. note::", "C 6", "... D 7"]
