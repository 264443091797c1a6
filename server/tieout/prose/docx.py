"""Word documents, through a text form with one line per paragraph or table row.

Headings start with `#`, list items with `-` and rows with `|`; other lines that would look so start with a space.
In a row, `<` continues the cell to the left and `^` the cell above.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import BytesIO
from typing import TYPE_CHECKING

from tieout.prose.builder import EMPTY
from tieout.prose.draft import Draft, Table, TableCell
from tieout.prose.html import HtmlReader
from tieout.prose.model import OPAQUE, DocumentError
from tieout.prose.text import read_words

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element
    from zipfile import ZipFile

MAX_XML_BYTES = 50_000_000

_LINE = re.compile(r"^(?:(#+) |((?:  )*)- |(\|))?(.*)", re.MULTILINE)
_CELL = re.compile(r" ([^|]*) \|")
_BREAKS = re.compile(r"[\r\n\t]")
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title", re.IGNORECASE)
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOT_TEXT = {"footnoteReference", "endnoteReference", "drawing", "pict", "object", "oMath", "AlternateContent"}
_SUPERSCRIPTS = {"2": "²", "3": "³", "st": "st", "nd": "nd", "rd": "rd", "th": "th"}


def docx_text(content: bytes) -> str:
    """The body as it reads with all tracked changes accepted."""
    import zlib
    from xml.etree.ElementTree import ParseError
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(BytesIO(content)) as archive:
            body = _part(archive, "word/document.xml")
            styles = _part(archive, "word/styles.xml") if "word/styles.xml" in archive.namelist() else None
        by_id = {} if styles is None else {_attribute(style, "styleId"): style for style in styles}
        return "".join(line + "\n" for line in _lines(body, by_id))
    except (BadZipFile, KeyError, ParseError, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise DocumentError(f"not a readable Word document; it may be damaged or have a password ({error})") from error


def _part(archive: ZipFile, name: str) -> Element:
    from xml.etree.ElementTree import fromstring

    if archive.getinfo(name).file_size > MAX_XML_BYTES:
        raise DocumentError(f"{name} unpacks to more than {MAX_XML_BYTES // 1_000_000} MB")
    with archive.open(name) as part:
        xml = part.read(MAX_XML_BYTES)
    if b"<!DOCTYPE" in xml.replace(b"\0", b""):
        raise DocumentError(f"{name} declares a document type, which Word never does")
    return fromstring(xml)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def _setting(element: Element, path: str) -> str | None:
    """None where the property is absent."""
    found = element.find("/".join("{*}" + step for step in path.split("/")))
    return None if found is None else _attribute(found, "val")


def _children(parent: Element, *names: str) -> Iterator[Element]:
    """Looks through content controls and other containers."""
    for child in parent:
        if _name(child) in names:
            yield child
        else:
            yield from _children(child, *names)


def _lines(body: Element, styles: dict[str, Element]) -> Iterator[str]:
    for element in _children(body, "p", "tbl"):
        if _name(element) == "tbl":
            rows = (row for row in _children(element, "tr") if _setting(row, "trPr/del") is None)
            yield from ("|" + "".join(map(_cell, _children(row, "tc"))) for row in rows)
        else:
            text = _text(element).strip()
            prefix = _prefix(element, styles.get(_setting(element, "pPr/pStyle") or "", element))
            yield text and (prefix or " " * (text[0] in "#-|")) + text


def _prefix(paragraph: Element, style: Element) -> str:
    name = _setting(style, "name") or _setting(paragraph, "pPr/pStyle") or ""
    if heading := _HEADING_STYLE.fullmatch(name):
        return "#" * int(heading[1] or 1) + " "
    outline = _setting(paragraph, "pPr/outlineLvl") or _setting(style, "pPr/outlineLvl") or "9"
    if int(outline) < 9:
        return "#" * (int(outline) + 1) + " "
    if (_setting(paragraph, "pPr/numPr/numId") or _setting(style, "pPr/numPr/numId") or "0") != "0":
        return "  " * min(int(_setting(paragraph, "pPr/numPr/ilvl") or 0), 8) + "- "
    return ""


def _cell(cell: Element) -> str:
    text = " ".join(filter(None, (_text(paragraph).strip() for paragraph in _children(cell, "p"))))
    if _setting(cell, "tcPr/vMerge") in ("", "continue"):
        text = "^"
    return f" {text.replace('|', '¦')} |" + " < |" * (min(int(_setting(cell, "tcPr/gridSpan") or 1), 64) - 1)


def _text(element: Element) -> str:
    name = _name(element)
    if name == "t":
        return _BREAKS.sub(" ", element.text or "")
    if name in _NOT_TEXT:
        return OPAQUE
    if name in ("del", "moveFrom", "pPr", "rPr"):
        return ""
    text = _CHARACTERS.get(name) or "".join(map(_text, element))
    if name == "r" and text.strip() and _setting(element, "rPr/vertAlign") == "superscript":
        return _SUPERSCRIPTS.get(text, OPAQUE)
    return text


def read_docx(source: str, start: int) -> Draft:
    draft = Draft()
    html = HtmlReader(source, draft)
    table: Table | None = None
    above: list[str] = []
    for line in _LINE.finditer(source, start):
        if line[3]:
            if table is None:
                draft.elements.append(table := Table())
            above = _read_row(html, line, table, above)
            continue
        table, above = None, []
        read_words(html, *line.span(4))
        if line[1]:
            draft.flush("heading", len(line[1]))
        elif line[2] is not None:
            draft.flush("item", len(line[2]) // 2 + 1)
        else:
            draft.flush()
    return draft


def _read_row(html: HtmlReader, line: re.Match[str], table: Table, above: list[str]) -> list[str]:
    row: list[TableCell] = []
    labels: list[str] = []
    for column, cell in enumerate(_CELL.finditer(html.source, *line.span(4))):
        if cell[1] == "<" and row:
            row[-1] = row[-1]._replace(columns=row[-1].columns + 1)
            labels.append(labels[-1])
        elif cell[1] == "^" and column < len(above):
            row.append(TableCell(EMPTY._replace(text=above[column])))
            labels.append(above[column])
        else:
            read_words(html, *cell.span(1))
            row.append(TableCell(html.draft.take()))
            labels.append(row[-1].content.text)
    table.rows.append(row)
    return labels
