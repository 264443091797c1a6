"""The document as it was read, with a tick mark on each claim.

It is rebuilt from the text of its blocks, so no markup, script or comment of the source can reach the page.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tieout.claims.results import Claim, Finding
from tieout.language.spans import Span
from tieout.prose.model import OPAQUE, Block, Document
from tieout.reports.markup import Html, tag

SIGNS = {"supported": "✓", "contradicted": "✗", "flagged": "!", "unverified": "?"}


class Mark(NamedTuple):
    """A claim, or a finding that has none, with all that is said about it."""

    number: int
    anchor: str
    span: Span
    claim: Claim | None
    findings: list[Finding]

    @property
    def kind(self) -> str:
        verdict = self.claim.verdict if self.claim else "unverified"
        return "flagged" if self.findings and verdict != "contradicted" else verdict

    @property
    def reasons(self) -> list[str]:
        return [finding.message for finding in self.findings] or [self.claim.reason if self.claim else ""]


def document_html(document: Document, marks: Sequence[Mark]) -> Iterator[Html]:
    by_block: dict[Span, list[Mark]] = defaultdict(list)
    for mark in marks:
        if block := document.block_at(mark.span.start):
            by_block[block.span].append(mark)
    for holder, group in groupby(document.blocks, key=lambda block: block.all_cells or block.passage.kind):
        parts = [(block, list(_marked(block, by_block[block.span]))) for block in group]
        if isinstance(holder, Span):
            yield tag("div", tag("table", _rows(parts)), class_="wide")
        elif holder == "item":
            yield tag("ul", (tag("li", content) for _, content in parts))
        elif holder == "heading":
            yield from (tag(f"h{min(6, 3 + len(block.passage.headings))}", content) for block, content in parts)
        else:
            yield from (tag("blockquote" if holder == "quote" else "p", content) for _, content in parts)


def _marked(block: Block, marks: Sequence[Mark]) -> Iterator[str]:
    text, done = block.passage.text.replace(OPAQUE, "…"), 0
    for mark in marks:
        start, end = (max(done, block.to_text(offset)) for offset in mark.span)
        tick = tag("sup", f"{SIGNS[mark.kind]}{mark.number}")
        yield text[done:start]
        yield tag(
            "a", text[start:end], tick, class_=f"mark {mark.kind}", id=f"{mark.anchor}-at", href=f"#{mark.anchor}"
        )
        done = end
    yield text[done:]


def _rows(parts: Sequence[tuple[Block, list[str]]]) -> Iterator[Html]:
    """Header cells have no position of their own, so each column is headed as the checker read it."""
    cells = [(cell, content) for block, content in parts if (cell := block.passage.cell)]
    headers = {cell.column: cell.column_header for cell, _ in cells}
    columns, shown = sorted(headers), "\n".join(headers.values())
    written = [content for block, content in parts if not block.passage.cell]
    # One that holds a tick mark, or heads no cell, goes above the table.
    if apart := [content for content in written if len(content) > 1 or content[0] not in shown]:
        yield tag("caption", (tag("div", content) for content in apart))
    if any(headers.values()):
        yield tag("tr", (tag("th", headers[column]) for column in columns))
    for _, row in groupby(cells, key=lambda each: each[0].row):
        contents = {cell.column: content for cell, content in row}
        yield tag("tr", (tag("td", contents.get(column, "")) for column in columns))
