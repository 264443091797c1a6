from lsprotocol import types

from lsp_support import KPIS, LINK, editing, until

REPORT = LINK + "📈 Churn was 3.2%. Gross margin was 55.5%. Revenue was $48.2\nmillion.\n"


async def marked(editor):
    data = (
        await editor.client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(editor.id("report.md")))
    ).data
    line = column = 0
    words = []
    for down, right, length in zip(data[::5], data[1::5], data[2::5], strict=True):
        line, column = line + down, right if down else column + right
        words.append(
            editor.words("report.md", types.Range(types.Position(line, column), types.Position(line, column + length)))
        )
    return words


async def hints(editor):
    whole = types.Range(types.Position(0, 0), types.Position(99, 0))
    found = await editor.client.text_document_inlay_hint_async(types.InlayHintParams(editor.id("report.md"), whole))
    return [(hint.label, hint.position) for hint in found]


async def test_verified_figures_are_tokens_until_a_rerun_changes_them(any_editor):
    editor = any_editor
    editor.open("report.md", REPORT)
    assert await marked(editor) == ["3.2%", "$48.2", "million"]
    editor.write("kpis.json", KPIS | {"churn_rate": 0.041})
    await until(lambda: "tokens" in editor.refreshed)
    assert await marked(editor) == ["$48.2", "million"]
    editor.configure(markVerified=False)
    assert await marked(editor) == []


async def test_vs_code_keeps_its_own_colours(folder):
    async with editing(folder, options={"vscode": True}) as editor:
        assert editor.server.semantic_tokens_provider is None


async def test_inlay_hints_name_the_facts_once_switched_on(folder):
    async with editing(folder, "neovim") as editor:
        editor.open("report.md", REPORT)
        assert await hints(editor) == []
        editor.configure(inlayHints=True)
        await until(lambda: "hints" in editor.refreshed)
        places = [editor.at("report.md", words) for words in ("3.2%|", "million|")]
        assert await hints(editor) == list(zip(["churn_rate", "revenue_usd"], places, strict=True))
