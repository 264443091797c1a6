"""Files as a git revision holds them. Only the object store is read, so nothing that a repository names is run."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

from tieout.facts.limits import MAX_FILE_BYTES

TIMEOUT_SECONDS = 30
# A partial clone would fetch a missing object, through whatever command its own config names.
_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
# A hook is started with these set, relative to a folder that is not ours.
_INHERITED_REPOSITORY = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


class GitError(Exception):
    """The message names the cause."""


def read_at(revision: str, path: Path) -> bytes | None:
    """None if the revision does not hold the file."""
    path = path.resolve()
    if "\n" in revision + path.name:
        return None
    # Names go through stdin, where none can be taken for an option.
    names = f"{revision}^{{tree}}\n{revision}:./{path.name}\n"
    tree, blob = (line.split() for line in _cat_file(path.parent, "--batch-check", names=names).splitlines())
    if tree[-1] in (b"missing", b"ambiguous"):
        raise GitError("git knows no such revision")
    if blob[-1] == b"missing" or blob[1] != b"blob":
        return None
    if int(blob[2]) > MAX_FILE_BYTES:
        raise GitError(f"{path.name} was then larger than {MAX_FILE_BYTES // 2**20} MB, which is the limit")
    return _cat_file(path.parent, "blob", blob[0].decode())


def _cat_file(folder: Path, *arguments: str, names: str = "") -> bytes:
    git = shutil.which("git")
    if git is None or not Path(git).is_absolute():  # a relative one is a program in the project
        raise GitError("git is not installed")
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED_REPOSITORY}
    try:
        done = subprocess.run(
            [git, "-C", folder, "--no-pager", "-c", "core.fsmonitor=", "cat-file", *arguments],
            input=os.fsencode(names),
            capture_output=True,
            env=environment | _NO_FETCH,
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(f"git did not answer: {error}") from None
    if done.returncode:
        raise GitError("git says: " + done.stderr.decode(errors="replace").strip().partition("\n")[0])
    return done.stdout
