"""The job itself: half of an example's data changes, and one command brings its report up to date."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def tieout(folder, *arguments):
    command = [sys.executable, "-m", "tieout", "check", *arguments]
    return subprocess.run([*command, "--format", "json"], cwd=folder, capture_output=True, encoding="utf-8").stdout


def flagged(folder, report, *arguments):
    (document,) = json.loads(tieout(folder, report, *arguments))["documents"]
    lines = (folder / report).read_text(encoding="utf-8").splitlines()
    ranges = [(finding["code"], finding["range"]["start"], finding["range"]["end"]) for finding in document["findings"]]
    return [(code, lines[start["line"] - 1][start["column"] - 1 : end["column"] - 1]) for code, start, end in ranges]


def edited(text, changes):
    for old, new in changes.items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def rerun(tmp_path, example, report, data, mended, changes):
    """The folder and the report's text, from before `--fix` ran on the changed data."""
    folder = Path(shutil.copytree(EXAMPLES / example, tmp_path / example))
    before = edited((folder / report).read_text(encoding="utf-8"), mended)
    (folder / report).write_text(before, encoding="utf-8")
    shutil.copy(folder / data, tmp_path / data)
    (folder / data).write_text(edited((folder / data).read_text(encoding="utf-8"), changes), encoding="utf-8")
    tieout(folder, report, "--fix", "--since", str(tmp_path / data))
    return folder, before


def test_the_fiscal_example_shows_its_slip():
    assert flagged(EXAMPLES / "fiscal-impact", "dopady.md") == [("contradiction", "57,5 mld")]


def test_refreshing_the_fiscal_example(tmp_path):
    changes = {
        "57500000": "61000000",
        "11,500": "12,200",
        "319200000": "384750000",
        "42000,": "45000,",
        ": 40,": ": 45,",
    }
    folder, before = rerun(tmp_path, "fiscal-impact", "dopady.md", "vypocty.json", {"mld.": "mil."}, changes)
    updates = {
        "11 500": "12 200",
        "57,5": "61,0",
        "42 000": "45 000",
        "40 Kč": "45 Kč",
        "319,2": "384,8",
        "389,3": "458,4",
    }
    assert (folder / "dopady.md").read_text(encoding="utf-8") == edited(before, updates)
    assert flagged(folder, "dopady.md", "--since", str(tmp_path / "vypocty.json")) == [
        ("contradiction", "v mezích rozpočtu"),
        ("stale", "30,7"),  # the reserve is a shortfall now, which no figure can say
    ]


def test_refreshing_the_heating_example(tmp_path):
    mended = {
        "heating is 82.5": "heating is 75.2",
        "billion": "million",
        "Only district heating is": "Both options are",
    }
    mended["for HP.\n"] = "for HP.\n\nHP emits less CO2 than DH.\n"
    changes = {"214": "231", "75.2": "79.8", "118": "91", "6840000": "7260000", "0.78": "0.61", "0.22": "0.39"}
    folder, before = rerun(tmp_path, "district-heating", "rationale.md", "kpis.json", mended, changes)
    updates = {"214": "231", "75.2": "79.8", "118": "91", "6.8": "7.3", "78%": "61%"}
    assert (folder / "rationale.md").read_text(encoding="utf-8") == edited(before, updates)
    assert flagged(folder, "rationale.md", "--since", str(tmp_path / "kpis.json")) == [
        ("contradiction", "less"),
        ("contradiction", "robust"),
        ("unsourced", "137"),
    ]
