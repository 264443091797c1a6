"""Fixes as a unified diff. It is built from their places, as searching for what changed takes quadratic time."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from tieout.claims.results import Fix
from tieout.edits.replacing import fix_edits
from tieout.prose.positions import LineIndex

CONTEXT = 3
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class _Change(NamedTuple):
    first: int
    stop: int
    pieces: list[str]  # of the text that replaces those lines


def unified_diff(path: str, source: str, fixes: Sequence[Fix], mark: str) -> str:
    """`mark` is what the file holds before its text."""
    lines, name = _LINE.findall(mark + source), PurePath(path).as_posix()
    out = [f"--- {name}\n+++ {name}\n"]
    growth = 0
    for hunk in _hunks(_changes(source, fixes)):
        start = done = max(0, hunk[0].first - CONTEXT)
        body: list[str] = []
        for first, stop, pieces in hunk:
            body += [" " + line for line in lines[done:first]] + ["-" + line for line in lines[first:stop]]
            body += ["+" + line for line in _LINE.findall(mark * (first == 0) + "".join(pieces))]
            done = stop
        body += [" " + line for line in lines[done : done + CONTEXT]]
        old, new = (sum(line[0] != sign for line in body) for sign in "+-")
        out.append(f"@@ -{start + 1},{old} +{start + 1 + growth},{new} @@\n")
        out += (line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in body)
        growth += new - old
    return "".join(out)


def _changes(source: str, fixes: Sequence[Fix]) -> list[_Change]:
    index = LineIndex(source)
    starts = [*index.starts, len(source)]
    changes: list[_Change] = []
    ends: list[int] = []  # of each change's last edit
    for span, text in fix_edits(source, fixes):
        first, stop = index.position(span.start)[0], index.position(span.end)[0] + 1
        if not changes or first > changes[-1].stop:
            changes.append(_Change(first, stop, []))
            ends.append(starts[first])
        changes[-1].pieces.extend((source[ends[-1] : span.start], text))
        changes[-1], ends[-1] = changes[-1]._replace(stop=stop), span.end
    for change, end in zip(changes, ends, strict=True):
        change.pieces.append(source[end : starts[change.stop]])
    return changes


def _hunks(changes: Sequence[_Change]) -> Iterator[list[_Change]]:
    hunk: list[_Change] = []
    for change in changes:
        if hunk and change.first - hunk[-1].stop > 2 * CONTEXT:
            yield hunk
            hunk = []
        hunk.append(change)
    if hunk:
        yield hunk
