"""How long the language server takes to answer over stdio, on records of site, year and metric.

Run it as `python benchmarks/editor_latency.py [WORDS/FACTS ...]`. Each edit is saved at once, which skips the debounce.
Beside each time is the server's mean CPU time, which a busy machine distorts less. That and memory need Linux.
"""

import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROGRAM = [os.environ["TIEOUT_PROGRAM"]] if "TIEOUT_PROGRAM" in os.environ else [sys.executable, "-m", "tieout"]
SIZES = ("5000/1000", "50000/10000", "50000/100000")
METRICS = ("revenue", "headcount", "orders", "visitors", "complaints")
YEARS = (2022, 2023, 2024, 2025)
OPENINGS = ("As the audit showed,", "By our own count,", "According to the local books,", "After a long review,")
ERROR_SHARE = 0.03
ROUNDS = 60
LARGE_FACTS = 200_000
PUBLISH = "textDocument/publishDiagnostics"


def workload(words: int, facts: int) -> tuple[list[dict[str, Any]], list[str], set[int]]:
    """The records, the report's lines, and the line of each planted error."""
    pick = random.Random(1)
    syllables = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
    names = ["".join(parts).title() + "x" for parts in itertools.product(syllables, repeat=3)]
    records = [
        {"site": site, "year": year, **{metric: pick.randint(10_000, 99_999) for metric in METRICS}}
        for site in pick.sample(names, facts // (len(METRICS) * len(YEARS)))
        for year in YEARS
    ]
    lines, planted = ["<!-- tieout: kpis=kpis.json -->"], set()
    for number, (record, metric) in enumerate(pick.sample(list(itertools.product(records, METRICS)), words // 12)):
        lines += [""] * (number % 4 == 0)
        if is_wrong := pick.random() < ERROR_SHARE:
            planted.add(len(lines))
        value = record[metric] + is_wrong * pick.randint(500, 5000)
        lines.append(f"{pick.choice(OPENINGS)} {metric} at {record['site']} in {record['year']} came to {value:,}.")
    return records, lines, planted


class Server:
    """A client that does as little as it can, so that the times are the server's."""

    def __init__(self) -> None:
        self.process = subprocess.Popen([*PROGRAM, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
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


def run(folder: Path, words: int, facts: int) -> None:
    records, lines, planted = workload(words, facts)
    data, document = folder / "kpis.json", {"uri": (folder / "report.md").as_uri()}
    data.write_text(json.dumps(records, indent=1))
    sentences = [number for number, line in enumerate(lines) if line.endswith(".")]
    chosen, wrong = random.Random(2).sample(sentences, ROUNDS), sorted(planted)
    versions, server = itertools.count(2), Server()

    def at_figure(line: int) -> dict[str, int]:
        return {"line": line, "character": lines[line].index(".") - 2}

    def at_end(line: int) -> dict[str, int]:
        return {"line": line, "character": len(lines[line])}

    def start(_: int) -> bool:
        server.request("initialize", {"capabilities": {}, "rootUri": folder.as_uri()})
        item = {**document, "languageId": "markdown", "version": 1, "text": "\n".join(lines)}
        server.send("textDocument/didOpen", {"textDocument": item})
        errors = {
            each["range"]["start"]["line"] for each in server.receive(PUBLISH)["diagnostics"] if each["severity"] == 1
        }
        print(
            f"  {len(errors & planted)} of {len(planted)} planted errors found, and {len(errors - planted)} false ones"
        )
        return bool(errors & planted)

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
        return server.request("textDocument/hover", {"textDocument": document, "position": at_figure(chosen[number])})

    def code_action(number: int) -> Any:
        cursor = at_figure(wrong[number % len(wrong)])
        params = {"textDocument": document, "range": {"start": cursor, "end": cursor}, "context": {"diagnostics": []}}
        return server.request("textDocument/codeAction", params)

    def complete(number: int) -> Any:
        type_at_end(chosen[number], " Orders were @")
        params = {"textDocument": document, "position": at_end(chosen[number])}
        return server.request("textDocument/completion", params)["items"]

    def rerun(number: int) -> Any:
        records[number]["orders"] += 7
        data.with_name("new").write_text(json.dumps(records, indent=1))
        data.with_name("new").replace(data)
        return server.receive(PUBLISH)

    def status() -> None:
        server.receive("tieout/status")

    def hover_during_a_load() -> None:
        (folder / "large.json").write_text(json.dumps(workload(0, LARGE_FACTS)[0]))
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

    print(f"{words:,} words, {facts:,} facts")
    server.measure("start to diagnostics", 1, start, status)
    server.measure("hover", ROUNDS, hover)
    server.measure("code actions", ROUNDS, code_action)
    server.measure("edit to diagnostics", ROUNDS, edit, status)
    server.measure("edit to completion", ROUNDS, complete)
    status()
    print(f"  peak memory {server.megabytes():.0f} MB")
    server.measure("rerun to diagnostics", 3, rerun, status)
    server.measure("edit after the reruns", ROUNDS, edit, status)
    print(f"  peak memory {server.megabytes():.0f} MB")
    hover_during_a_load()
    server.process.communicate()


if __name__ == "__main__":
    for size in sys.argv[1:] or SIZES:
        with tempfile.TemporaryDirectory() as name:
            run(Path(name), *map(int, size.split("/")))
