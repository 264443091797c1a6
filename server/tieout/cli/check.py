"""`tieout check`."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from tieout.cli import text
from tieout.cli.job import Job, Options, Outcome, Target
from tieout.cli.pool import run_all
from tieout.cli.terminal import NOT_CHECKED, CommandError, Palette, Progress, refuse_to_overwrite, tell, write
from tieout.project.files import FileError, absolute, expand
from tieout.project.report import NOT_CHECKED_CODES
from tieout.project.workspace import Workspace
from tieout.reports.describing import counted
from tieout.reports.notices import Notice

FAILED = 1
NO_BASELINE = "There is no baseline, so only cited figures are fixed. Name the earlier data with --since."


def run(arguments: Namespace) -> int:
    options = Options(*(getattr(arguments, name) for name in Options._fields))
    if options.diff and options.format not in ("text", "json"):
        raise CommandError("--diff goes with --format text or json")
    job = Job(options)
    targets = _targets(arguments.paths, job.workspace)
    if options.assist:
        from tieout.cli.assist import reviewer

        with reviewer(arguments, job.workspace) as job.review:
            outcomes = _check(job, targets, 1)
    else:
        outcomes = _check(job, targets, arguments.jobs)
    refuse_to_overwrite(arguments.output, {path for outcome in outcomes for path in outcome.inputs})
    write(_render(outcomes, options, Palette(to_stdout=not arguments.output)), arguments.output)
    for message in _remarks(outcomes, options):
        tell(message)
    if not outcomes:
        raise CommandError(f"no document in {', '.join(arguments.paths)} is linked to data, so nothing was checked")
    return _exit_status(outcomes, arguments.strict, arguments.exit_zero)


def _targets(paths: Sequence[str], workspace: Workspace) -> list[Target]:
    targets: dict[Path, Target] = {}
    for given in (match for path in paths for match in _matches(path)):
        if os.path.isdir(given):  # noqa: PTH112 (Path.is_dir raises where it has no permission)
            for path in workspace.documents(Path(given)):
                targets.setdefault(absolute(path), Target(str(path), is_named=False))
        else:
            targets[absolute(given)] = Target(given, is_named=True)
    return list(targets.values())


def _matches(path: str) -> list[str]:
    """The shells of Windows leave globs to the program."""
    try:
        found = expand(Path.cwd(), path)
    except FileError as error:
        raise CommandError(f"{path}: {error}") from None
    return [path] if found in ((), (absolute(path),)) else [os.path.relpath(match) for match in found]


def _check(job: Job, targets: Sequence[Target], workers: int) -> list[Outcome]:
    outcomes = []
    progress = Progress(len(targets))
    try:
        with closing(run_all(job, targets, workers)) as results:
            for outcome in results:
                outcomes.append(outcome)
                progress.advance()
    finally:
        progress.clear()
    return [outcome for outcome in outcomes if outcome]


def _render(outcomes: Sequence[Outcome], options: Options, paint: Palette) -> Iterator[str]:
    if options.format == "json":
        from tieout.reports.json_report import json_report

        yield from json_report(outcome.rendered for outcome in outcomes)
    elif options.format == "html":
        from tieout.reports.html import html_page

        yield html_page([outcome.rendered for outcome in outcomes])
    elif options.format == "sarif":
        from tieout.reports.sarif import sarif_report

        yield sarif_report(_notices(outcomes), all(outcome.complete for outcome in outcomes))
    elif options.diff:
        yield from (text.coloured_diff(outcome.diff, paint) for outcome in outcomes)
    elif options.format == "github":
        from tieout.reports.github import annotation

        yield from map(annotation, _notices(outcomes))
    elif outcomes:
        yield from (text.finding(notice, paint) for notice in _notices(outcomes))
        yield text.summary(outcomes, _notices(outcomes), paint)


def _notices(outcomes: Sequence[Outcome]) -> list[Notice]:
    """A finding on shared data comes with each document, and is shown once."""
    return list(dict.fromkeys(notice for outcome in outcomes for notice in outcome.notices))


def _remarks(outcomes: Sequence[Outcome], options: Options) -> Iterator[str]:
    yield from (f"tieout: {outcome.trouble}" for outcome in outcomes if outcome.trouble)
    if options.diff:  # the findings are not shown
        unchecked = _notices([outcome for outcome in outcomes if not outcome.complete])
        yield from (f"tieout: {each.path}: {each.message}" for each in unchecked if each.code in NOT_CHECKED_CODES)
        yield f"{counted(sum(outcome.fixable for outcome in outcomes), 'figure')} would be updated."
    if (options.fix or options.diff) and any(outcome.complete and not outcome.has_baseline for outcome in outcomes):
        yield NO_BASELINE
    elif options.since and all(outcome.complete and not outcome.has_baseline for outcome in outcomes):
        yield f"There is no baseline: {', '.join(options.since)} holds no earlier version of the linked data."


def _exit_status(outcomes: Sequence[Outcome], strict: bool, exit_zero: bool) -> int:
    if not all(outcome.complete for outcome in outcomes):
        return NOT_CHECKED
    failing = ("fail", "warning") if strict else ("fail",)
    return FAILED if not exit_zero and any(outcome.status in failing for outcome in outcomes) else 0
