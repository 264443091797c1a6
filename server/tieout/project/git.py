"""Files as a git revision holds them. Only the object store is read, so nothing that a repository names is run."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from io import BytesIO
from itertools import groupby
from pathlib import Path

from tieout.facts.limits import MAX_FILE_BYTES

TIMEOUT_SECONDS = 30
_TREE = re.compile(rb"\w+ tree \d+")
_BLOB = re.compile(rb"(?P<id>\w+) blob (?P<size>\d+)")
# A partial clone would fetch a missing object, through whatever command its own config names.
_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
# A hook is started with these set, relative to a folder that is not ours.
_INHERITED_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class GitError(Exception):
    """The message names the cause."""


def read_at(revision: str, paths: Sequence[Path]) -> dict[Path, bytes]:
    """The content of those files that the revision holds."""
    contents = {}
    real = {path: path.resolve() for path in paths}
    for folder, group in groupby(paths, key=lambda path: real[path].parent):
        # Names go through stdin, one a line, where none can be taken for an option.
        names = {path: f"{revision}:./{real[path].name}" for path in group if "\n" not in real[path].name}
        tree, *objects = _cat_file(folder, "--batch-check", [f"{revision}^{{tree}}", *names.values()]).splitlines()
        if "\n" in revision or not _TREE.fullmatch(tree):
            raise GitError("git knows no such revision")
        blobs = {path: blob for path, line in zip(names, objects, strict=True) if (blob := _BLOB.fullmatch(line))}
        if any(int(blob["size"]) > MAX_FILE_BYTES for blob in blobs.values()):
            raise GitError(f"the data was then larger than {MAX_FILE_BYTES // 2**20} MB, which is the limit")
        stream = BytesIO(_cat_file(folder, "--batch", [blob["id"].decode() for blob in blobs.values()]))
        for path, blob in blobs.items():
            stream.readline()
            contents[path] = stream.read(int(blob["size"]))
            stream.readline()
    return contents


def _cat_file(folder: Path, mode: str, names: Sequence[str]) -> bytes:
    git = shutil.which("git")
    if git is None or not Path(git).is_absolute():  # a relative one is a program in the project
        raise GitError("git is not installed")
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED_REPOSITORY}
    try:
        done = subprocess.run(
            [git, "-C", folder, "--no-pager", "-c", "core.fsmonitor=", "cat-file", mode],
            input=os.fsencode("".join(name + "\n" for name in names)),
            capture_output=True,
            env=environment | _NO_FETCH,
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git did not answer: {error}") from None
    if done.returncode:
        raise GitError("git says: " + done.stderr.decode(errors="replace").strip().partition("\n")[0])
    return done.stdout
