"""The command as a real process, with pipes, terminals and signals."""

import contextlib
import os
import signal
import subprocess

import pytest

from project_support import COMMAND, KPIS, LINK, RIGHT, WRONG, posix_only, write
from tieout import __version__

pytestmark = posix_only


def test_version():
    assert subprocess.check_output([*COMMAND, "--version"], text=True) == f"tieout {__version__}\n"


def test_a_closed_pipe_gives_no_traceback(tmp_path):
    write(tmp_path, {"kpis.json": KPIS, "r.md": LINK + WRONG})
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "check"], cwd=tmp_path, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_pipe_gets_utf8_in_any_locale(tmp_path):
    write(tmp_path, {"kpis.json": KPIS, "r.md": LINK + "Žluť. " + WRONG})
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    assert (
        "Žluť".encode()
        in subprocess.run([*COMMAND, "check"], cwd=tmp_path, capture_output=True, env=environment).stdout
    )


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_progress_on_a_terminal_and_ctrl_c(tmp_path, jobs):
    write(tmp_path, {"kpis.json": KPIS} | {f"{n}.md": LINK + f"{RIGHT}\nNote {n}. " * 100 for n in range(1500)})
    screen, terminal = os.openpty()
    command = [*COMMAND, "check", "--jobs", jobs]
    # A runner that was started in the background hands down an ignored Ctrl-C, which a terminal does not.
    as_in_a_terminal = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, cwd=tmp_path, stdout=terminal, stderr=terminal, **as_in_a_terminal) as process:
        os.close(terminal)
        shown = b""
        while shown.count(b"of 1,500 documents") < 3:
            shown += os.read(screen, 4096)
        os.killpg(process.pid, signal.SIGINT)
        with contextlib.suppress(OSError):  # the last process has let go of the terminal
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert process.returncode == 130
    assert b"Traceback" not in shown
