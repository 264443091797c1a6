import subprocess

import pytest

from project_support import KPIS, LINK, RIGHT, WRONG, commit_all, write

RERUN = KPIS | {"churn_rate": 0.041}


def test_without_a_baseline_only_citations_are_fixed(tieout, tmp_path):
    text = "\ufeff" + (LINK + WRONG + "\nWe have 13,100 active customers.\n").replace("\n", "\r\n")
    run = tieout("check r.md --fix", {"r.md": text})
    assert (tmp_path / "r.md").read_bytes().decode() == text.replace("4.1", "3.2")
    assert "no baseline" in run.err
    assert "Updated 1 figure." in run.out
    assert "13,100" in run.out


@pytest.mark.parametrize("since", ["old.json", "kpis.json.bak", "old.yaml", "before", "HEAD"])
def test_kinds_of_baseline(tieout, tmp_path, since):
    write(tmp_path, dict.fromkeys(["old.json", "kpis.json.bak", "old.yaml", "before/kpis.json"], KPIS))
    commit_all(tmp_path)
    [document] = tieout(
        f"check r.md --since {since} --format json", {"kpis.json": RERUN, "r.md": LINK + RIGHT}
    ).documents
    assert [finding["code"] for finding in document["findings"]] == ["stale"]
    run = tieout(f"check r.md --fix --since {since}")
    assert (run.status, run.err) == (0, "")
    assert (tmp_path / "r.md").read_text() == LINK + "Churn was 4.1%.\n"


def test_a_copy_stands_for_the_file_with_its_keys(tieout, tmp_path):
    files = {"old.json": KPIS, "kpis.json": RERUN, "staff.json": {"headcount": 40}, "r.md": RIGHT}
    assert tieout("check r.md --kpis staff.json --kpis kpis.json --since old.json --fix", files).status == 0
    assert "4.1%" in (tmp_path / "r.md").read_text()


@pytest.mark.parametrize(
    ("since", "cause"),
    [("nowhere", "no such revision"), ("--output=x", "no such revision"), ("bad.json", "bad.json:1: ")],
)
def test_a_baseline_that_cannot_be_read_fixes_nothing(tieout, tmp_path, since, cause):
    commit_all(tmp_path)
    run = tieout(f"check r.md --fix --since={since}", {"r.md": LINK + WRONG, "bad.json": "{"})
    assert run.status == 2
    assert cause in run.out
    assert (tmp_path / "r.md").read_text() == LINK + WRONG


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_the_diff_changes_nothing_and_applies_as_the_fix_does(tieout, tmp_path, ending, start):
    text = WRONG * 2 + "Words.\n" * 3 + WRONG.strip() + " " + WRONG + "Words.\n" * 9 + WRONG.strip()
    original = (start + text.replace("\n", ending)).encode()
    run = tieout("check r.md --kpis kpis.json --fix --diff", {"r.md": original})
    assert (run.status, run.out.count("@@ -")) == (1, 2)
    assert (tmp_path / "r.md").read_bytes() == original
    subprocess.run(["git", "apply", "-p0"], input=run.out.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "r.md").read_bytes() == original.replace(b"4.1", b"3.2")


def test_a_baseline_that_holds_none_of_the_data_is_said_to(tieout):
    run = tieout("check r.md --since other.json", {"r.md": LINK + RIGHT, "other.json": {"headcount": 40}})
    assert (run.status, "no baseline" in run.err) == (0, True)
