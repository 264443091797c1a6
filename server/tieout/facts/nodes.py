"""The parsed form that JSON, YAML and TOML share."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date, time
from itertools import chain
from typing import Any

from tieout.facts import vocabulary as words
from tieout.facts.columns import Column
from tieout.facts.naming import naming_columns

# Bytes are a number as the file writes it. That keeps the zero of 75.20, and the parsers make them at no cost.
Node = dict[str, Any] | list[Any] | bytes | int | str | bool | date | time | None
Record = dict[str, Any]

_MOST_NAMING_FIELDS = 64


def text_of(node: Node) -> str:
    """A single value as a cell would hold it; "" for an object or a list."""
    if isinstance(node, bytes):
        return node.decode()
    return "" if node is None or isinstance(node, dict | list) else str(node).strip()


def naming_fields(records: Sequence[Record]) -> list[Column]:
    names = list(dict.fromkeys(chain.from_iterable(records)))[:_MOST_NAMING_FIELDS]
    names = [name for name in names if words.role_name(name) not in words.FORMULA | words.ASSUMPTIONS]
    return naming_columns([Column(name, [text_of(record.get(name)) for record in records]) for name in names])
