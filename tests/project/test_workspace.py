import os

import pytest

from project_support import KPIS, LINK, RIGHT, commit_all, git, posix_only, write
from tieout.checks.checker import Checker
from tieout.facts.limits import MAX_FILE_BYTES
from tieout.project import baselines
from tieout.project.baselines import History
from tieout.project.workspace import Workspace


@pytest.fixture
def check(tmp_path):
    workspace = Workspace(baselines=History())

    def run(files=None, name="r.md"):
        write(tmp_path, files or {})
        return workspace.check(tmp_path / name)

    run.workspace = workspace
    return run


def names(report):
    return [path.name for path in report.data_files]


def churn(checker):
    return checker.facts.get("churn_rate").value


def only_finding(report):
    [finding] = report.result.findings
    assert report.checker is None
    return finding.code, report.document.source[slice(*finding.span)], finding.message


def test_order_of_links(check, tmp_path):
    write(tmp_path, dict.fromkeys(["kpis.json", "config.json", "given.json"], KPIS))
    assert names(check({"tieout.toml": 'kpis = "config.json"', "r.md": RIGHT})) == ["config.json"]
    assert names(check({"r.md": LINK + RIGHT})) == ["kpis.json"]
    assert names(Workspace([str(tmp_path / "given.json")]).check(tmp_path / "r.md")) == ["given.json"]


def test_the_nearest_config_applies_and_its_paths_are_its_own(check):
    files = {"tieout.toml": 'kpis = "far.json"', "a/pyproject.toml": '[tool.tieout]\nkpis = "../data/near.json"'}
    files |= {"a/b/pyproject.toml": "[project]", "a/b/r.md": RIGHT, "data/near.json": KPIS}
    report = check(files, "a/b/r.md")
    assert (names(report), report.status) == (["near.json"], "pass")


def test_include_and_boilerplate(check):
    files = {"tieout.toml": 'kpis = "kpis.json"', "kpis.json": KPIS, "CHANGELOG.md": RIGHT, "docs/a/r.md": RIGHT}
    assert not check(files, "CHANGELOG.md").linked
    assert check({"changes-in-churn.md": RIGHT}, "changes-in-churn.md").linked
    assert check({"tieout.toml": 'kpis = "kpis.json"\ninclude = ["./docs/**", "CH*"]'}, "CHANGELOG.md").linked
    assert check(name="docs/a/r.md").linked
    outside = check({"r.md": RIGHT})
    assert (outside.linked, outside.result.findings) == (False, ())


def test_a_glob_takes_visible_data_files_and_notices_new_ones(check, tmp_path):
    files = {"d/a.json": KPIS, "d/.b.json": "x", "d/~$c.xlsx": "x", "d/notes.md": "x", "d/e/f.csv": "a,b\nx,1"}
    report = check(files | {"r.md": "---\nkpis: d\\**\n---\n"})
    assert names(report) == ["a.json", "f.csv"]
    assert not check.workspace.changed(report.dependencies)
    write(tmp_path, {"d/g.json": KPIS})
    assert check.workspace.changed(report.dependencies)


def test_brackets_in_a_real_name_are_no_glob(check):
    assert check({"run[1].json": KPIS, "r.md": '---\nkpis: "run[1].json"\n---\n' + RIGHT}).status == "pass"


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("gone.json", "gone.json: there is no such file"),
        ("bad.json", "bad.json:3: "),
        ("b*.json", "bad.json:3: "),
        ("x*.json", "x*.json: no data file matches"),
        ("folder", "folder: it is a folder, not a file"),
        ("https://example.org/k.json", "https://example.org/k.json: only files can be linked"),
    ],
)
def test_a_broken_link_is_on_the_link(check, link, message):
    files = {"bad.json": '{\n"a": 1,\n"b": }', "folder/k.json": KPIS, "r.md": f"<!-- tieout: kpis={link} -->\n{RIGHT}"}
    code, marked, found = only_finding(check(files))
    assert (code, marked) == ("broken-link", link)
    assert found.startswith(message)


@posix_only
def test_a_pipe_is_refused_unopened(check, tmp_path):
    os.mkfifo(tmp_path / "kpis.json")
    os.mkfifo(tmp_path / "pipe.md")
    assert "device, pipe or socket" in only_finding(check({"r.md": LINK}))[2]
    assert only_finding(check(name="pipe.md"))[0] == "unchecked"


def test_a_file_past_the_limit_is_refused_unread(check, tmp_path):
    with (tmp_path / "kpis.json").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    assert "which is the limit" in only_finding(check({"r.md": LINK}))[2]


def test_a_link_broken_in_the_config_shows_there_too(check):
    report = check({"tieout.toml": 'kpis = [\n"kpis.json",\n"gone.json"]', "kpis.json": KPIS, "r.md": RIGHT})
    assert only_finding(report)[2] == "gone.json: there is no such file (linked in tieout.toml:3)"
    assert [finding.place.line for finding in report.other_findings] == [3]


