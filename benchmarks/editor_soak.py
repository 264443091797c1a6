"""Thousands of random edits, saves and reruns in each position encoding.

The server's diagnostics must equal those of a fresh `tieout check`, and its memory must level off.
Run it as `python benchmarks/editor_soak.py`, with the `test` extra installed. It reads memory from `ps`.
"""

import argparse
import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from lsp_soak import Soak
from lsp_support import CODECS, editing

CHECKPOINTS = 10
MOST_GROWTH = 1.05  # over the second half of the run


def megabytes(process: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process)])) / 1024


async def run(folder: Path, encoding: str, steps: int, seed: int) -> bool:
    memory, compared, unequal, by_history = [], 0, 0, 0
    async with editing(folder, encoding=encoding) as editor:
        soak = Soak(editor, f"{seed} {encoding}")
        await soak.start()
        for _ in range(CHECKPOINTS):
            for _ in range(steps // CHECKPOINTS):
                await soak.step()
            served = await soak.served()
            for difference in sorted({*served} ^ {*soak.fresh(with_history=True)}):
                unequal += 1
                print("only in the", "server:" if difference in served else "command:", difference)
            stale = [(start, end) for start, end, code, _ in served if code == "stale"]
            others = {*served} ^ {*soak.fresh(with_history=False)}
            by_history += len({at for at, to, *_ in others if not any(at < end and start < to for start, end in stale)})
            compared += len(served)
            memory.append(megabytes(editor.client._server.pid))
    print(
        f"{encoding}: {steps} steps, {len(soak.versions) - 1} reruns, {compared} findings compared, {unequal} unequal"
    )
    print(f"  against a check with no history, {by_history} places differ that are not stale")
    print("  memory in MB:", *(f"{each:.0f}" for each in memory), flush=True)
    return not unequal and memory[-1] <= MOST_GROWTH * memory[CHECKPOINTS // 2 - 1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--encoding", choices=list(CODECS), action="append")
    options = parser.parse_args()
    outcomes = []
    for encoding in options.encoding or CODECS:
        with tempfile.TemporaryDirectory() as folder:
            outcomes.append(asyncio.run(run(Path(folder).resolve(), encoding, options.steps, options.seed)))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
