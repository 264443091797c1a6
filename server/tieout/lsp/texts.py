"""One version of a file's text, and positions in it as the client counts them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path, PurePath

from lsprotocol import types
from pygls.uris import to_fs_path

from tieout.language.spans import Span
from tieout.project.files import absolute
from tieout.prose.positions import Encoding, LineIndex

FileId = Path | str  # a URI only where there is no path


def path_of(uri: str) -> Path | None:
    """None for what is not a file. Neovim calls a buffer with no name `file://`."""
    name = to_fs_path(uri)
    return absolute(name) if name else None


def id_of(uri: str) -> FileId:
    """The same for every spelling of one file's URI."""
    return path_of(uri) or uri


@dataclass(frozen=True, eq=False)
class Text:
    uri: str
    content: str
    encoding: Encoding
    version: int | None = None  # None for a file that is not open
    suffix: str = ""  # gives the format, where the file's own name does not

    @cached_property
    def path(self) -> Path | None:
        return path_of(self.uri)

    @property
    def id(self) -> FileId:
        return self.path or self.uri

    @property
    def name(self) -> str:
        return (self.path or PurePath("untitled")).name + self.suffix

    @cached_property
    def lines(self) -> LineIndex:
        return LineIndex(self.content)

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character, self.encoding)

    def span(self, range_: types.Range) -> Span:
        return Span(self.offset(range_.start), self.offset(range_.end))

    def position(self, offset: int) -> types.Position:
        return types.Position(*self.lines.position(offset, self.encoding))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def edited(self, changes: Iterable[types.TextDocumentContentChangeEvent], version: int) -> Text:
        """Editors send a bulk edit from the end backwards, so one line index serves for all of it."""
        base, kept, tail = self, len(self.content), list[str]()

        def joined() -> Text:
            return replace(self, content=base.content[:kept] + "".join(reversed(tail)), version=version)

        for change in changes:
            if isinstance(change, types.TextDocumentContentChangeWholeDocument):
                kept, tail = 0, [change.text]
                continue
            if tail and base.offset(change.range.end) >= kept:
                base = joined()
                kept, tail = len(base.content), []
            start, end = base.span(change.range)
            tail += [base.content[end:kept], change.text]
            kept = start
        return joined()
