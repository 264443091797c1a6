"""YAML, built from the parser's events: its loaders read `no` as false and `010` as 8, and expand aliases unchecked."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import yaml

from tieout.facts import limits
from tieout.facts.collector import Collector
from tieout.facts.datafile import DataFile, Locator
from tieout.facts.model import Address, DataError, Place
from tieout.facts.spelling import Spelling
from tieout.facts.text import Lines, decode_data
from tieout.facts.trees import read_tree, too_deep

_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:_[0-9]+)*(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_NO_VALUE = frozenset(["", "~", "null", ".nan", ".inf", "-.inf", "+.inf"])


def read_yaml(name: str, content: bytes, spelling: Spelling) -> DataFile:
    text = decode_data(content)
    out = Collector(name)
    read_tree(_parse(text, extents=False), out, spelling)
    return out.finish(partial(_locator, name, text))


def _locator(name: str, text: str) -> Locator:
    root, lines = _parse(text, extents=True), Lines(name, text)

    def locate(address: Address) -> Place:
        node = root
        for step in address:
            node = node.get(step) if isinstance(node, dict) else node[int(step)] if isinstance(node, list) else node
        return lines.place(*node) if isinstance(node, tuple) else Place(name)

    return locate


@dataclass(slots=True)
class _Open:
    """A mapping or sequence whose end has not come yet."""

    node: Any
    anchor: str | None = None
    size: int = 1  # values within, with aliases expanded
    key: str | None = None
    merged: dict[str, Any] = field(default_factory=dict)

    def take(self, value: Any, size: int, event: Any, extents: bool) -> None:
        self.size += size
        if isinstance(self.node, list):
            self.node.append(value)
            return
        key, self.key = self.key, None
        if key is None:
            self.key = getattr(event, "value", value if isinstance(value, str) else "?")
        elif key == "<<":
            for base in reversed(value) if isinstance(value, list) else [value]:
                self.merged.update(base if isinstance(base, dict) else {})
        elif self.node.setdefault(key, value) is not value and not extents and self.node[key] != value:
            raise DataError(f'"{key}" is given twice, with different values', _line(event))


def _parse(text: str, extents: bool) -> Any:
    """The tree; with `extents`, each value is its start and end in the text. Several documents form a list."""
    try:
        documents = _build(text, extents)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        tabbed = mark is not None and text[mark.index : mark.index + 1] == "\t"
        cause = "it is indented with a tab, where only spaces may be" if tabbed else error.problem
        raise DataError(f"not valid YAML: {cause}", mark.line + 1 if mark else 1) from None
    except yaml.YAMLError as error:
        raise DataError(f"not valid YAML: {str(error).splitlines()[0]}") from None
    documents = [document for document in documents if isinstance(document, dict | list)]
    return documents[0] if len(documents) == 1 else documents or None


def _build(text: str, extents: bool) -> list[Any]:
    stack = [_Open([])]
    anchors: dict[str, tuple[Any, int]] = {}
    aliased = 0
    event: Any
    for event in yaml.parse(text, Loader=yaml.CSafeLoader):
        if isinstance(event, yaml.ScalarEvent):
            start, end = event.start_mark, event.end_mark
            value: Any = (start.index, end.index) if extents and start and end else _scalar(event)
            size, anchor = 1, event.anchor
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(stack) > limits.MAX_DEPTH:
                raise too_deep(_line(event))
            stack.append(_Open({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor))
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            closed = stack.pop()
            value = closed.merged | closed.node if closed.merged else closed.node
            size, anchor = closed.size, closed.anchor
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in anchors:
                raise DataError(f"the alias *{event.anchor} names nothing that is complete above it", _line(event))
            (value, size), anchor = anchors[event.anchor], None
            aliased += size
            if aliased > limits.MAX_ALIASED_VALUES:
                cause = f"aliases repeat more than {limits.MAX_ALIASED_VALUES:,} values, which is the limit"
                raise DataError(cause, _line(event))
        else:
            continue
        if anchor:
            anchors[anchor] = value, size
        stack[-1].take(value, size, event, extents)
    return list(stack[0].node)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


def _scalar(event: yaml.ScalarEvent) -> bytes | str | None:
    text: str = event.value
    if event.style:
        return text
    if _NUMBER.fullmatch(text):
        return text.replace("_", "").encode()
    return None if text.lower() in _NO_VALUE else text
