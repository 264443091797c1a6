"""Findings for a person at a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from unicodedata import category, east_asian_width

from tieout.claims.results import Verdict
from tieout.cli.job import Outcome
from tieout.cli.terminal import Palette
from tieout.reports.describing import counted
from tieout.reports.notices import Notice, printable

_STATUS_STYLES = {"fail": "error", "warning": "warning", "pass": "good"}  # the worst first
_DIFF_STYLES = {"+": "good", "-": "bad", "@": "faint"}


def finding(notice: Notice, paint: Palette) -> str:
    where = f"{notice.path}:" + (f" {notice.within}:" if notice.within else "{}:{}:".format(*notice.range))
    label = paint(f"{notice.severity}[{notice.code}]", notice.severity)
    lines = [f"{paint(where, 'strong')} {label} {paint(notice.message)}"]
    number = f"{notice.range.line:>4}"
    margin = " " * len(number)
    before, marked, after = (printable(part).replace("\t", "    ") for part in notice.excerpt)
    if (before + marked + after).strip():
        lines.append(paint(f"{number} | ", "faint") + before + marked + after)
        if marked:
            underline = paint("^" * max(1, _width(marked)), notice.severity)
            lines.append(paint(f"{margin} | ", "faint") + " " * _width(before) + underline)
    if notice.code != "unsourced":  # its facts and fixes are guesses, to choose from in an editor
        lines += [paint(f"{margin} = {key} is at {place}", "faint") for key, place in notice.evidence]
        lines += [paint(f"{margin} = fix: {repair.title}", "good") for repair in notice.repairs[:1]]
    return "\n".join(lines) + "\n\n"


def _width(text: str) -> int:
    """In the cells of a terminal."""
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(sign) in "WF") for sign in text if category(sign) not in ("Mn", "Me", "Cf"))


def summary(outcomes: Sequence[Outcome], notices: Sequence[Notice], paint: Palette) -> str:
    status = next(status for status in _STATUS_STYLES if any(outcome.status == status for outcome in outcomes))
    severities = Counter(notice.severity for notice in notices)
    claims: Counter[Verdict] = sum((outcome.claims for outcome in outcomes), Counter())
    lines = [
        f"{paint(status, _STATUS_STYLES[status])}: {counted(severities['error'], 'error')}, "
        f"{counted(severities['warning'], 'warning')} in {counted(len(outcomes), 'document')}. "
        f"{counted(claims.total(), 'claim')}: {claims['supported']:,} supported, "
        f"{claims['contradicted']:,} contradicted, {claims['unverified']:,} unverified."
    ]
    if incomplete := sum(not outcome.complete and not outcome.trouble for outcome in outcomes):
        lines.append(f"{counted(incomplete, 'document')} could not be checked.")
    if unsupported := [each.path for each in outcomes if each.status == "warning" and not each.notices]:
        others = f" and {len(unsupported) - 1:,} more" if len(unsupported) > 1 else ""
        lines.append(paint(f"The data supports no claim in {unsupported[0]}{others}."))
    if fixed := sum(outcome.fixed for outcome in outcomes):
        lines.append(f"Updated {counted(fixed, 'figure')}.")
    if fixable := sum(outcome.fixable for outcome in outcomes):
        lines.append(f"{counted(fixable, 'figure')} can be updated with --fix.")
    return "\n".join(lines) + "\n"


def coloured_diff(diff: str, paint: Palette) -> str:
    """A line keeps its CRLF, so that the diff still applies."""
    lines = diff.split("\n")[:-1]
    return "".join(
        paint(line.removesuffix("\r"), _DIFF_STYLES.get(line[:1], "")) + "\r" * line.endswith("\r") + "\n"
        for line in lines
    )
