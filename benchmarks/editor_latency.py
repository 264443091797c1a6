"""How long the language server takes to answer over stdio.

Each edit is saved at once, which skips the debounce.
Beside each time is the server's mean CPU time, which a busy machine distorts less. That and memory need Linux.
"""

import argparse
import itertools
import json
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measuring import ENVIRONMENT, TIEOUT, scratch, tally
from workloads import SHAPES, Place, Workload, workload

SIZES = ("5000/1000", "50000/10000", "50000/100000")
ROUNDS = 60
RERUNS = 3
LARGE_FACTS = 200_000
PUBLISH = "textDocument/publishDiagnostics"


class Server:
    """A client that does as little as it can, so that the times are the server's."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [*TIEOUT, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=ENVIRONMENT
        )
        self.ids = itertools.count()
        self.published: set[str] = set()

    def send(self, method: str, params: Any, **more: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self, method: str | None) -> Any:
        """The next notification of this kind, or the next response."""
        while True:
            headers = dict(line.split(b": ") for line in iter(self.process.stdout.readline, b"\r\n"))
            message = json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))
            if message.get("method") == PUBLISH:
                self.published.add(message["params"]["uri"])
            if message.get("method") == method:
                return message["params" if method else "result"]

    def request(self, method: str, params: Any) -> Any:
        self.send(method, params, id=next(self.ids))
        return self.receive(None)

    def cpu_ms(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(each.read_text().split()[0]) for each in threads) / 1e6

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.process.pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024

    def measure(self, name: str, rounds: int, act: Callable[[int], Any], then: Callable[[], Any] = tuple) -> None:
        times, cpu = [], self.cpu_ms()
        for number in range(rounds):
            start = time.perf_counter()
            assert act(number), name
            times.append(1000 * (time.perf_counter() - start))
            then()
        p95, cpu = sorted(times)[int(0.95 * rounds)], (self.cpu_ms() - cpu) / rounds
        print(f"  {name:22} median {statistics.median(times):7.1f}  p95 {p95:7.1f}  CPU {cpu:7.1f} ms", flush=True)


def rerun_of(made: Workload, number: int) -> str:
    """The data with one more value changed."""
    made.values[list(made.values)[number]] += 7
    return made.data


def run(folder: Path, made: Workload, suffix: str) -> None:
    data, document = folder / made.data_name, {"uri": (folder / f"report.{suffix}").as_uri()}
    data.write_text(made.data)
    (folder / "tieout.toml").write_text(f'kpis = ["{data.name}"]')
    lines = ["", *("<p>" if suffix == "html" and not line else line for line in made.lines[1:])]
    figures, wrong = random.Random(2).sample(list(dict(made.figures).items()), ROUNDS), sorted(made.planted)
    chosen, reruns = [line - 1 for line, _ in figures], [rerun_of(made, number) for number in range(RERUNS)]
    versions, server = itertools.count(2), Server()

    def at_figure(place: Place) -> dict[str, int]:
        return {"line": place[0] - 1, "character": place[1]}

    def at_end(line: int) -> dict[str, int]:
        return {"line": line, "character": len(lines[line])}

    def start(_: int) -> bool:
        server.request("initialize", {"capabilities": {}, "rootUri": folder.as_uri()})
        item = {**document, "languageId": suffix, "version": 1, "text": "\n".join(lines)}
        server.send("textDocument/didOpen", {"textDocument": item})
        starts = [each["range"]["start"] for each in server.receive(PUBLISH)["diagnostics"] if each["severity"] == 1]
        errors = {(start["line"] + 1, start["character"] + 1) for start in starts}
        print(f"  {tally(errors, made.planted)}")
        return bool(errors & made.planted)

    def type_at_end(line: int, text: str) -> None:
        change = {"range": {"start": at_end(line), "end": at_end(line)}, "text": text}
        lines[line] += text
        versioned = {**document, "version": next(versions)}
        server.send("textDocument/didChange", {"textDocument": versioned, "contentChanges": [change]})

    def edit(number: int) -> Any:
        type_at_end(chosen[number], " Indeed.")
        server.send("textDocument/didSave", {"textDocument": document})
        return server.receive(PUBLISH)

    def hover(number: int) -> Any:
        return server.request("textDocument/hover", {"textDocument": document, "position": at_figure(figures[number])})

    def references(number: int) -> Any:
        params = {
            "textDocument": document,
            "position": at_figure(made.figures[number + 1]),
            "context": {"includeDeclaration": False},
        }
        return server.request("textDocument/references", params)

    def code_action(number: int) -> Any:
        cursor = at_figure(wrong[number % len(wrong)])
        params = {"textDocument": document, "range": {"start": cursor, "end": cursor}, "context": {"diagnostics": []}}
        return server.request("textDocument/codeAction", params)

    def complete(number: int) -> Any:
        type_at_end(chosen[number], " Orders were @")
        params = {"textDocument": document, "position": at_end(chosen[number])}
        return server.request("textDocument/completion", params)["items"]

    def rerun(number: int) -> Any:
        data.with_name("new").write_text(reruns[number])
        data.with_name("new").replace(data)
        return server.receive(PUBLISH)

    def status() -> None:
        server.receive("tieout/status")

    def hover_during_a_load() -> None:
        (folder / "large.json").write_text(workload("records", 0, LARGE_FACTS).data)
        text = "<!-- tieout: kpis=large.json -->\n\nOrders came to 12,345."
        item = {"uri": (folder / "large.md").as_uri(), "languageId": "markdown", "version": 1, "text": text}
        server.send("textDocument/didOpen", {"textDocument": item})
        times = []
        while item["uri"] not in server.published:
            began = time.perf_counter()
            assert hover(0)
            times.append(1000 * (time.perf_counter() - began))
            time.sleep(0.05)
        median, slowest = statistics.median(times), max(times)
        print(f"  {len(times)} hovers while {LARGE_FACTS:,} facts load: median {median:.0f}, slowest {slowest:.0f} ms")

    server.measure("start to diagnostics", 1, start, status)
    server.measure("hover", ROUNDS, hover)
    server.measure("code actions", ROUNDS, code_action)
    server.measure("find references", 3, references)
    server.measure("edit to diagnostics", ROUNDS, edit, status)
    server.measure("edit to completion", ROUNDS, complete)
    status()
    print(f"  peak memory {server.megabytes():.0f} MB")
    server.measure("rerun to diagnostics", RERUNS, rerun, status)
    server.measure("edit after the reruns", ROUNDS, edit, status)
    print(f"  peak memory {server.megabytes():.0f} MB")
    hover_during_a_load()
    server.process.communicate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=SIZES, metavar="WORDS/FACTS")
    parser.add_argument("--shape", choices=SHAPES, default="records")
    parser.add_argument("--format", choices=("md", "txt", "tex", "html"), default="md")
    options = parser.parse_args()
    for size in options.sizes:
        print(f"{options.shape}, {options.format}, {size}")
        with scratch() as folder:
            run(folder, workload(options.shape, *map(int, size.split("/"))), options.format)


if __name__ == "__main__":
    main()
