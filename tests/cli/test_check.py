import os

import pytest

from project_support import KPIS, LINK, RIGHT, WRONG
from tieout.cli import pool
from tieout.reports.notices import Locator

UNSOURCED = "We signed 847 resellers.\n"


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (LINK + RIGHT, "--strict", 0),
        (LINK + RIGHT + UNSOURCED, "", 0),
        (LINK + RIGHT + UNSOURCED, "--strict", 1),
        (LINK + WRONG, "", 1),
        (LINK + WRONG, "--exit-zero", 0),
        (WRONG, "--kpis kpis.json", 1),
        (WRONG, "", 2),
        (RIGHT, "--kpis gone.json --exit-zero", 2),
    ],
)
def test_exit_status(tieout, text, flags, status):
    assert tieout(f"check r.md {flags}", {"r.md": text}).status == status


def test_text_shows_the_line_the_place_and_a_summary(tieout):
    lines = tieout("check r.md", {"r.md": LINK + "漢字\t" + WRONG}).out.splitlines()
    assert lines[0].startswith("r.md:3:40: error[contradiction] ")
    assert lines[1] == "   3 | 漢字    " + WRONG.strip()
    assert lines[2].startswith("     | " + " " * 44 + "^^^")
    assert lines[3] == "     = churn_rate is at kpis.json:2:16"
    assert "fail: 1 error, 0 warnings in 1 document. 1 claim: 0 supported, 1 contradicted, 0 unverified." in lines


def test_a_long_line_is_cut_around_the_finding(tieout):
    out = tieout("check r.md", {"r.md": LINK + "Words. " * 500 + WRONG.strip() + " More." * 500}).out
    assert "4.1%" in out
    assert max(map(len, out.splitlines())) < 250


def test_colour(tieout, monkeypatch):
    assert "\x1b" not in tieout("check r.md", {"r.md": LINK + WRONG}).out
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[1;31m" in tieout("check r.md").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in tieout("check r.md").out


@pytest.mark.parametrize(
    "command", ["facts k.json", "check r.md --diff", *(f"check r.md --format {f}" for f in ("text", "json", "github"))]
)
def test_control_characters_are_not_passed_on(tieout, command):
    data = {"churn_rate": 0.032, "\x1b[2J\x9b\u202e\n::error::x": "\x07"}
    text = '<!-- tieout: kpis=k.json -->\n\n\x1b[31m\x07 <cite source="\x1b[2Jx">1</cite>. ' + WRONG
    run = tieout(command, {"k.json": data, "r.md": text})
    assert "3.2" in run.out or "0.032" in run.out
    assert not set(run.out + run.err) & set("\x1b\x07\x9b\u202e")
    assert "\n::error::x" not in run.out


def test_one_bad_document_costs_no_other(tieout):
    files = {"a.md": b"\xff\xfe1", "b.md": "<!-- tieout: kpis=gone.json -->", "c.md": LINK + RIGHT}
    run = tieout("check a.md b.md missing.md ./c.md --format json", files)
    found = [(each["path"], [finding["code"] for finding in each["findings"]]) for each in run.documents]
    assert found == [("a.md", ["unchecked"]), ("b.md", ["broken-link"]), ("missing.md", ["unchecked"]), ("./c.md", [])]
    assert run.status == 2


def test_a_fault_while_reporting_costs_no_other(tieout, monkeypatch):
    monkeypatch.setattr(Locator, "_repair", lambda *_: 1 / 0)
    run = tieout("check . --format json", {"a.md": LINK + WRONG, "b.md": LINK + RIGHT})
    assert (run.status, [each["checked"] for each in run.documents]) == (2, [False, True])


def test_a_folder_passes_over_what_has_no_link(tieout):
    files = {"a.md": LINK + RIGHT, "b.md": WRONG, "old.txt": b"caf\xe9", "LICENSE.txt": b"\xa9", "w.docx": "damaged"}
    run = tieout("check . a.md --format json", files)
    assert (run.status, [each["path"] for each in run.documents]) == (0, ["a.md"])


def test_a_folder_reports_a_linked_document_that_cannot_be_read(tieout):
    assert tieout("check", {"a.md": LINK + RIGHT, "b.md": LINK.encode() + b"caf\xe9"}).status == 2
    assert tieout("check", {"b.md": b"caf\xe9", "tieout.toml": 'kpis = "kpis.json"'}).status == 2


def test_a_folder_with_nothing_linked_does_not_pass(tieout):
    run = tieout("check . --format json", {"b.md": WRONG})
    assert (run.status, run.documents) == (2, [])
    assert "nothing was checked" in run.err


def test_a_typo_in_the_config(tieout):
    run = tieout("check", {"tieout.toml": '\nkpi = "kpis.json"', "r.md": RIGHT})
    assert run.status == 2
    assert 'tieout.toml:2: unknown key "kpi"; did you mean "kpis"?' in run.out


def test_severity_from_the_config_sets_the_status(tieout):
    files = {"tieout.toml": '[severity]\nunsourced = "error"', "r.md": LINK + RIGHT + UNSOURCED}
    assert tieout("check r.md", files).status == 1


def test_a_finding_on_shared_data_is_shown_once(tieout):
    data = KPIS | {"choice": "DH", "dh_wins_fraction": 0.4, "reason_codes": ["ROBUST_DECISION"]}
    run = tieout("check", {"kpis.json": data, "a.md": LINK + RIGHT, "b.md": LINK + RIGHT})
    assert (run.status, run.out.count("kpis.json:8:3: error")) == (1, 1)
    [alone] = tieout("check kpis.json --format json").documents
    assert [finding["range"]["start"]["line"] for finding in alone["findings"]] == [8]


@pytest.mark.parametrize("method", [pool.START_METHOD, "spawn"])
def test_workers_give_what_one_process_gives(tieout, monkeypatch, method):
    alone = tieout("check --jobs 1", {f"{n}.md": LINK + (WRONG if n % 3 else RIGHT) for n in range(12)})
    monkeypatch.setattr(pool, "SECONDS_WORTH_SHARING", -1)
    monkeypatch.setattr(pool, "START_METHOD", method)
    shared, in_workers = [], pool._in_workers
    monkeypatch.setattr(pool, "_in_workers", lambda *given: (shared.append(o) or o for o in in_workers(*given)))
    assert tieout("check --jobs 2") == alone
    assert len(shared) == 11


def test_output_never_replaces_an_input_and_is_not_checked_next_time(tieout, tmp_path):
    files = {"tieout.toml": 'kpis = "kpis.json"', "r.md": RIGHT}
    assert [tieout(f"check r.md -o {name}", files).status for name in ("r.md", "kpis.json")] == [2, 2]
    assert (tmp_path / "r.md").read_text() == RIGHT
    assert [tieout("check --format html -o report.html").status for _ in range(2)] == [0, 0]
    assert len(tieout("check --format json").documents) == 1


@pytest.mark.skipif(pool.START_METHOD != "fork", reason="the workers must inherit the patch")
def test_documents_whose_worker_died_are_still_checked(tieout, monkeypatch):
    monkeypatch.setattr(pool, "SECONDS_WORTH_SHARING", -1)
    monkeypatch.setattr(pool, "_exit_with_parent", lambda: os._exit(9))
    run = tieout("check --jobs 2 --format json", {f"{n}.md": LINK + RIGHT for n in range(9)})
    assert (run.status, [each["path"] for each in run.documents]) == (0, [f"{n}.md" for n in range(9)])
