"""Telling a file that is still being written from one that is broken."""

from __future__ import annotations

import asyncio
import time

from tieout.lsp.worker import Worker
from tieout.project.files import Dependencies
from tieout.project.report import DocumentReport

GRACE_SECONDS = 2.0  # how long a broken file must stay as it is before we say so
LONGEST_WAIT_SECONDS = 30.0
LOOK_SECONDS = 0.05
READABLE_WHEN_CUT = (".csv", ".tsv", ".jsonl", ".ndjson", ".yaml", ".yml", ".toml")


def looks_half_written(before: DocumentReport, after: DocumentReport) -> bool:
    """The files have changed, and now cannot be read, or have lost facts that the document used."""
    old, new = before.dependencies, after.dependencies
    changed = [path for path, version in new.files.items() if old.files.get(path, version) != version]
    lost_files = any(set(old.globs.get(glob) or ()) - set(matches or ()) for glob, matches in new.globs.items())
    if not before.facts or not (changed or lost_files):
        return False
    if not after.facts:
        return True
    may_be_cut = lost_files or any(path.suffix.lower() in READABLE_WHEN_CUT for path in changed)
    used = (fact.key for claim in before.result.claims for fact in claim.facts)
    return may_be_cut and len(after.facts.facts) < len(before.facts.facts) and not all(map(after.facts.get, used))


async def changes_within_grace(worker: Worker, dependencies: Dependencies) -> bool:
    end = time.monotonic() + GRACE_SECONDS
    while time.monotonic() < end:
        await asyncio.sleep(LOOK_SECONDS)
        if await worker.read(worker.workspace.changed, dependencies):
            return True
    return False
