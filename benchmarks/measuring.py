"""Timing whole processes, and holding their findings against the planted errors. Needs Linux or macOS."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from workloads import Place

TIEOUT = [os.environ.get("TIEOUT_PROGRAM") or str(Path(sys.executable).with_name("tieout"))]
# An installed package has its bytecode, so a checkout may write it too.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
ENOUGH_SECONDS = 1.5
MOST_RUNS = 7
RSS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:7.2f} s  CPU {self.cpu_seconds:7.2f} s {self.megabytes:5.0f} MB"


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        yield Path(name).resolve()


def run_once(command: Sequence[str], folder: Path) -> Run:
    """Goes through a small parent, since a process's peak memory starts at its parent's."""
    with tempfile.NamedTemporaryFile("r") as output:
        timer = [sys.executable, __file__, output.name, *command]
        done = subprocess.run(timer, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr + output.read(2000))
        return Run(*json.loads(done.stdout), output.read())


def run(command: Sequence[str], folder: Path) -> Run:
    """The median of as many runs as fit in a few seconds."""
    runs = [run_once(command, folder)]
    while len(runs) < MOST_RUNS and sum(each.seconds for each in runs) < ENOUGH_SECONDS:
        runs.append(run_once(command, folder))
    return sorted(runs)[(len(runs) - 1) // 2]


def check(folder: Path, *arguments: str) -> Run:
    return run([*TIEOUT, "check", "--format", "json", *arguments], folder)


def error_places(done: Run) -> list[Place]:
    findings = (each for document in json.loads(done.output)["documents"] for each in document["findings"])
    starts = (each["range"]["start"] for each in findings if each["severity"] == "error")
    return [(start["line"], start["column"]) for start in starts]


def tally(flagged: set[Place], planted: set[Place]) -> str:
    return f"found {len(flagged & planted)} of {len(planted)}, {len(flagged - planted)} false"


def _time(output: str, *command: str) -> None:
    with Path(output).open("w") as file:
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, stdout=file).pid, 0)
        seconds = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{' '.join(command)} could not check its input")
    print(json.dumps([seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / RSS_PER_MEGABYTE]))


if __name__ == "__main__":
    _time(*sys.argv[1:])
