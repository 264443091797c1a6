import pytest

from prose_support import find, passage, texts, written
from tieout.prose.model import Cell
from tieout.prose.readers import read_document


@pytest.mark.parametrize(
    ("source", "text", "marked"),
    [
        ("It is **75**.2 now", "75.2", "75**.2"),
        ("📈 é 75.2&nbsp;EUR", "75.2\xa0EUR", "75.2&nbsp;EUR"),
        ("It is &minus;5&#37; now", "−5%", "&minus;5&#37;"),
        (r"It is \$5 now", "$5", r"\$5"),
        ("> It is 75.2\r\n> EUR", "75.2 EUR", "75.2\r\n> EUR"),
        ("\ufeff# A\r\rIt is 75.2\rEUR", "75.2 EUR", "75.2\rEUR"),
        (r"It is $85.0 \pm 1.9$", "85.0 ± 1.9", r"85.0 \pm 1.9"),
        ("See http://a.b/1_2&amp;3 for 9%", "9%", "9%"),
    ],
)
def test_text_is_traced_to_its_source(source, text, marked):
    document = read_document("a.md", source)
    assert written(document, find(document, text)) == marked


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("`0.93`, `$31.5 billion`, `1.2.3` and `$HOME`", ["0.93, $31.5 billion, \ufffc and \ufffc"]),
        ("`lcoh_dh_median`, `[A b].c` and `x = 5`", ["lcoh_dh_median, [A b].c and \ufffc"]),
        ("It is `r round(x, 1)` or `{python} x` or {{< var a.1 >}}", ["It is \ufffc or \ufffc or \ufffc"]),
        ("Up 5[^1] [@smith2020, p. 3] <https://a.b/5> ![5](a.png)", ["Up 5\ufffc \ufffc \ufffc \ufffc"]),
        ("[A 5](http://a/6) and [B 7][ref]\n\n[ref]: http://a/8", ["A 5 and B 7"]),
        ("**$5**/**$6**, 9$ and 10$, $7-$8, ~5 to ~6", ["$5/$6, 9$ and 10$, $7-$8, ~5 to ~6"]),
        ("It is ~~4~~ 5 m<sup>2</sup>, or 6<sup>1</sup>", ["It is \ufffc 5 m², or 6\ufffc"]),
        ("A\n\n```{r}\nx <- 1\n\ny <- 2\n```\n\n    code 3\n\n<!-- 4\n\n5 -->\n\nB", ["A", "B"]),
        ("::: {.callout-note}\nIt is 5.\n:::\n\n$$\nx = 3\n$$", ["It is 5."]),
        ("7. Seven\n8. [x] Eight", ["Seven", "Eight"]),
        ("---\ntitle: 5\n---\n# A {#sec-1}", ["A"]),
        ("---\nIt is 5.\n\n---\nB", ["It is 5.", "B"]),
        ("<details><summary>A 1</summary>\n\nB **2**\n\n</details>", ["A 1", "B 2"]),
        ("```{r}\nx\n\n# 5", []),
    ],
)
def test_only_prose_is_text(source, expected):
    assert texts("a.qmd", source) == expected


def test_headings_and_bold_lines_are_context():
    source = "# A\n\n## B\n\n## C\n\n**North**\n\none\n\n**South:**\n\ntwo\n\n**It rose.**\n\n# D\n\nthree"
    assert passage("a.md", source, "one").headings == ("A", "C", "North")
    assert passage("a.md", source, "two").headings == ("A", "C", "South:")
    assert passage("a.md", source, "It rose.").kind == "paragraph"
    assert passage("a.md", source, "three").headings == ("D",)


def test_items_are_led_in_by_the_sentence_before_or_their_parent():
    source = "Hello there. Costs were:\n\n- a\n  - b\n\n- c\n\n# H\n\n- d"
    assert [passage("a.md", source, item).lead_in for item in "abcd"] == ["Costs were:", "a", "Costs were:", ""]


def test_an_item_leads_in_only_a_table_inside_it():
    assert passage("a.md", "- a\n\n  |b|c|\n  |-|-|\n  |d|1|", "1").lead_in == "a"
    assert passage("a.md", "- a\n\n|b|c|\n|-|-|\n|d|1|", "1").lead_in == ""


def test_cells_know_their_headers_and_section():
    source = """
| (in millions) | Actual ($) | | Plan ($) |
|---|---|---|---|
| | 2024 | 2025 | 2025 |
| **Revenue** | | | |
| North | 1 | 2 | 3 |

: By region {#tbl-a}
"""
    cell = passage("a.md", source, "2")
    assert cell.cell == Cell(3, 2, "Revenue North", "Actual ($) 2025", "(in millions)")
    assert cell.lead_in == "By region"
    assert (passage("a.md", source, "2024").kind, passage("a.md", source, "2024").cell) == ("heading", None)


def test_several_columns_can_label_a_row():
    source = "Intro. Output:\n\n|Site|Year|MWh|Note|\n|-|-|-|-|\n|North|2024|5|ok|\n||2025|6|late|"
    assert passage("a.md", source, "6").cell.row_header == "North 2025"
    assert passage("a.md", source, "late").cell.column_header == "Note"
    assert passage("a.md", source, "6").lead_in == "Output:"


def test_an_html_table_may_hold_blank_lines():
    source = "<table>\n<tr><th>A</th><th>B</th></tr>\n\n<tr><td>x</td><td>\n\n**5**\n\n</td></tr>\n</table>\n\nAfter"
    assert passage("a.md", source, "5").cell == Cell(1, 1, "x", "B", "A")
    assert texts("a.md", source)[-1] == "After"
