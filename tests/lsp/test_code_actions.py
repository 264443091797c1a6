import tomllib

import pytest

from lsp_support import KPIS, LINK, editing
from tieout.checks.naming import Name
from tieout.lsp.terms import with_name

FIX_ALL = ["source.fixAll.tieout"]
REPORT = LINK + "📈 Churn was 3.2%.\n\nWe have 12,480 active customers.\n\nGross margin was 61.4%.\n"


async def rerun(editor):
    editor.open("report.md", REPORT)
    assert await editor.findings("report.md") == []
    editor.write("kpis.json", KPIS | {"churn_rate": 0.041, "active_customers": 13007})
    await editor.comes_to("report.md", ["stale", "stale"])


async def test_the_plain_fix_comes_first_and_the_cited_one_second(any_editor):
    editor = any_editor
    editor.open("report.md", LINK + "📈 Churn was 9.1%.\n")
    plain, cited, *_ = (await editor.actions("report.md", "9.1")).values()
    assert (plain.title, plain.is_preferred, plain.diagnostics[0].code) == ("Replace with 3.2", True, "contradiction")
    editor.apply(cited.edit)
    assert editor.texts["report.md"] == LINK + '📈 Churn was <cite source="churn_rate">3.2%</cite>.\n'
    assert await editor.findings("report.md") == []


async def test_an_edit_names_the_version_it_was_made_for(editor):
    editor.open("report.md", LINK + "Churn was 3.2%.\n")
    editor.replace("report.md", "3.2", "9.1")
    action = (await editor.actions("report.md", "9.1"))["Replace with 3.2"]
    assert action.edit.document_changes[0].text_document.version == 2


async def test_a_right_figure_can_be_cited(editor):
    editor.open("report.md", LINK + "Churn was 3.2%.\n")
    await editor.fix("report.md", "3.2", "Cite churn_rate")
    assert '<cite source="churn_rate">3.2%</cite>' in editor.texts["report.md"]


@pytest.mark.parametrize("title", ["Accept as a figure from outside", "Ignore this sentence", "Ignore unsourced"])
async def test_a_finding_can_be_waved_through(editor, title):
    editor.open("report.md", LINK + "We signed 847 resellers. Churn was 9.1%.\n")
    await editor.fix("report.md", "847", title)
    assert await editor.findings("report.md") == [("contradiction", "9.1")]


async def test_a_figure_can_be_told_what_it_means(editor):
    editor.open("report.md", LINK + "The median LCOH of DH is 75.2.\n")
    await editor.fix("report.md", "75.2", "This figure means lcoh_hp_median")
    assert '<cite source="lcoh_hp_median">82.5</cite>' in editor.texts["report.md"]


async def test_a_cited_figure_is_inserted_at_the_cursor_ranked_by_the_sentence(any_editor):
    editor = any_editor
    editor.open("report.md", LINK + "📈 Our gross margin was\n")
    assert await editor.actions("report.md", "was|", automatic=True) == {}
    await editor.fix("report.md", "was|", "Insert")
    assert editor.texts["report.md"].endswith('was <cite source="gross_margin">61.4%</cite>\n')


async def test_a_name_is_remembered_in_a_new_config(editor):
    editor.open("report.md", LINK + "The Weststadt scheme has a median LCOH of 75.2.\n")
    await editor.fix("report.md", "75.2", "Remember “Weststadt scheme” as a name for dh")
    assert tomllib.loads(editor.texts["tieout.toml"]) == {"terms": {"dh": ["Weststadt scheme"]}}
    editor.replace("report.md", "75.2", "82.5")
    assert await editor.findings("report.md") == [("contradiction", "82.5")]


async def test_selected_words_are_remembered_in_the_config_as_it_is_written(editor):
    config = '# Our data 📈\r\nkpis = ["kpis.json"]\r\n\r\n[terms]\r\nhp = "pumps"  # short\r\n'
    editor.write("tieout.toml", config)
    editor.open("report.md", "The Weststadt scheme has a median LCOH of 75.2.\n")
    await editor.fix("report.md", "Weststadt", "Remember “Weststadt” as a name for dh", select=True)
    assert editor.texts["tieout.toml"] == config + 'dh = ["Weststadt"]\r\n'


@pytest.mark.parametrize(
    ("file", "content", "names"),
    [
        ("tieout.toml", 'kpis = "a.json"', []),
        ("tieout.toml", 'terms = { hp = "pumps" }\n[units]\na = "EUR"\n', []),
        ("tieout.toml", 'terms.dh = "grid"\n', ["grid"]),
        ("tieout.toml", '[terms]\ndh = [\n  "grid", # old\n]\n', ["grid"]),
        ("pyproject.toml", '[tool.tieout]\nkpis = "a.json"\n\n[tool.ruff]\nfix = true\n', []),
        ("pyproject.toml", '[tool.tieout]\nkpis = "a"\n[project]\nname = "x"\n[tool.tieout.units]\na = "t"\n', []),
    ],
)
def test_a_name_joins_the_terms_however_they_are_written(file, content, names):
    expected, words = tomllib.loads(content), 'the "new" grid\\'
    table = expected["tool"]["tieout"] if file == "pyproject.toml" else expected
    table.setdefault("terms", {})["dh"] = [*names, words]
    assert tomllib.loads(with_name(content, Name(words, "dh"), file)) == expected


async def test_an_unlinked_document_is_offered_the_file_that_explains_it(editor):
    editor.write("docs/other.json", {"height_m": 12.5})
    editor.write("docs/broken.json", "{")
    editor.open("docs/report.md", "Churn was 3.2%. Gross margin was 55.5%.\n")
    assert await editor.actions("docs/report.md", "Churn", automatic=True) == {}
    actions = await editor.actions("docs/report.md", "Churn")
    assert list(actions) == ["Link a KPI file: ../kpis.json (explains 1 of 2 figures)"]
    editor.apply(actions.popitem()[1].edit)
    assert await editor.findings("docs/report.md") == [("contradiction", "55.5")]


async def test_a_link_to_a_renamed_file_is_mended_in_place(editor):
    editor.open("report.md", "---\nkpis: old.json\n---\n\nChurn was 3.2%.\n")
    await editor.fix("report.md", "old.json", "Link a KPI file: kpis.json")
    assert editor.texts["report.md"] == "---\nkpis: kpis.json\n---\n\nChurn was 3.2%.\n"


async def test_fix_all_updates_every_stale_figure_and_nothing_else(any_editor):
    editor = any_editor
    await rerun(editor)
    assert "Update all stale figures (2)" in await editor.actions("report.md", "3.2", only=["quickfix"], automatic=True)
    await editor.fix("report.md", "Gross", "Update all", only=["source.fixAll"])
    assert editor.texts["report.md"] == REPORT.replace("3.2", "4.1").replace("12,480", "13,007")
    assert await editor.findings("report.md") == []


async def test_fix_on_save_is_withheld_until_the_user_opts_in(editor):
    await rerun(editor)
    assert await editor.actions("report.md", "Gross", only=FIX_ALL, automatic=True) == {}
    editor.configure(fixOnSave=True)
    [action] = (await editor.actions("report.md", "Gross", only=FIX_ALL, automatic=True)).values()
    assert [action.kind] == FIX_ALL


async def test_a_client_that_states_no_capabilities_gets_plain_edits(folder):
    async with editing(folder, "bare") as editor:
        editor.open("report.md", LINK + "Churn was 9.1%.\n")
        action = (await editor.actions("report.md", "9.1"))["Replace with 3.2"]
        assert [edit.new_text for edit in action.edit.changes[editor.uri("report.md")]] == ["3.2"]
