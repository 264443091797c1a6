"""Findings as SARIF 2.1.0."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from tieout import __version__
from tieout.reports.json_report import Json
from tieout.reports.notices import Notice, Range, Repair

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_RULES = {
    "contradiction": ("error", "The data says otherwise."),
    "stale": ("error", "The figure matched an earlier version of its fact."),
    "doubtful": ("warning", "Probably wrong, but it is not certain which fact is meant."),
    "unsourced": ("warning", "The data neither holds nor yields this figure."),
    "bad-citation": ("error", "A citation names nothing that exists."),
    "bad-formula": ("error", "A formula cannot be read or evaluated."),
    "bad-comment": ("warning", "A tieout comment or cite tag has no effect."),
    "broken-link": ("error", "The data is missing or unreadable, so nothing was checked."),
    "unchecked": ("error", "The text could not be checked."),
}


def sarif_report(notices: Iterable[Notice], complete: bool) -> str:
    """`complete` says that every document could be checked."""
    rules = [
        {"id": code, "shortDescription": {"text": meaning}, "defaultConfiguration": {"level": level}}
        for code, (level, meaning) in _RULES.items()
    ]
    run = {
        "tool": {"driver": {"name": "tieout", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": complete}],
        "columnKind": "unicodeCodePoints",
        "results": [_result(notice) for notice in notices],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log) + "\n"


def _result(notice: Notice) -> Json:
    related = (
        {"id": index, "message": _message(key)} | _location(place.file, None if place.cell else Range.of(place))
        for index, (key, place) in enumerate(notice.evidence)
    )
    return {
        "ruleId": notice.code,
        "level": _LEVELS[notice.severity],
        "message": _message(f"{notice.within}: {notice.message}" if notice.within else notice.message),
        "locations": [_location(notice.path, None if notice.within else notice.range)],
        "relatedLocations": list(related),
        "fixes": [] if notice.within else [_fix(notice.path, repair) for repair in dict.fromkeys(notice.repairs)],
    }


def _message(text: str) -> Json:
    """Square brackets would make a link of a label, and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\\\[\]]", r"\\\g<0>", text))}


def _location(path: str, where: Range | None) -> Json:
    return {"physicalLocation": {"artifactLocation": _artifact(path)} | ({"region": _region(where)} if where else {})}


def _artifact(path: str) -> Json:
    file = Path(path)
    return {"uri": file.as_uri() if file.is_absolute() else quote(os.fsencode(file.as_posix()))}


def _region(where: Range) -> Json:
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), where, strict=True))


def _fix(path: str, repair: Repair) -> Json:
    edits = [{"deletedRegion": _region(edit.range), "insertedContent": {"text": edit.text}} for edit in repair.edits]
    return {
        "description": _message(repair.title),
        "artifactChanges": [{"artifactLocation": _artifact(path), "replacements": edits}],
    }
