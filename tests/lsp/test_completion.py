import pytest
from lsprotocol import types

from lsp_support import LINK

CITED = '<cite source="gross_margin">61.4%</cite>'


async def complete(editor, typed, name="report.md"):
    """`typed` has a `|` at the cursor."""
    editor.open(name, LINK + typed.replace("|", "") + "\n")
    await editor.diagnostics(name)
    params = types.CompletionParams(editor.id(name), editor.at(name, typed))
    found = await editor.client.text_document_completion_async(params)
    return list(found.items) if found else []


async def accept_first(editor, typed):
    item, *_ = await complete(editor, typed)
    editor.apply_edits("report.md", [item.text_edit, *(item.additional_text_edits or ())])
    return editor.texts["report.md"].removeprefix(LINK).rstrip()


async def test_at_inserts_the_cited_figure_that_the_sentence_calls_for(any_editor):
    assert await accept_first(any_editor, "📈 Gross margin was @|.") == f"📈 Gross margin was {CITED}."
    assert await any_editor.findings("report.md") == []


async def test_what_follows_the_at_narrows_the_list(editor):
    items = await complete(editor, "Heat pumps cost @lcoh_|")
    assert [(item.label, item.detail) for item in items] == [("lcoh_hp_median", "82.5"), ("lcoh_dh_median", "75.2")]
    assert {item.filter_text for item in items} == {"@lcoh_"}
    assert items[0].text_edit.new_text == '<cite source="lcoh_hp_median">82.5</cite>'


async def test_a_citation_is_completed_however_much_of_it_is_typed(editor):
    for rest in ('"|', '"gro|"', '"|"></cite>', '"gro|ss">61.4%</cite>'):
        assert await accept_first(editor, f"Gross margin was <cite source={rest}.") == f"Gross margin was {CITED}."
        editor.close("report.md")
        editor.published.clear()


async def test_it_stays_out_of_the_way(editor):
    ordinary = [
        "Write to anna@|",
        "See example.org/@|",
        "As [@|] shows",
        "As [@smith; @|] show",
        "See @fig-|",
        "Ask @nobody|",
        "Use `x @|` here",
        "```\n@|\n```",
        'She said "|',
        "Churn was |",
    ]
    for number, typed in enumerate(ordinary):
        assert await complete(editor, typed, f"{number}.md") == [], typed


@pytest.mark.parametrize(("style", "written"), [("footnote", "61.4%[^gross_margin]."), ("plain", "61.4%.")])
async def test_the_citation_is_in_the_projects_style(editor, style, written):
    editor.write("tieout.toml", f'citation_style = "{style}"\n')
    first, *rest = (await accept_first(editor, "Gross margin was @|.")).split("\n\n")
    assert first == f"Gross margin was {written}"
    assert [line.startswith("[^gross_margin]: ") for line in rest] == [True] * (style == "footnote")