def test_findings_on_data_and_config_have_their_lines(check):
    data = {"choice": "DH", "dh_wins_fraction": 0.4, "hp_wins_fraction": 0.6, "reason_codes": ["ROBUST_DECISION"]}
    config = 'kpis = "kpis.json"\n[calculations]\nfine = "1 + 1"\nbad = "nothing * 2"'
    report = check({"tieout.toml": config, "kpis.json": data, "r.md": "Hello."})
    places = {(os.path.split(each.place.file)[1], each.place.line) for each in report.other_findings}
    assert places == {("kpis.json", 6), ("tieout.toml", 4)}
    assert report.status == "fail"


def test_a_fault_of_ours_is_a_finding(check, monkeypatch):
    monkeypatch.setattr(Checker, "check", lambda *_: 1 / 0)
    code, _, message = only_finding(check({"kpis.json": KPIS, "r.md": LINK}))
    assert code == "unchecked"
    assert "ZeroDivisionError" in message


def test_one_checker_serves_until_the_content_changes(check):
    first = check({"kpis.json": KPIS, "r.md": LINK, "s.md": LINK})
    assert check({"kpis.json": KPIS}, "s.md").checker is first.checker
    for rate in (0.031, 0.033, 0.034):  # the same size, within one tick of the clock
        assert churn(check({"kpis.json": KPIS | {"churn_rate": rate}}).checker) == rate
    assert check.workspace.changed(first.dependencies)


def test_a_config_that_appears_is_a_change(check, tmp_path):
    report = check({"r.md": RIGHT})
    write(tmp_path, {"tieout.toml": 'kpis = "kpis.json"'})
    assert check.workspace.changed(report.dependencies)


def test_unsaved_data_is_used_but_not_remembered(check, tmp_path):
    check({"kpis.json": KPIS, "r.md": LINK})
    for typed in ("0.05", "0.051"):
        check.workspace.set_overlay(tmp_path / "kpis.json", f'{{"churn_rate": {typed}}}')
        report = check()
        assert (churn(report.checker), [*map(churn, report.baselines)]) == (float(typed), [0.032])
    check.workspace.set_overlay(tmp_path / "kpis.json", None)
    assert check().baselines == ()


def test_an_untitled_document(tmp_path):
    write(tmp_path, {"kpis.json": KPIS})
    assert Workspace().check(None, LINK + RIGHT, folder=tmp_path).status == "pass"
    assert "save the document first" in only_finding(Workspace().check(None, LINK))[2]
    assert not Workspace().check(None, RIGHT).linked


def test_history_keeps_the_latest_versions_and_the_first(check, monkeypatch):
    monkeypatch.setattr(baselines, "VERSIONS_KEPT", 4)
    for rate in range(1, 8):
        report = check({"kpis.json": {"churn_rate": rate}, "r.md": LINK})
        check({"kpis.json": "{ half written"})
    assert [*map(churn, report.baselines)] == [6, 5, 1]


def test_history_starts_from_git(check, tmp_path):
    write(tmp_path, {"kpis.json": KPIS, "r.md": LINK + RIGHT})
    commit_all(tmp_path)
    report = check({"kpis.json": KPIS | {"churn_rate": 0.041}})
    assert [finding.code for finding in report.result.findings] == ["stale"]


@posix_only
def test_git_runs_nothing_that_the_repository_names(check, tmp_path):
    write(tmp_path, {"kpis.json": KPIS, "r.md": LINK, ".gitattributes": "*.json filter=x diff=x"})
    commit_all(tmp_path)
    for setting in ("core.fsmonitor", "core.pager", "filter.x.smudge", "filter.x.clean", "diff.x.textconv"):
        git(tmp_path, "config", setting, f"touch {tmp_path}/ran; cat")
    assert [*map(churn, check({"kpis.json": {"churn_rate": 1}}).baselines)] == [0.032]
    assert not (tmp_path / "ran").exists()


def test_source_texts(check):
    files = {"tieout.toml": 'kpis = "kpis.json"\nsources = ["*.md"]', "kpis.json": KPIS, "r.md": "", "note.md": "a"}
    report = check(files)
    assert [path.name for path in check.workspace.source_files(report)] == ["note.md"]
    check({"note.md": "b"})
    assert check.workspace.changed(report.dependencies)


@posix_only
def test_git_fetches_nothing_for_a_partial_clone(check, tmp_path):
    write(tmp_path, {"origin/kpis.json": KPIS})
    commit_all(tmp_path / "origin")
    git(tmp_path / "origin", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--no-checkout", "--filter=blob:none", (tmp_path / "origin").as_uri(), "clone")
    git(tmp_path / "clone", "config", "remote.origin.uploadpack", f"touch {tmp_path}/ran; git-upload-pack")
    report = check({"clone/kpis.json": KPIS, "clone/r.md": LINK + RIGHT}, "clone/r.md")
    assert (report.status, report.baselines) == ("pass", ())
    assert not (tmp_path / "ran").exists()
