"""JSON and JSON Lines."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from tieout.facts.collector import Collector
from tieout.facts.datafile import DataFile
from tieout.facts.model import Address, DataError, Place
from tieout.facts.nodes import Record
from tieout.facts.spelling import Spelling
from tieout.facts.text import Lines, decode_data
from tieout.facts.trees import read_tree, too_deep

_SPACE = re.compile(r"\s*")
_PUNCTUATION = re.compile(r"[\s,:]*")
_Extent = tuple[int, int]


class _RepeatedKeyError(Exception):
    pass


def _unique(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        for name, value in pairs:
            if record[name] != value:
                raise _RepeatedKeyError(name)
    return record


_Decoder = partial(json.JSONDecoder, parse_float=str.encode, parse_int=str.encode, parse_constant=str.encode)
_READER = _Decoder(object_pairs_hook=_unique)
_SKIPPER = _Decoder()


def read_json(name: str, content: bytes, spelling: Spelling) -> DataFile:
    """Several values, one after the other, are the records of a list."""
    text = decode_data(content)
    try:
        documents = list(_documents(text))
    except json.JSONDecodeError as error:
        raise DataError(f"not valid JSON: {_cause(error)}", error.lineno) from None
    except RecursionError:
        raise too_deep() from None
    except _RepeatedKeyError as error:
        raise _repeated(str(error), name, text) from None
    if not documents:
        raise DataError("the file is empty")
    listed = len(documents) > 1 or (not name.lower().endswith(".json") and not isinstance(documents[0], list))
    out = Collector(name)
    read_tree(documents if listed else documents[0], out, spelling)
    return out.finish(partial(_Locator, name, text, listed))


def _documents(text: str) -> Iterator[Any]:
    position = _skip(_SPACE, text, 0)
    while position < len(text):
        document, position = _READER.raw_decode(text, position)
        position = _skip(_SPACE, text, position)
        yield document


def _cause(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 2]
    if rest in ("//", "/*"):
        return "it cannot hold comments"
    if rest[:1] in ("}", "]") and error.doc[: error.pos].rstrip().endswith(","):
        return f"a comma before the closing {rest[0]}"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at") if rest else "the file ends too early"


def _repeated(key: str, name: str, text: str) -> DataError:
    locator = _Locator(name, text, listed=True)
    pending = [-1]
    try:
        while pending:
            seen: set[str | int] = set()
            for step, (start, _) in locator.members(pending.pop()):
                if step == key and key in seen:
                    line = locator.lines.place(start, start).line
                    return DataError(f'"{key}" is given twice, with different values', line)
                seen.add(step)
                pending += [start] if text[start] in "{[" else []
    except (json.JSONDecodeError, RecursionError):
        pass  # a second fault, further on
    return DataError(f'"{key}" is given twice, with different values')


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


class _Locator:
    """Opens only the objects and lists on the way to a value; the decoder skips the rest."""

    def __init__(self, name: str, text: str, listed: bool) -> None:
        self.text = text
        self.lines = Lines(name, text)
        self._root = -1 if listed else _skip(_SPACE, text, 0)  # -1: as if a bracket stood before the text
        self._opened: dict[int, dict[str | int, _Extent]] = {}

    def __call__(self, address: Address) -> Place:
        start = end = self._root
        for step in address:
            if start not in self._opened:
                self._opened[start] = dict(self.members(start))
            start, end = self._opened[start].get(step, (start, end))
        return self.lines.place(max(start, 0), max(end, 0))

    def members(self, start: int) -> Iterator[tuple[str | int, _Extent]]:
        text, index = self.text, 0
        is_object = start >= 0 and text[start] == "{"
        position = _skip(_PUNCTUATION, text, start + 1)
        while position < len(text) and text[position] not in "}]":
            step: str | int = index
            if is_object:
                step, position = _SKIPPER.raw_decode(text, position)
                position = _skip(_PUNCTUATION, text, position)
            end = _SKIPPER.raw_decode(text, position)[1]
            yield step, (position, end)
            position, index = _skip(_PUNCTUATION, text, end), index + 1
