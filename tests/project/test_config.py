import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from tieout.facts.model import Source
from tieout.project.config import Config, json_schema
from tieout.project.config_file import read_config


def read(text, name="tieout.toml"):
    return read_config(Path(name), text.encode())


def faults(text, name="tieout.toml"):
    return [(place.line, message) for place, message in read(text, name).faults]


def test_every_key_reaches_the_settings():
    file = read(
        """
        kpis = "k.json"
        citation_style = "footnote"
        robust_threshold = 0.8
        terms = { dh = "the network", hp = ["pumps"] }
        calculations = { saving = "a - b" }
        rules = { "within budget" = "a <= b" }
        reason_codes = { OK = "a > 0" }
        severity = { unsourced = "off" }
        """
    )
    settings = file.config.settings
    assert file.faults == ()
    assert settings.terms == {"dh": ["the network"], "hp": ["pumps"]}
    assert (settings.citation_style, settings.robust_threshold) == ("footnote", 0.8)
    assert (settings.calculations, settings.rules) == ({"saving": "a - b"}, {"within budget": "a <= b"})
    assert (settings.reason_codes, settings.severity) == ({"OK": "a > 0"}, {"unsourced": "off"})


@pytest.mark.parametrize(
    "text",
    [
        'sources = [{id = "mf", title = "Budget", year = 2025}]',
        '[[sources]]\nid = "mf"\ntitle = "Budget"\nyear = "2025"',
        '[sources.mf]\ntitle = "Budget"\nyear = 2025',
    ],
)
def test_forms_of_the_registry(text):
    assert read(text).config.registry == {"mf": Source("mf", "Budget", "2025")}


def test_source_texts_and_registry_at_once():
    config = read('sources = ["notes/*.md", {id = "mf", url = "https://example.org"}]').config
    assert config.source_globs == ["notes/*.md"]
    assert config.registry == {"mf": Source("mf", url="https://example.org")}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('\nkpi = ["k.json"]', 2, 'unknown key "kpi"; did you mean "kpis"?'),
        ("\n\nkpi = []", 3, 'did you mean "kpis"?'),
        ('kpis = "k"\n\n[calculation]\na = "1"', 3, 'did you mean "calculations"?'),
        ('kpis = "k"\n[rule]', 2, 'did you mean "rules"?'),
        ('citation-style = "tag"', 1, 'did you mean "citation_style"?'),
        ('[severity]\nstale = "info"\nunsorced = "off"', 3, 'did you mean "unsourced"?'),
        ('[severity]\nstale = "fatal"', 2, "severity.stale should be 'error', 'warning', 'info' or 'off'"),
        ('[sources.mf]\nyear = 2025\ntitel = "x"', 3, 'did you mean "title"?'),
        ('kpis = [\n"a.json",\n3]', 3, "kpis should be text in quotes"),
        ("robust_threshold = 70", 1, "less than or equal to 1"),
        ("[calculations]\nsaving = 5", 2, "calculations.saving should be text in quotes"),
        ('[terms]\ndh = ["x"]\ncitation_style = "plain"', 3, "move it above the first table"),
        ('[assist]\nbase_url = "http://localhost"', 1, "assist cannot be set by a project"),
        ('kpis = "k"\nzzz = 1', 2, "the keys are kpis, include"),
        ('kpis = "k"\ninclude = reports', 2, "not valid TOML"),
    ],
)
def test_a_fault_has_its_line_and_cause(text, line, words):
    [(found_line, message)] = faults(text)
    assert words in message
    assert found_line == line


def test_pyproject():
    assert read("[tool.ruff\nbroken", "pyproject.toml") is None
    assert read("[tool.tieout]\nkpis = ['k.json']", "pyproject.toml").config.kpis == ["k.json"]
    assert faults("[project]\nname = 'x'\n[tool.tieout]\nkpi = 'k'", "pyproject.toml")[0][0] == 4


def test_byte_order_mark_and_crlf():
    assert faults('\ufeffkpis = "k"\r\nterm = 1\r\n') == [(2, 'unknown key "term"; did you mean "terms"?')]


def test_schema_describes_every_key_and_admits_no_other():
    schema = json_schema()
    assert schema["additionalProperties"] is False
    assert all(schema["properties"][field.name]["description"] for field in fields(Config))


def test_a_plain_check_loads_no_heavy_library(tmp_path):
    (tmp_path / "tieout.toml").write_text('kpis = ["k.json"]')
    (tmp_path / "k.json").write_text('{"churn_rate": 0.032}')
    (tmp_path / "r.md").write_text("Churn was 3.2%.")
    script = "import sys; from tieout.cli.main import main; assert main(['check', 'r.md']) == 0; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert not {"pydantic", "pygls", "multiprocessing", "pathspec", "tieout.assist"} & set(done.stdout.split())
