"""Builds HTML in which every string is text, unless it was built here."""

from __future__ import annotations

from collections.abc import Iterable
from html import escape

from tieout.reports.notices import printable


class Html(str):
    __slots__ = ()


Content = str | Iterable["Content"]


def joined(content: Content) -> Html:
    if isinstance(content, Html):
        return content
    return Html(escape(printable(content)) if isinstance(content, str) else "".join(map(joined, content)))


def tag(name: str, *content: Content, **attributes: str) -> Html:
    """`class_` and `aria_label` stand for class and aria-label."""
    listed = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(printable(value))}"'
        for key, value in attributes.items()
        if value
    )
    return Html(f"<{name}{listed}>{joined(content)}</{name}>")


def table(headers: Iterable[str], rows: Content, **attributes: str) -> Html:
    return tag(
        "table", tag("thead", tag("tr", (tag("th", each) for each in headers))), tag("tbody", rows), **attributes
    )
