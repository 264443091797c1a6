"""Findings as GitHub Actions annotations."""

from __future__ import annotations

from tieout.reports.notices import Notice, printable

_COMMANDS = {"error": "error", "warning": "warning", "info": "notice"}


def annotation(notice: Notice) -> str:
    where = notice.range
    properties = {"file": notice.path, "line": where.line, "endLine": where.end_line}
    if where.line == where.end_line:  # GitHub takes columns only then, and its end column is inclusive
        properties |= {"col": where.column, "endColumn": max(where.column, where.end_column - 1)}
    properties["title"] = f"tieout ({notice.code})"
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    message = f"{notice.within}: {notice.message}" if notice.within else notice.message
    return f"::{_COMMANDS[notice.severity]} {listed}::{_data(message)}\n"


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
