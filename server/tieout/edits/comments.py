"""Writes the comments that prose/directives.py reads."""

from __future__ import annotations

import re

from tieout.prose.directives import PINNED_FIGURE
from tieout.prose.model import Syntax

_BARE = re.compile(r"[\w./#@:+*\[\]-]*[\w*\]]")
_UNSAFE = re.compile(r"""[&<>"|`$\\{}^\r\n\t\f]|(?<=-)-""")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}


def encode(value: str) -> str:
    """A value that can stand between double quotes in a tag or comment, also in a table cell."""
    return _UNSAFE.sub(lambda sign: _ENTITIES.get(sign[0], f"&#{ord(sign[0])};"), value)


def setting(name: str, value: str) -> str:
    return f"{name}={value}" if _BARE.fullmatch(value) and "--" not in value else f'{name}="{encode(value)}"'


def pinning(name: str, value: str, text: str) -> str:
    """A setting for a comment right after `text`. It counts the words unless they read as one figure."""
    figure = PINNED_FIGURE.search(text)
    extent = "" if figure and figure.start() == 0 else f" words={len(text.split())}"
    return setting(name, value) + extent


def inline_comment(body: str, syntax: Syntax) -> str:
    """A comment that text may follow on the same line."""
    if syntax == "latex":
        return r"\iffalse tieout: " + re.sub(r"[#&%]", r"\\\g<0>", body) + r"\fi{}"
    return f"<!-- tieout: {body} -->"


def line_comment(body: str, syntax: Syntax) -> str:
    """A comment that ends its line."""
    return f"% tieout: {body}" if syntax == "latex" else inline_comment(body, syntax)
