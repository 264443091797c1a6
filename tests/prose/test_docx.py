from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from prose_support import passage
from tieout.prose import docx
from tieout.prose.model import Cell, DocumentError

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
STYLES = f'<w:styles {W}><w:style w:styleId="Nadpis1"><w:name w:val="heading 1"/></w:style></w:styles>'


def word(body, prologue=""):
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"{prologue}<w:document {W}><w:body>{body}</w:body></w:document>")
        archive.writestr("word/styles.xml", STYLES)
    return content.getvalue()


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{run(text)}</w:p>"


def row(*cells):
    return (
        "<w:tr>" + "".join(f"<w:tc><w:tcPr>{how}</w:tcPr>{paragraph(text)}</w:tc>" for text, how in cells) + "</w:tr>"
    )


def test_one_line_per_paragraph_or_row():
    text = docx.docx_text(
        word(
            paragraph("Costs", '<w:pStyle w:val="Nadpis1"/>')
            + f"<w:p>{run('It is 7')}<w:del>{run('0')}</w:del><w:ins>{run('5')}</w:ins>"
            + f"<w:r><w:br/></w:r>{run('EUR')}</w:p>"
            + paragraph("# of sites")
            + paragraph("item", '<w:numPr><w:numId w:val="1"/></w:numPr>')
            + "<w:tbl>"
            + row(("Site", '<w:vMerge w:val="restart"/>'), ("EUR", '<w:gridSpan w:val="2"/>'))
            + row(("", "<w:vMerge/>"), ("low", ""), ("high", ""))
            + row(("N|S", ""), ("", ""), ("9", ""))
            + "</w:tbl>"
        )
    )
    assert text.splitlines()[:4] == ["# Costs", "It is 75 EUR", " # of sites", "- item"]
    assert passage("a.docx", text, "# of sites").kind == "paragraph"
    assert passage("a.docx", text, "9").cell == Cell(2, 2, "N¦S", "EUR high", "Site")
    assert passage("a.docx", text, "9").headings == ("Costs",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"not a zip", "not a readable Word document"),
        (word("<w:p>"), "not a readable Word document"),
        (word("<w:sdt>" * 5000 + "</w:sdt>" * 5000), "not a readable Word document"),
        (word("", '<!DOCTYPE a [<!ENTITY b "c">]>'), "declares a document type"),
    ],
    ids=["no zip", "broken XML", "deep XML", "entities"],
)
def test_bad_files_are_refused(content, cause):
    with pytest.raises(DocumentError, match=cause):
        docx.docx_text(content)


def test_a_part_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(docx, "MAX_XML_BYTES", 1_000_000)
    with pytest.raises(DocumentError, match="more than 1 MB"):
        docx.docx_text(word(" " * 1_000_000))
