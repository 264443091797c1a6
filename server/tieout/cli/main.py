"""The `tieout` command. Each subcommand imports what it needs only once it is chosen."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from tieout import __version__
from tieout.cli.assist_options import add_draft_arguments, add_model_options

INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    # Our matrices are small: a pool of threads only costs start-up time, and does not survive a fork.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()
    try:
        arguments = _parser().parse_args(argv)
        if arguments.command == "serve":
            from tieout.lsp.server import serve

            serve()
            return 0
        return _run_in_terminal(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED


def _run_in_terminal(arguments: argparse.Namespace) -> int:
    # Nearly all that a command builds lives to its end, so looking for garbage is wasted time.
    gc.set_threshold(2_000_000, 4, 4)
    atexit.register(gc.freeze)
    from tieout.cli.terminal import NOT_CHECKED, CommandError, tell

    if sys.stdout is None:  # closed before we started
        return PIPE_CLOSED
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace", newline="\n")
    try:
        status = _run(arguments)
        sys.stdout.flush()
        return status
    except CommandError as error:
        tell(f"tieout: {error}")
        return NOT_CHECKED
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would flush again on exit
        if isinstance(error, BrokenPipeError):
            return PIPE_CLOSED
        tell(f"tieout: {error}")
        return NOT_CHECKED
    except Exception as error:  # Python's own status for this is 1, which would read as a verdict
        tell(f"tieout: failed ({type(error).__name__}: {error})")
        return NOT_CHECKED


def _run(arguments: argparse.Namespace) -> int:
    """The imports are spelled out so that a bundler finds them."""
    if arguments.command == "check":
        from tieout.cli.check import run
    elif arguments.command == "facts":
        from tieout.cli.facts import run
    elif arguments.command == "draft":
        from tieout.cli.draft import run
    else:
        from tieout.cli.export import run
    return run(arguments)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tieout", description="A spell checker for the numbers in a report.")
    parser.add_argument("--version", action="version", version=f"tieout {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, job: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=job, description=job, allow_abbrev=False)

    _check_arguments(command("check", "Check documents against their data."))

    facts = command("facts", "List the facts of data files as they were read.")
    facts.add_argument("files", nargs="+", metavar="FILE", help="data files, or a document that links them")
    facts.add_argument("--format", choices=("text", "json"), default="text")

    draft = command("draft", "Write a cited paragraph from the data.")
    _add_kpis(draft)
    _add_output(draft)
    add_draft_arguments(draft)

    export = command("export", "Write a copy of a document for publishing, without tieout's markup.")
    export.add_argument("path", metavar="DOCUMENT")
    export.add_argument("--citations", choices=("strip", "footnotes"), default="strip", help="default: strip")
    _add_kpis(export)
    _add_output(export)

    serve = command("serve", "Run the language server on stdio.")
    serve.add_argument("--stdio", action="store_true", help="accepted for the editors that pass it")
    serve.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    return parser


def _check_arguments(check: argparse.ArgumentParser) -> None:
    check.epilog = "Exit status: 0 for pass or warning, 1 for fail, 2 if something could not be checked."
    check.add_argument("paths", nargs="*", default=["."], metavar="PATH", help="files or folders (default: this one)")
    _add_kpis(check)
    check.add_argument("--format", choices=("text", "json", "github", "sarif", "html"), default="text")
    _add_output(check)
    check.add_argument("--strict", action="store_true", help="exit with 1 on warnings too")
    check.add_argument("--exit-zero", action="store_true", help="exit with 0 where it would be 1")
    check.add_argument("--fix", action="store_true", help="update the stale and cited figures whose fact is certain")
    check.add_argument("--diff", action="store_true", help="show what --fix would change, and change nothing")
    check.add_argument(
        "--since",
        action="append",
        default=[],
        metavar="FILE_OR_GIT_REV",
        help="the earlier data that the figures were written from; repeatable",
    )
    check.add_argument("--assist", action="store_true", help="ask a language model about what is left unverified")
    check.add_argument("--jobs", type=int, default=0, metavar="N", help="processes to use (default: one a core)")
    add_model_options(check)


def _add_kpis(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--kpis", action="append", default=[], metavar="FILE", help="data to use instead of any link; repeatable"
    )


def _add_output(command: argparse.ArgumentParser) -> None:
    command.add_argument("-o", "--output", metavar="FILE", help="write here instead of to stdout")
