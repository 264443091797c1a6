import pyromark
from lsprotocol import types

from lsp_support import LINK, editing

PAY_RISE = {
    "id": "pay_rise",
    "cost_czk": 57500000,
    "formula": "11,500 * 5,000 CZK",
    "assumptions": ["all staff get it"],
    "sources": ["MF"],
}
CITED = LINK + 'It costs <cite source="pay_rise">57.5 million CZK</cite>.\n'


async def hover(editor, words):
    params = types.HoverParams(editor.id("report.md"), editor.at("report.md", words))
    return await editor.client.text_document_hover_async(params)


async def opened(editor, text):
    editor.open("report.md", text)
    await editor.diagnostics("report.md")


async def test_a_figure_shows_its_verdict_fact_full_value_and_place(any_editor):
    await opened(any_editor, LINK + "📈 Revenue was $48.2 million.\n")
    found = await hover(any_editor, "48.2 mil|lion")
    assert any_editor.words("report.md", found.range) == "$48.2 million"
    assert found.contents.value.startswith("**Supported**")
    assert all(part in found.contents.value for part in ("`revenue_usd`", "48,213,000", "`kpis.json:8`"))
    assert await hover(any_editor, "Rev|enue") is None


async def test_a_worded_claim_shows_both_sides(editor):
    await opened(editor, LINK + "Heat pumps come cheaper than district heating.\n")
    value = (await hover(editor, "cheap|er")).contents.value
    assert all(part in value for part in ("**Contradicted**", "`75.2`", "`82.5`"))


async def test_a_calculation_result_shows_formula_assumptions_and_source(editor):
    editor.write("kpis.json", {"calculations": [PAY_RISE], "sources": {"MF": {"title": "State budget", "year": 2025}}})
    await opened(editor, CITED)
    value = (await hover(editor, "57.5")).contents.value
    assert all(part in value for part in ("`11,500 * 5,000 CZK`", "`all staff get it`", "`State budget, 2025`"))


async def test_text_from_the_data_stays_text(editor):
    markup = "`` ![x](http://example.org/x) <img src=x>\n\n# [run](command:quit) `"
    editor.write("kpis.json", {"calculations": [PAY_RISE | {"assumptions": [markup], "sources": [markup]}]})
    await opened(editor, CITED)
    page = pyromark.html((await hover(editor, "57.5")).contents.value)
    assert "[run](command:quit)" in page
    assert not any(tag in page for tag in ("<img", "<a", "<h1"))


async def test_a_client_without_markdown_gets_plain_text(folder):
    async with editing(folder, "bare") as editor:
        await opened(editor, LINK + "We signed 847 resellers.\n")
        contents = (await hover(editor, "847")).contents
        assert (contents.kind, contents.value.splitlines()[0]) == (types.MarkupKind.PlainText, "Unsourced")
        assert "`" not in contents.value
