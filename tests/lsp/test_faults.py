import asyncio
import json
import signal
import subprocess
import sys

import pytest
from lsprotocol import types

import lsp_support
from lsp_soak import Soak
from lsp_support import CODECS, KPIS, LINK, SERVER, editing
from project_support import posix_only

# The real server, with a data reader that waits for the file `go` before it reads `big.json`, and a faulty hover.
RIGGED = """
import pathlib, time
from tieout.lsp import hover, server
from tieout.project import data

def read_data(name, *arguments, read=data.read_data):
    while name.endswith("big.json") and not pathlib.Path(name).with_name("go").exists():
        pathlib.Path(name).with_name("loading").touch()
        time.sleep(0.01)
    return read(name, *arguments)

def value_text(fact, write=hover.value_text):
    return 1 / 0 if fact.key == "gross_margin" else write(fact)

data.read_data, hover.value_text = read_data, value_text
server.serve()
"""


@pytest.fixture
async def rigged(folder, monkeypatch):
    monkeypatch.setattr(lsp_support, "SERVER", [sys.executable, "-c", RIGGED])
    async with editing(folder) as editor:
        editor.open("report.md", LINK + "Churn was 3.2%. Gross margin was 61.4%.\n")
        await editor.diagnostics("report.md")
        yield editor


async def start_loading(editor):
    editor.write("big.json", KPIS)
    editor.open("big.md", "<!-- tieout: kpis=big.json -->\n\nChurn was 9.1%.\n")
    await lsp_support.until((editor.folder / "loading").exists)


def hover(editor, name, words):
    return editor.client.text_document_hover_async(types.HoverParams(editor.id(name), editor.at(name, words)))


async def test_requests_are_answered_while_a_large_file_loads(rigged):
    await start_loading(rigged)
    assert "churn_rate" in (await hover(rigged, "report.md", "3.2")).contents.value
    assert await hover(rigged, "big.md", "9.1") is None
    assert await rigged.actions("big.md", "9.1", automatic=True) == {}
    rigged.write("go", "")
    assert await rigged.findings("big.md") == [("contradiction", "9.1")]


async def test_nothing_computed_for_an_old_version_is_sent(rigged):
    await start_loading(rigged)
    actions = asyncio.ensure_future(rigged.actions("big.md", "9.1"))
    refresh = asyncio.ensure_future(rigged.command("refresh", "big.md"))
    await hover(rigged, "report.md", "3.2")
    await hover(rigged, "report.md", "3.2")  # by now both requests are waiting
    rigged.replace("big.md", "Churn", "Sadly, churn")
    await hover(rigged, "report.md", "3.2")
    rigged.write("go", "")
    assert await actions == {}
    with pytest.raises(Exception, match="changed meanwhile"):
        await refresh
    await rigged.diagnostics("big.md")
    assert [each.version for each in rigged.published if each.uri == rigged.uri("big.md")] == [2]


async def test_the_server_exits_without_waiting_for_a_load(rigged):
    await start_loading(rigged)
    await asyncio.wait_for(rigged.client.shutdown_session(), lsp_support.PATIENCE_SECONDS)
    rigged.client.capabilities = None  # so that the fixture does not shut it down again
    assert rigged.client._server.returncode == 0


async def test_a_fault_in_one_request_is_logged_and_costs_nothing_else(rigged):
    with pytest.raises(Exception, match="ZeroDivisionError"):
        await hover(rigged, "report.md", "61.4")
    assert await hover(rigged, "report.md", "3.2")
    assert "ZeroDivisionError" in rigged.client.log_messages.pop().message


async def test_requests_about_what_is_not_an_open_report_get_empty_answers(editor):
    editor.write("closed.md", LINK + "Churn was 9.1%.\n")
    editor.open("kpis.json", language="json")
    editor.open("git:/report.md?ref=HEAD", LINK + "Churn was 9.1%.\n")
    for name, words in [("closed.md", "9.1"), ("kpis.json", "75.2"), ("git:/report.md?ref=HEAD", "9.1")]:
        assert await hover(editor, name, words) is None
        assert await editor.actions(name, words) == {}
    assert editor.published == []


@posix_only
@pytest.mark.parametrize("ending", ["interrupt", "closed input", "closed output"])
def test_an_abrupt_end_gives_no_traceback(ending):
    def send(number, method):
        body = json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": {"capabilities": {}}})
        server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())

    with subprocess.Popen(
        SERVER, bufsize=0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as server:
        send(1, "initialize")
        server.stdout.readline()
        if ending == "interrupt":
            server.send_signal(signal.SIGINT)
        elif ending == "closed input":
            server.stdin.close()
        else:
            server.stdout.close()
            send(2, "anything")
        assert server.wait(lsp_support.PATIENCE_SECONDS) != 0
        assert server.stderr.read() == b""


@pytest.mark.parametrize("encoding", CODECS)
async def test_after_random_edits_saves_and_reruns_the_diagnostics_equal_a_fresh_check(folder, encoding):
    async with editing(folder, encoding=encoding) as editor:
        soak = Soak(editor, seed=encoding)
        await soak.start()
        for _ in range(120):
            await soak.step()
        assert await soak.served() == soak.fresh(with_history=True) != []
