"""Tables that a tree holds in another form than a list of records, as pandas and charting tools write them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from tieout.facts.cells import is_figure
from tieout.facts.columns import counts_rows
from tieout.facts.model import Address
from tieout.facts.naming import is_also_measured
from tieout.facts.nodes import Record, naming_fields, text_of


class Frame(NamedTuple):
    records: list[Record]
    address_of: Callable[[Address], Address]  # from an address in the records to the one in the file


def as_frame(node: Record | list[Any]) -> Frame | None:
    if not node:
        return None
    if isinstance(node, list):
        return _under_header(node) or _pairs(node)
    first = next(iter(node.values()))
    if isinstance(first, dict):
        return _with_schema(node) or _numbered_rows(node) or _numbered_columns(node)
    return _split(node) or _parallel_lists(node) if isinstance(first, list) else None


def _from_rows(names: list[str], rows: list[Any], where: Callable[[int], Address]) -> Frame | None:
    if len(set(names)) < len(names) or not all(isinstance(row, list) and len(row) == len(names) for row in rows):
        return None
    columns = {name: index for index, name in enumerate(names)}
    records = [dict(zip(names, row, strict=True)) for row in rows]
    return Frame(records, lambda at: (*where(int(at[0])), columns.get(str(at[1]), 0), *at[2:]))


def _under_header(node: list[Any]) -> Frame | None:
    """[["site", "revenue"], ["North", 12]]"""
    if len(node) < 2 or not isinstance(node[0], list) or not isinstance(node[1], list):
        return None
    if all(isinstance(name, str) for name in node[0]) and not all(isinstance(cell, str) for cell in node[1]):
        return _from_rows(node[0], node[1:], lambda row: (row + 1,))
    return None


def _pairs(node: list[Any]) -> Frame | None:
    """[["North", 12], ["South", 14]]"""
    labelled = all(isinstance(pair, list) and len(pair) == 2 and isinstance(pair[0], str) for pair in node)
    return _from_rows(["name", "value"], node, lambda row: (row,)) if labelled else None


def _split(node: Record) -> Frame | None:
    """{"columns": [...], "index": [...], "data": [[...]]}"""
    body = "rows" if "rows" in node else "data"
    if node.keys() - {"index"} != {"columns", body} or not all(isinstance(part, list) for part in node.values()):
        return None
    frame = _from_rows([text_of(name) for name in node["columns"]], node[body], lambda row: (body, row))
    index = [text_of(label) for label in node.get("index", [])]
    if frame is None or len(index) != len(frame.records) or counts_rows(index):
        return frame
    records = [{"name": label, **record} for label, record in zip(index, frame.records, strict=True)]
    return frame._replace(records=records)


def _with_schema(node: Record) -> Frame | None:
    """{"schema": {"fields": [...]}, "data": [{...}]}"""
    if node.keys() != {"schema", "data"} or not isinstance(node["schema"], dict) or "fields" not in node["schema"]:
        return None
    records = node["data"]
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        return None
    if counts_rows([text_of(record.get("index")) for record in records]):
        records = [{name: value for name, value in record.items() if name != "index"} for record in records]
    return Frame(records, lambda at: ("data", *at))


def _numbered_rows(node: Record) -> Frame | None:
    """{"0": {"site": "North", "revenue": 12}}"""
    if "0" not in node or not counts_rows(list(node)) or not all(isinstance(row, dict) for row in node.values()):
        return None
    numbers = list(node)
    return _if_labelled(Frame(list(node.values()), lambda at: (numbers[int(at[0])], *at[1:])))


def _numbered_columns(node: Record) -> Frame | None:
    """{"site": {"0": "North"}, "revenue": {"0": 12}}"""
    first = next(iter(node.values()))
    if not first or not all(map(str.isdigit, first)):
        return None
    if not all(isinstance(column, dict) and column.keys() == first.keys() for column in node.values()):
        return None
    numbers = list(first)
    if any(len(number) == 4 for number in numbers) and "0" not in first:
        return None  # years
    records = [{name: column[number] for name, column in node.items()} for number in numbers]
    return _if_labelled(Frame(records, lambda at: (at[1], numbers[int(at[0])], *at[2:])))


def _parallel_lists(node: Record) -> Frame | None:
    """{"year": [2024, 2025], "revenue": [12, 14]}"""
    columns = list(node.values())
    if len(columns) < 2 or not all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        return None
    if len(columns[0]) < 2 or any(isinstance(column[0], dict | list) for column in columns):
        return None
    if not any(is_figure(text_of(column[0])) for column in columns):
        return None
    records = [dict(zip(node, row, strict=True)) for row in zip(*columns, strict=True)]
    return _if_labelled(Frame(records, lambda at: (at[1], at[0], *at[2:])))


def _if_labelled(frame: Frame) -> Frame | None:
    return None if all(map(is_also_measured, naming_fields(frame.records))) else frame
