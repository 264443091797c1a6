from lsprotocol import types

from lsp_support import LINK


async def definitions(editor, name, words):
    await editor.diagnostics(name)
    params = types.DefinitionParams(editor.id(name), editor.at(name, words))
    return [editor.located(each) for each in await editor.client.text_document_definition_async(params) or ()]


async def references(editor, name, words):
    params = types.ReferenceParams(types.ReferenceContext(False), editor.id(name), editor.at(name, words))
    return sorted(editor.located(each) for each in await editor.client.text_document_references_async(params))


async def test_a_figure_leads_to_its_value(any_editor):
    editor = any_editor
    editor.write("kpis.json", '{"📈": "č", "churn_rate": 0.032}')
    editor.open("report.md", LINK + '📈 Churn was 3.2%.\n\nIt is <cite source="churn_rate">3%</cite>.\n')
    assert await definitions(editor, "report.md", "3.2") == [("kpis.json", "0.032")]
    assert await definitions(editor, "report.md", "churn_|rate") == [("kpis.json", "0.032")]
    assert await definitions(editor, "report.md", "was") == []


async def test_a_calculated_figure_leads_to_its_formula_and_counts_as_a_use_of_its_inputs(editor):
    editor.write("tieout.toml", 'kpis = "kpis.json"\n[calculations]\nsaving = "lcoh_hp_median - lcoh_dh_median"\n')
    editor.open("report.md", 'It saves <cite source="saving">7.3</cite>.\n')
    editor.open("kpis.json", language="json")
    assert await definitions(editor, "report.md", "7.3") == [("tieout.toml", '"lcoh_hp_median - lcoh_dh_median"')]
    assert await references(editor, "kpis.json", "75.2") == [("report.md", "7.3")]


async def test_a_value_leads_to_its_uses_in_open_and_closed_reports(any_editor):
    editor = any_editor
    editor.write("kpis.json", '{"📈📈📈📈": "č", "churn_rate": 0.032, "gross_margin": 0.614}')
    editor.write("other.json", {"churn_rate": 0.032})
    editor.write("old/closed.md", "<!-- tieout: kpis=../kpis.json -->\n\n📈 Churn was 9.1%. Gross margin was 61.4%.\n")
    editor.write("elsewhere.md", "<!-- tieout: kpis=other.json -->\n\nChurn was 3.2%.\n")
    editor.write("unlinked.md", "Churn was 3.2%.\n")
    editor.open("report.md", LINK)
    editor.splice("report.md", (len(LINK), len(LINK), "Churn was 3.2%.\n"))
    editor.open("kpis.json", language="json")
    uses = [("old/closed.md", "9.1%"), ("report.md", "3.2%")]
    assert await references(editor, "kpis.json", "0.03|2") == uses
    assert await references(editor, "report.md", "3.2") == uses
