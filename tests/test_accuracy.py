"""A floor under the scores on reports that the weights were not trained on. docs/accuracy.md has the current ones."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

TRAINING = Path(__file__).parent.parent / "training"
AT_LEAST = {"precision": 0.87, "recall": 0.43, "caught": 0.68, "verified": 0.74, "unsourced": 0.8, "fixed": 0.92}
AT_MOST = {"noise": 0.055, "fooled": 0.085}


def test_held_out_reports():
    command = shlex.join([sys.executable, "-m", "tieout"])
    batches = sorted((TRAINING / "held-out").glob("*.jsonl"))
    arguments = [sys.executable, TRAINING / "score.py", "--json", "--command", command, *batches]
    scores = json.loads(subprocess.run(arguments, capture_output=True, text=True, check=True).stdout)
    assert len(scores) == len(batches) > 0
    mean = {column: sum(each[column] for each in scores.values()) / len(scores) for column in AT_LEAST | AT_MOST}
    assert all(mean[column] >= floor for column, floor in AT_LEAST.items()), mean
    assert all(mean[column] <= ceiling for column, ceiling in AT_MOST.items()), mean
