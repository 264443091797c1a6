"""The settings for what a file can leave open: 1,234 and 01/02/2025."""

from __future__ import annotations

from typing import NamedTuple


class Spelling(NamedTuple):
    """Each applies only where the file itself gives no clue."""

    decimal_mark: str | None = None  # "." or ","
    date_order: str | None = None  # "dmy" or "mdy"


class AmbiguousError(Exception):
    def __init__(self, text: str, doubt: str, setting: str) -> None:
        super().__init__(f"{text} {doubt}; set {setting} in tieout.toml")
        self.text = text
