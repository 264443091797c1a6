"""The grammar of keys, as citations and formulas write them.

key  = [file "#"] part {"." part}
part = word | "[" any text, with "]" doubled "]"
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

_BRACKETED = r"\[(?:[^\]]|\]\])*+\]"
_PART = rf"(?:\w++|{_BRACKETED})"
_NUMBER = r"\d[\d_]*+(?:\.\d++)?(?:[eE][-+]?\d++)?(?![\w#]|\.[\w\[])"
_FILE = re.compile(rf"(?:\w[\w.]*+|{_BRACKETED})#")

KEY_PATTERN = rf"(?!{_NUMBER})(?:{_FILE.pattern})?{_PART}(?:\.{_PART})*+"
KEY = re.compile(KEY_PATTERN)  # matches `2025.revenue`, but not the number `2025.5`

_WORD = re.compile(r"\w+")
_PLAIN_FILE = re.compile(r"\w[\w.]*")
_LOOSE_FILE = re.compile(rf"\s*+({_BRACKETED}|[^\[#]++)#")
_LOOSE_PART = re.compile(rf"""\s*+({_BRACKETED}|"[^"]*+"|'[^']*+'|[^.\[]++)\s*+(\.|(?=\[)|\Z)""")


@lru_cache(maxsize=2**16)
def quote(part: str) -> str:
    """One part of a key: `revenue`, `[Cost of sales]`."""
    part = normalize("NFC", " ".join(part.split()))
    return part if _WORD.fullmatch(part) else _bracket(part)


def unlike_number(key: str) -> str:
    """The key, with its first part in brackets if a formula would read it as a number."""
    if KEY.match(key):
        return key
    first, dot, rest = key.partition(".")
    return _bracket(first) + dot + rest


def join(parts: Iterable[str]) -> str:
    return unlike_number(".".join(map(quote, parts)))


def qualify(file: str, key: str) -> str:
    return f"{file if _PLAIN_FILE.fullmatch(file) else _bracket(file)}#{key}"


def without_file(key: str) -> str:
    return key[found.end() :] if "#" in key and (found := _FILE.match(key)) else key


def split(key: str) -> tuple[str, tuple[str, ...]]:
    """The file ("" if none is named) and the parts. There are no parts if this is not a key.

    Outside a formula a key has a clear end, so needless brackets and missing ones are both forgiven.
    """
    file = _LOOSE_FILE.match(key)
    position = file.end() if file else 0
    parts = []
    while found := _LOOSE_PART.match(key, position):
        parts.append(_unquote(found[1]))
        position = found.end()
        if position == len(key) and not found[2]:
            return _unquote(file[1]) if file else "", tuple(parts)
    return "", ()


def _bracket(text: str) -> str:
    return f"[{text.replace(']', ']]')}]"


def _unquote(text: str) -> str:
    if text[0] == "[":
        return text[1:-1].replace("]]", "]")
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text.strip()
