"""TOML."""

from __future__ import annotations

import re
import tomllib
from functools import partial

from tieout.facts import limits
from tieout.facts.collector import Collector
from tieout.facts.datafile import DataFile, Locator
from tieout.facts.model import Address, DataError, Place
from tieout.facts.spelling import Spelling
from tieout.facts.text import Lines, decode_data
from tieout.facts.trees import read_tree, too_deep

_KEY_PART = r"""(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?m)^[ \t\[]*+(?:{_KEY_PART}\.[ \t]*+){{{limits.MAX_DEPTH}}}")


def read_toml(name: str, content: bytes, spelling: Spelling) -> DataFile:
    text = decode_data(content)
    if _DEEP_KEY.search(text):  # tomllib's cost grows with the square of a key's parts
        raise too_deep()
    try:
        root = tomllib.loads(text, parse_float=lambda digits: digits.replace("_", "").encode())
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        cause, _, where = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", where)
        last = text.rstrip().count("\n") + 1
        raise DataError(f"not valid TOML: {cause[0].lower()}{cause[1:]}", int(line[1]) if line else last) from None
    out = Collector(name)
    read_tree(root, out, spelling)
    return out.finish(partial(_locator, name, text))


def _locator(name: str, text: str) -> Locator:
    from tieout.facts.toml_places import extents  # loads a second parser

    lines, found = Lines(name, text), extents(text)

    def locate(address: Address) -> Place:
        while address and address not in found:
            address = address[:-1]
        return lines.place(*found.get(address, (0, 0)))

    return locate
