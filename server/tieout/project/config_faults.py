"""Validates a config, and says what is wrong in the writer's terms."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tieout.claims.results import AdjustableCode
from tieout.facts.model import Address
from tieout.project.config import Config, SourceEntry, config_model

_KEYS = [field.name for field in fields(Config)]
_EDITOR_ONLY = ("assist", "model", "provider", "api_key", "base_url")


def validate(table: Any) -> tuple[Config, list[tuple[Address, str]]]:
    """The config, or the defaults and each fault with the address of its entry."""
    try:
        config = config_model().validate_python(table)
    except ValidationError as error:
        return Config(), _faults(table, error.errors())
    return config, _misplaced(table)


def _faults(table: Any, errors: list[ErrorDetails]) -> list[tuple[Address, str]]:
    """An entry with several allowed forms fails once for each; the deepest failure is the form that was meant."""
    faults: dict[Address, str] = {}
    for error in errors:
        address = _address(table, error["loc"])
        faults.setdefault(address, _message(address, error))
    holders = {address[:depth] for address in faults for depth in range(len(address))}
    return [(address, message) for address, message in faults.items() if address not in holders]


def _address(node: Any, location: Address) -> Address:
    """Without the steps that only name a member of a union."""
    steps = []
    for step in location:
        if (isinstance(node, dict) and step in node) or (isinstance(node, list) and isinstance(step, int)):
            node = node[step]  # type: ignore[index]
            steps.append(step)
    return tuple(steps)


def _message(address: Address, error: ErrorDetails) -> str:
    name = ".".join(step for step in address if isinstance(step, str)) or "tool.tieout"
    if error["type"] == "unexpected_keyword_argument":
        if name in _EDITOR_ONLY:
            return f"{name} cannot be set by a project: where its text is sent is each user's own choice"
        return _unknown(str(address[-1]), _KEYS if len(address) == 1 else [f.name for f in fields(SourceEntry)])
    if error["loc"][-1:] == ("[key]",):
        return _unknown(str(address[-1]), get_args(AdjustableCode))
    expected = error["msg"].removeprefix("Input ").replace("a valid ", "a ")
    return f"{name} {expected.replace('dictionary', 'table').replace('a string', 'text in quotes')}"


def _unknown(key: str, valid: Iterable[str]) -> str:
    from difflib import get_close_matches

    valid = list(valid)
    nearest = get_close_matches(key.lower(), valid, n=1)
    advice = f'did you mean "{nearest[0]}"?' if nearest else f"the keys are {', '.join(valid)}"
    return f'unknown key "{key}"; {advice}'


def _misplaced(table: dict[str, Any]) -> list[tuple[Address, str]]:
    """In TOML, a setting added at the end of the file falls into the last table."""
    return [
        ((name, key), f"{key} is read as an entry of [{name}]; move it above the first table")
        for name, entries in table.items()
        if isinstance(entries, dict)
        for key in ("citation_style", "decimal_mark", "date_order", *(() if "kpis" in table else ("kpis",)))
        if key in entries
    ]
