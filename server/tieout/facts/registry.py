"""The source registry: a `sources` map or list."""

from __future__ import annotations

from typing import Any

from tieout.facts.cells import is_figure
from tieout.facts.model import Source
from tieout.facts.nodes import Node, text_of

_BIBLIOGRAPHIC = frozenset(["year", "date", "page", "pages", "id", "volume", "issue", "version", "edition"])


def read_sources(node: Node, sources: dict[str, Source]) -> bool:
    """Add the entries, unless this is data that happens to be called so, such as sources of energy."""
    if isinstance(node, dict):
        entries = list(node.items())
    elif isinstance(node, list) and all(isinstance(entry, dict) for entry in node):
        entries = [("", entry) for entry in node]
    else:
        return False
    if not all(_is_entry(entry) for _, entry in entries):
        return False
    for name, entry in entries:
        fields = entry if isinstance(entry, dict) else {"url" if "://" in entry else "title": entry}
        title = text_of(fields.get("title") or fields.get("name"))
        if identifier := name or text_of(fields.get("id") or fields.get("source_id")) or title:
            year = text_of(fields.get("year") or fields.get("date"))
            sources[identifier] = Source(identifier, title, year, text_of(fields.get("url") or fields.get("link")))
    return True


def _is_entry(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return isinstance(entry, str) and not is_figure(entry)
    if "title" in entry or "url" in entry:
        return True
    return all(
        name in _BIBLIOGRAPHIC or (isinstance(text, str) and not is_figure(text)) for name, text in entry.items()
    )
