"""`tieout check` as a whole process, beside factguard-check 0.2.1 on the same report and data.

It fails if tieout finds too few of the planted errors, or flags too many right figures.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

from measuring import Run, check, error_places, run, scratch, tally
from workloads import SHAPES, Place, Workload, workload

SIZES = ("500/100", "5000/1000", "50000/10000", "50000/100000")
MOST_FOR_FACTGUARD = 10_000  # facts; it needs minutes for this many
LEAST_FOUND = 0.8
MOST_FALSE = 0.002  # of all figures


def run_factguard(program: str, made: Workload, folder: Path) -> tuple[Run, set[Place]]:
    """It reads JSON only, and gives no places, so its flags are matched to the figures by their text."""
    (folder / "factguard.json").write_text(json.dumps(made.tree))
    done = run([program, "check", "--data", "factguard.json", "--text", "report.md", "--json"], folder)
    verdicts = json.loads(done.output)["verdicts"]
    flagged = {each["claim"] for each in verdicts if each["status"] in ("contradicted", "unsupported")}
    texts = {(line, column): made.lines[line - 1][column - 1 :].split()[0] for line, column in made.figures}
    return done, {place for place, text in texts.items() if text.rstrip(".,") in flagged}


def compare(shape: str, words: int, facts: int, factguard: str | None) -> bool:
    made = workload(shape, words, facts)
    with scratch() as folder:
        made.write(folder)
        ours = check(folder, "report.md")
        flagged = set(error_places(ours))
        print(f"{shape:8}{words:7,} /{facts:8,}  tieout    {ours}  {tally(flagged, made.planted)}", flush=True)
        if factguard and facts <= MOST_FOR_FACTGUARD:
            theirs, places = run_factguard(factguard, made, folder)
            ratio = f"{theirs.seconds / ours.seconds:.2f} times our time"
            print(f"{'':27}factguard {theirs}  {tally(places, made.planted)}; {ratio}", flush=True)
    finds_enough = len(flagged & made.planted) >= int(LEAST_FOUND * len(made.planted))
    return finds_enough and len(flagged - made.planted) <= MOST_FALSE * len(made.figures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=SIZES, metavar="WORDS/FACTS")
    parser.add_argument("--shape", choices=SHAPES, action="append")
    parser.add_argument("--factguard", default=shutil.which("factguard"), metavar="PROGRAM", help="empty for none")
    options = parser.parse_args()
    cases = [(shape, *map(int, size.split("/"))) for shape in options.shape or SHAPES for size in options.sizes]
    failures = sum(not compare(*case, options.factguard) for case in cases)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
