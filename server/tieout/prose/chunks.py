"""Reads Markdown a stretch at a time, so that an edit costs only the stretch it touches."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tieout.prose.draft import Draft
from tieout.prose.markdown import read_markdown
from tieout.prose.model import Block
from tieout.prose.outline import Context, arrange

# An unindented line after a blank one starts a new block. A caption stays with the table above it.
_CUT = re.compile(r"\n[ \t]*\r?\n(?=\S)(?!(?:Table)?: )")


class Chunk(NamedTuple):
    offset: int
    draft: Draft
    blocks: list[Block]


class ChunkReader:
    """Remembers the chunks of the latest version of one document, and no older ones."""

    def __init__(self) -> None:
        self._drafts: dict[tuple[str, bool], Draft | None] = {}
        self._arranged: dict[tuple[Draft, Context], tuple[list[Block], Context]] = {}

    def read(self, source: str, start: int) -> list[Chunk]:
        chunks = []
        arranged = {}
        context = Context()
        for offset, draft in self._split(source, start):
            key = (draft, context)
            blocks, context = arranged[key] = self._arranged.get(key) or arrange(draft.elements, context)
            chunks.append(Chunk(offset, draft, blocks))
        self._arranged = arranged
        return chunks

    def _split(self, source: str, start: int) -> Iterator[tuple[int, Draft]]:
        known, drafts = self._drafts, {}
        cuts = [start, *(cut.end() for cut in _CUT.finditer(source, start)), len(source)]
        first, count = 0, 1
        while first < len(cuts) - 1:
            last = min(first + count, len(cuts) - 1)
            key = (source[cuts[first] : cuts[last]], last == len(cuts) - 1)
            draft = drafts[key] = known[key] if key in known else read_markdown(*key)
            if draft is None:
                count *= 2  # the cut was inside code or a comment; doubling keeps the retries linear
            else:
                yield cuts[first], draft
                first, count = last, 1
        self._drafts = drafts
