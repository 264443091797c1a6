"""A workload in each format of document and of data."""

import json
from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

import openpyxl
import tomlkit
import yaml

from workloads import Workload, delimited, records

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
PARAGRAPH_FORMS = {
    "md": "{}\n\n",
    "txt": "{}\n\n",
    "tex": "{}\n\n",
    "html": "<p>{}</p>\n\n",
    "docx": "<w:p><w:r><w:t>{}</w:t></w:r></w:p>",
}
DATA_WRITERS: dict[str, Callable[[list[dict]], str]] = {
    "json": json.dumps,
    "jsonl": lambda rows: "\n".join(map(json.dumps, rows)),
    "yaml": lambda rows: yaml.dump(rows, Dumper=yaml.CSafeDumper, sort_keys=False),
    "toml": lambda rows: "".join(f"[[data]]\n{tomlkit.dumps(row)}" for row in rows),
    "csv": delimited,
    "tsv": lambda rows: delimited(rows, "\t"),
}
DATA_FORMATS = (*DATA_WRITERS, "xlsx")


def paragraphs(made: Workload) -> list[str]:
    """Without the link and the heading."""
    return "\n".join(made.lines).split("\n\n")[2:]


def write_document(made: Workload, path: Path) -> None:
    text = "".join(map(PARAGRAPH_FORMS[path.suffix[1:]].format, paragraphs(made)))
    if path.suffix == ".docx":
        with ZipFile(path, "w") as archive:
            archive.writestr("word/document.xml", f'<w:document xmlns:w="{WORD}"><w:body>{text}</w:body></w:document>')
    else:
        path.write_text(text)


def write_data(made: Workload, path: Path) -> None:
    rows = records(made.values)
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in (rows[0], *(row.values() for row in rows)):
            book.active.append(list(row))
        book.save(path)
    else:
        path.write_text(DATA_WRITERS[path.suffix[1:]](rows))
