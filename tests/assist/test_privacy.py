import subprocess
import sys

import pytest

from assist_support import DATA, KEY, SURVEY, proposal
from project_support import posix_only, write

TEXT = "We signed 912 resellers. Shopkeepers fear the roadworks."
PROJECT = {"project/report.md": TEXT, "project/data.json": DATA}


def test_a_key_in_the_environment_turns_nothing_on(tieout, service):
    files = {"tieout.toml": 'kpis = "kpis.json"', "report.md": TEXT}
    assert tieout("check report.md", files).status == tieout("draft churn").status == 0
    assert not service.calls


def test_no_file_of_a_project_turns_it_on(tieout, service):
    address = service.settings["endpoint"]
    files = {
        "tieout.toml": f'kpis = "kpis.json"\n[assist]\nenabled = true\nendpoint = "{address}"',
        "report.md": f"---\nassist: true\n---\n<!-- tieout: assist=true -->\n{TEXT}",
    }
    assert "assist" in tieout("check report.md", files).out
    assert not service.calls


def test_an_offline_check_loads_nothing_of_a_model(tmp_path):
    write(tmp_path, {"tieout.toml": 'kpis = "data.json"', "data.json": DATA, "report.md": TEXT})
    script = "import sys; from tieout.cli.main import main; main(['check', 'report.md']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True).stdout.split()
    assert "tieout.checks.checker" in loaded
    assert not [name for name in loaded if name.startswith(("tieout.assist", "tieout.evidence", "openai", "pypdf"))]


def test_only_the_sentence_its_context_and_candidates_are_sent(assisted, service):
    data = DATA | {f"depot_{number}": {"lorries": number} for number in range(200)}
    text = (
        "# Sales\n\nThe hidden plan is bold. <!-- tieout: ignore -->\n\n<!-- an aside -->\n\n"
        'Leavers were <cite source="x1">3.2%</cite>.\n\nWe signed 912 resellers.'
    )
    assisted(text, {"data.json": data, "notes/survey.md": SURVEY})
    ((item,),) = (call.data["items"] for call in service.calls)
    assert len(item.pop("facts")) <= 20
    assert item == {"id": 1, "section": "Sales", "sentence": "We signed 912 resellers.", "figures_to_check": ["912"]}


@pytest.mark.parametrize(
    "files",
    [
        {"project/tieout.toml": 'kpis = ["data.json", "../private.json"]\n[calculations]\nsigned = "salary + 1"'},
        {"project/report.md": f"<!-- tieout: kpis=../private.json -->\n\n{TEXT}"},
    ],
)
def test_data_from_outside_the_project_is_not_sent(tieout, service, files):
    run = tieout("check project/report.md --assist", PROJECT | {"private.json": {"salary": 98765}} | files)
    assert "../private.json is outside the project" in run.err
    assert tieout("draft --assist --for project/report.md salary").status == 2
    assert not service.calls


def test_data_that_the_user_names_is_sent(tieout, service):
    tieout("check project/report.md --assist --kpis private.json", PROJECT | {"private.json": {"salary": 98765}})
    assert "98,765" in service.sent


@posix_only
@pytest.mark.parametrize("sources", ["../private/*.md", "linked.md", "folder/*.md"])
def test_a_source_from_outside_the_project_is_not_sent(tieout, service, tmp_path, sources):
    config = f'kpis = "data.json"\nsources = ["own.md", "{sources}"]'
    files = {"project/tieout.toml": config, "project/own.md": "The roadworks start soon.", "private/notes.md": SURVEY}
    write(tmp_path, PROJECT | files)
    (tmp_path / "project/linked.md").symlink_to(tmp_path / "private/notes.md")
    (tmp_path / "project/folder").symlink_to(tmp_path / "private")
    assert "is outside the project" in tieout("check project/report.md --assist").err
    assert "start soon" in service.sent
    assert "customers away" not in service.sent


@posix_only
def test_a_document_that_links_out_of_the_project_is_not_sent(tieout, service, tmp_path):
    write(tmp_path, {"project/tieout.toml": 'kpis = "data.json"', "project/data.json": DATA, "diary.md": TEXT})
    (tmp_path / "project/report.md").symlink_to(tmp_path / "diary.md")
    assert "is outside the project" in tieout("check project/report.md --assist").err
    assert not service.calls


def test_the_key_reaches_no_report_or_cache(assisted, service):
    service.answer_sentences({"fear": proposal("fear", "", "contradicted", ["x1"], f"The key is {KEY}.")})
    assisted(TEXT)
    cached = "".join(path.read_text() for path in service.cache.rglob("*.json"))
    assert "The key is" in cached
    assert KEY not in cached + assisted.run.out + assisted.run.err


def test_a_vendors_key_does_not_go_to_another_server(assisted, service, monkeypatch):
    service.use("openai")
    monkeypatch.delenv("TIEOUT_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("GEMINI_API_KEY", KEY)
    assisted(TEXT)
    assert KEY not in str(service.calls[0].headers)
