"""Starts the language server, and sets its features up for the client that connects."""

from __future__ import annotations

import logging
import os
import signal
import sys
import traceback
from typing import NoReturn

from lsprotocol import types
from pygls.exceptions import FeatureRequestError, JsonRpcException, PyglsError
from pygls.lsp.server import LanguageServer

from tieout import __version__
from tieout.lsp import (
    code_actions,
    completion,
    definition,
    hover,
    inlay_hints,
    references,
    semantic_tokens,
    status,
    sync,
)
from tieout.lsp.assist import Assistance
from tieout.lsp.closed import ClosedReports
from tieout.lsp.commands import Commands
from tieout.lsp.diagnostics import Diagnostics
from tieout.lsp.memory import Collector
from tieout.lsp.session import Session
from tieout.lsp.watching import Watcher

FAULT = "tieout ran into a fault of its own. The log has the details."


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("tieout", __version__)
        self._is_shut_down = False
        self.feature(types.INITIALIZE)(lambda params: _set_up(Session(self, params)))
        self.feature(types.SHUTDOWN)(lambda _: setattr(self, "_is_shut_down", True))
        self.feature(types.EXIT)(lambda _: self.leave())

    def report_server_error(self, error: Exception, source: type[PyglsError | JsonRpcException]) -> None:
        """A fault goes to the client's log. Only one that no response carries is worth a message too."""
        if isinstance(error, BrokenPipeError):
            self.leave()
        details = "".join(traceback.format_exception(error))
        if source is not FeatureRequestError:
            self.window_log_message(types.LogMessageParams(types.MessageType.Error, details))
            self.window_show_message(types.ShowMessageParams(types.MessageType.Error, FAULT))
        elif getattr(error, "code", None) == types.ErrorCodes.InternalError.value:
            self.window_log_message(
                types.LogMessageParams(types.MessageType.Error, f"{details}{getattr(error, 'data', '')}")
            )

    def leave(self) -> NoReturn:
        """At once: Python would wait for a check in progress, and we have nothing to save."""
        os._exit(0 if self._is_shut_down else 1)


def _set_up(session: Session) -> None:
    diagnostics = Diagnostics(session)
    closed = ClosedReports(session, diagnostics)
    assistance = Assistance(session)
    for part in (diagnostics, closed, assistance, Watcher(session, closed), Commands(session, closed, assistance)):
        part.register()
    for feature in (sync, status, code_actions, completion, hover, definition, semantic_tokens, inlay_hints):
        feature.register(session)
    references.register(session, closed)
    Collector(session).register()


def serve() -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # else Ctrl-C would wait for the thread that reads stdin
    logging.getLogger("pygls").setLevel(logging.CRITICAL)  # its faults reach `report_server_error`
    stream, sys.stdout = sys.stdout.buffer, sys.stderr  # a stray print must not corrupt the protocol
    server = Server()
    server.start_io(stdout=stream)
    server.leave()
