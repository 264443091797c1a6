"""Places in data and config files, as locations for the client."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from lsprotocol import types

from tieout.facts.factset import FactSet
from tieout.facts.model import DataError, Fact, Place
from tieout.facts.text import decode
from tieout.project.files import FileError, Files, Version
from tieout.prose.positions import Encoding, LineIndex
from tieout.reports.describing import value_text

FILES_KEPT = 8


class Places:
    """Its methods may read and parse a file, so they are not for the event loop."""

    def __init__(self, files: Files, encoding: Encoding) -> None:
        self._files = files
        self._encoding = encoding
        self._lines = lru_cache(FILES_KEPT)(self._read_lines)
        self._file = lru_cache(FILES_KEPT)(lambda name: (Path(name), Path(name).as_uri()))
        self._related = WeakKeyDictionary[FactSet, dict[Fact, types.DiagnosticRelatedInformation]]()

    def of_fact(self, facts: FactSet | None, fact: Fact) -> types.Location | None:
        place = facts.place(fact) if facts else None
        return self.location(place) if place else None

    def related(self, facts: FactSet | None, fact: Fact) -> types.DiagnosticRelatedInformation | None:
        """Where a fact is written, with its value. Every edit asks for the same ones again."""
        known = self._related.setdefault(facts, {}) if facts else {}
        if fact not in known and (location := self.of_fact(facts, fact)):
            known[fact] = types.DiagnosticRelatedInformation(location, f"{fact.key} is {value_text(fact)}")
        return known.get(fact)

    def location(self, place: Place) -> types.Location:
        path, uri = self._file(place.file)
        lines = self._lines(path, self._files.version(path))

        def position(line: int, column: int) -> types.Position:
            line, column = max(line - 1, 0), max(column - 1, 0)
            if lines and line < len(lines.starts):
                line, column = lines.position(lines.starts[line] + column, self._encoding)
            return types.Position(line, column)

        return types.Location(
            uri, types.Range(position(place.line, place.column), position(place.end_line, place.end_column))
        )

    def _read_lines(self, path: Path, version: Version) -> LineIndex | None:
        """None where every encoding counts alike, or the file is not text."""
        try:
            content = self._files.read(path)
            return None if content.isascii() else LineIndex(decode(content))
        except (FileError, DataError):
            return None
