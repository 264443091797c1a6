"""Projects on disk, and the command line run on them."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tieout.cli.main import main

KPIS = {"churn_rate": 0.032, "active_customers": 12480, "revenue_usd": 48213000}
LINK = "<!-- tieout: kpis=kpis.json -->\n\n"
RIGHT = "Churn was 3.2%.\n"
WRONG = 'Churn was <cite source="churn_rate">4.1%</cite>.\n'
COMMAND = [sys.executable, "-m", "tieout"]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files or signals")


def write(folder: Path, files: dict) -> None:
    """A dict becomes JSON; text keeps its line endings."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content, indent=1) if isinstance(content, dict) else content
        path.write_bytes(text if isinstance(text, bytes) else text.encode())


def git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def commit_all(folder: Path) -> None:
    git(folder, "init", "-q")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "data")


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def documents(self):
        return json.loads(self.out)["documents"]


@pytest.fixture
def tieout(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds kpis.json, after writing the given files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    write(tmp_path, {"kpis.json": KPIS})

    def run(command: str, files: dict | None = None) -> Run:
        write(tmp_path, files or {})
        return Run(main(command.split()), *capsys.readouterr())

    return run
