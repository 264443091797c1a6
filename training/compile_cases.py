"""Turn reports with inline markers into labelled cases, rechecking each label against the data.

    python training/compile_cases.py DRAFT.txt training/corpus/reports-x.jsonl

docs/training.md describes the draft format.
"""

from __future__ import annotations

import csv
import json
import re
import sys
import tomllib
from pathlib import Path
from typing import Any

import yaml

Json = dict[str, Any]
MARKER = re.compile(r"⟦(.*?)⟧", re.DOTALL)
REFERENCE = re.compile(r"\{([^{}]+)\}")
FIGURE_KINDS = {"value", "swap", "rounding", "derived", "range", "count", "scale", "unit"}
WORDED_KINDS = {"direction", "comparison", "superlative", "threshold", "category", "name"}
FUNCTIONS = {"abs": abs, "max": max, "min": min, "sum": sum, "round": round, "len": len, "__builtins__": {}}


def readings(text: str) -> list[tuple[float, float]]:
    """Each value and rounding step that the first number in the text may stand for."""
    found = re.search(r"\d(?:[\d.,'\s]*\d)?", text.replace("{,}", ","))
    if not found:
        return []
    digits, results = re.sub(r"['\s]", "", found[0]), []
    for group, point in (",.", ".,"):
        whole, _, decimals = digits.partition(point)
        if re.fullmatch(rf"\d+|\d{{1,3}}(\{group}\d{{3}})+", whole) and re.fullmatch(r"\d*", decimals):
            whole = whole.replace(group, "")
            zeros = min(len(whole) - len(whole.rstrip("0")), len(whole) - 1)
            results.append((float(f"{whole}.{decimals}"), 10.0 ** (-len(decimals) or zeros)))
    return results


def states(text: str, value: float) -> bool:
    return any(abs(abs(value) - number) <= step * 0.5001 for number, step in readings(text))


class Data:
    """The data files of one case, addressed as `{file:a/b/0}` or `{file:row,column}`."""

    def __init__(self, files: dict[str, str]) -> None:
        self.trees = {name: self.parse(name, text) for name, text in files.items()}
        self.decimal_comma = {name for name, text in files.items() if ";" in text.split("\n")[0]}

    def parse(self, name: str, text: str) -> Any:
        if name.endswith(".csv"):
            return list(csv.reader(text.splitlines(), delimiter=";" if ";" in text.split("\n")[0] else ","))
        return {"json": json.loads, "toml": tomllib.loads, "yaml": yaml.safe_load}[name.rpartition(".")[2]](text)

    def look_up(self, reference: str) -> tuple[list[str | int], Any]:
        name, _, path = reference.partition(":")
        if name not in self.trees:
            name, path = next(iter(self.trees)), reference
        node, address = self.trees[name], [name]
        for part in path.split("," if name.endswith(".csv") else "/"):
            key = int(part) if isinstance(node, list) else {str(key): key for key in node}[part]
            node = node[key]
            address.append(key if isinstance(key, int) else str(key))
        if isinstance(node, dict | list):
            raise ValueError(f"{reference} is not a single value")
        return address, self.cell_value(name, node) if name.endswith(".csv") else node

    def cell_value(self, name: str, cell: str) -> float | str:
        if not re.fullmatch(r"[^\w]*(?:[A-Z]{1,3}\W*)?\d[\d.,\s]*\W*(?:[a-zA-Z]{1,3})?\W*", cell):
            return cell
        value = readings(cell)[-1 if name in self.decimal_comma else 0][0]
        return -value if re.match(r"\D*[-−(]", cell) else value


def label_of(marker: str, start: int, data: Data) -> Json:
    written, kind, expression = [*marker.split("|", 2), ""][:3]
    text, arrow, fix = written.partition("→")
    label: Json = {"start": start, "end": start + len(text), "text": text, "kind": kind, "fix": fix or None}
    if kind in ("absent", "neutral", "skip"):
        return {**label, "label": kind, "kind": "other"}
    if kind not in FIGURE_KINDS | WORDED_KINDS:
        raise ValueError(f"unknown kind {kind!r}")
    found = {reference: data.look_up(reference) for reference in REFERENCE.findall(expression)}
    if not found:
        raise ValueError("the expression names no fact")
    # Drafts are the project's own files, so their expressions are trusted.
    result = eval(REFERENCE.sub(lambda m: f"({found[m[1]][1]!r})", expression), FUNCTIONS)
    if kind in WORDED_KINDS:
        if result is not (not arrow):
            raise ValueError(f"the expression gives {result!r}")
    elif readings(fix or text) and not states(fix or text, result):
        raise ValueError(f"the expression gives {result!r}")
    elif arrow and kind not in ("scale", "unit") and states(text, result):
        raise ValueError("marked as wrong, yet it rounds to the right value")
    facts = [address for address, _ in found.values()]
    return {**label, "label": "wrong" if arrow else "right", "facts": facts}


def compile_case(draft: str, case_id: str, problems: list[str]) -> Json:
    language, *parts = re.split(r"^--- FILE (\S+)\n", draft, flags=re.MULTILINE)
    files = dict(zip(parts[::2], parts[1::2], strict=True))
    document, marked = files.popitem()
    data, text, labels = Data(files), "", []
    for position, piece in enumerate(MARKER.split(marked)):
        if position % 2:
            try:
                labels.append(label_of(piece, len(text), data))
            except Exception as error:
                problems.append(f"{case_id}: ⟦{piece}⟧: {error!r}")
            text += piece.split("|")[0].partition("→")[0]
            continue
        for number in re.finditer(r"\d+(?:[.,]\d+)*", piece):
            place = {"start": len(text) + number.start(), "end": len(text) + number.end(), "text": number[0]}
            labels.append({**place, "kind": "other", "fix": None, "label": "neutral"})
        text += piece
    return {
        "id": case_id,
        "set": case_id.rpartition("-")[0],
        "language": language.strip(),
        "document": document,
        "data": list(files),
        "files": {**files, document: text},
        "complete": True,
        "origin": "model-written",
        "labels": labels,
    }


def main() -> None:
    source, target = map(Path, sys.argv[1:])
    drafts = re.split(r"^=== CASE ", source.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    problems: list[str] = []
    cases = [compile_case(draft, f"{target.stem}-{n:02}", problems) for n, draft in enumerate(drafts, 1)]
    if problems:
        sys.exit("\n".join(problems))
    target.write_text("".join(json.dumps(case, ensure_ascii=False) + "\n" for case in cases), encoding="utf-8")
    print(f"{len(cases)} cases, {sum(len(case['labels']) for case in cases)} labels")


if __name__ == "__main__":
    main()
