"""The two entries of front matter that concern us: `kpis` and `lang`."""

from __future__ import annotations

import re
from typing import NamedTuple

from tieout.language.spans import Span
from tieout.prose.model import DocumentError, Link

_FRONT_MATTER = re.compile(
    r"\s*+(?:---|\+\+\+)[ \t]*\r?\n(?=[ \t]*[\w#\"'-])(.*?\n)(?:---|\.\.\.|\+\+\+)[ \t]*(?:\r?\n|\Z)", re.DOTALL
)
_ANY_ENTRY = re.compile(r"^[\w\"'-]+[ \t]*[:=]", re.MULTILINE)
_KPIS = re.compile(r"""^["']?kpis["']?[ \t]*[:=](.*(?:\s*\n[ \t\]-].*)*)""", re.MULTILINE)
_LANGUAGE = re.compile(r"""^lang(?:uage)?[ \t]*[:=][ \t]*["']?([a-zA-Z]{2,3})\b""", re.MULTILINE)
_MAX_BRACKETS = 200


class FrontMatter(NamedTuple):
    end: int
    links: tuple[Link, ...] = ()
    entry: Span | None = None  # all of `kpis: ...`, with the fences if it is the only entry
    language: str = ""


def read_front_matter(source: str) -> FrontMatter:
    """Only our own entry is parsed, so a slip elsewhere in the front matter does not unlink the document."""
    start = int(source.startswith("\ufeff"))
    found = _FRONT_MATTER.match(source, start)
    if not found or not _ANY_ENTRY.search(source, *found.span(1)):
        return FrontMatter(start)
    declared = _LANGUAGE.search(source, *found.span(1))
    language = declared[1] if declared else ""
    entry = _KPIS.search(source, *found.span(1))
    if not entry:
        return FrontMatter(found.end(), language=language)
    whole = Span(entry.start(), entry.start() + len(entry[0].rstrip()))
    if entry[0].strip() == found[1].strip():
        whole = Span(start, start + len(found[0].rstrip()))
    return FrontMatter(found.end(), _links(entry[1].replace("\t", " "), entry.start(1)), whole, language)


def _links(value: str, offset: int) -> tuple[Link, ...]:
    import yaml

    if value.count("[") + value.count("{") > _MAX_BRACKETS:
        raise DocumentError(f"`kpis` in the front matter has more than {_MAX_BRACKETS} brackets; give a list of paths")
    links = []
    try:
        for token in yaml.scan(value, Loader=yaml.BaseLoader):
            if isinstance(token, yaml.ScalarToken) and token.value and token.start_mark and token.end_mark:
                quote = int(token.style in ("'", '"'))
                span = Span(offset + token.start_mark.index + quote, offset + token.end_mark.index - quote)
                links.append(Link(token.value, span))
    except yaml.YAMLError:
        # An unquoted `*.json` is not YAML, but its meaning is plain; anything worse shows as a broken link.
        path = value.strip()
        start = offset + value.index(path)
        return (Link(path.strip("\"'"), Span(start, start + len(path))),)
    return tuple(links)
