from ast import literal_eval
from contextlib import asynccontextmanager

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from assist_support import DATA, SURVEY, Raw, judgement, proposal
from lsp_support import editing, until
from project_support import write

RESELLERS = "We signed 912 resellers."
STAFF = {"active_customers": 12480, "churn_rate": 0.032}


@pytest.fixture
def session(tmp_path, service):
    @asynccontextmanager
    async def start(enabled=True, data=DATA, profile="vscode", **options):
        config = 'kpis = "data.json"\nsources = "notes/*"'
        write(tmp_path, {"tieout.toml": config, "data.json": data, "notes/survey.md": SURVEY})
        options["assist"] = {"enabled": enabled, **service.settings}
        async with editing(tmp_path, profile, options=options) as editor:

            @editor.client.feature(types.WORKSPACE_APPLY_EDIT)
            def apply(params):
                editor.apply(params.edit)
                return types.ApplyWorkspaceEditResult(applied=True)

            yield editor

    return start


async def run_action(editor, words, title):
    # lsprotocol takes an action that has a command for a bare command, and keeps the inner one as its repr.
    command = literal_eval((await editor.actions("a.md", words))[title].command)
    params = types.ExecuteCommandParams(command["command"], command["arguments"])
    await editor.client.workspace_execute_command_async(params)


async def hover(editor, words):
    params = types.HoverParams(editor.id("a.md"), editor.at("a.md", words))
    return (await editor.client.text_document_hover_async(params)).contents.value


async def test_the_model_is_asked_on_save_after_the_rules_have_spoken(session, service):
    service.respond = lambda call: service.released.wait() and {"answers": [{"id": 1, **proposal("912", "kappa")}]}
    async with session() as editor:
        editor.open("a.md", "We signed 900 resellers.")
        editor.replace("a.md", "900", "912")
        assert await editor.findings("a.md") == [("unsourced", "912")]
        assert not service.calls
        editor.save("a.md")
        await until(lambda: service.calls)
        assert "Unsourced" in await hover(editor, "912")
        service.released.set()
        (diagnostic,) = await editor.comes_to("a.md", ["contradiction"])
        assert (diagnostic.severity, diagnostic.message[:9]) == (types.DiagnosticSeverity.Warning, "Assisted:")
        assert not await editor.actions("a.md", "912", only=["source.fixAll.tieout"])
        editor.configure(assist={"enabled": False})
        await editor.comes_to("a.md", ["unsourced"])


async def test_typing_cancels_the_review(session, service):
    def respond(call):
        (item,) = call.data["items"]
        is_first = "912" in item["sentence"]
        return (not is_first or service.released.wait()) and {"answers": [{"id": 1, **proposal("913", "kappa")}]}

    service.respond = respond
    async with session() as editor:
        editor.configure(assist={"enabled": True, **service.settings, "concurrency": 1})
        editor.open("a.md", RESELLERS)
        editor.save("a.md")
        await until(lambda: service.calls)
        editor.replace("a.md", "912", "913")
        editor.save("a.md")
        (diagnostic,) = await editor.comes_to("a.md", ["contradiction"])  # the one slot was given up
        assert "913" in diagnostic.message


@pytest.mark.parametrize("options", [{"enabled": False}, {"enabled": "true"}, {"trusted": False}])
async def test_nothing_is_sent_while_it_is_off(session, service, options):
    async with session(**options) as editor:
        editor.open("a.md", RESELLERS)
        editor.save("a.md")
        assert not [title for title in await editor.actions("a.md", "We") if "model" in title]
        where = types.Range(types.Position(0, 0), types.Position(0, 0))
        with pytest.raises(JsonRpcException, match="is off"):
            await editor.command("rewrite", "a.md", range=where)
    assert not service.calls


async def test_a_fault_is_told_once(session, service):
    service.respond = lambda call: Raw(500)
    async with session() as editor:
        editor.open("a.md", RESELLERS)
        for saves in (1, 2, 3):
            editor.save("a.md")
            await until(lambda saves=saves: len(service.calls) == saves and editor.client.messages)
        assert await editor.findings("a.md") == [("unsourced", "912")]
        assert ["HTTP 500" in each.message for each in editor.client.messages] == [True]


async def test_a_traced_figure_has_a_hover_a_definition_and_a_citation_with_no_model(session):
    async with session(enabled=False) as editor:
        editor.open("a.md", "Digging takes 14 months.")
        assert await editor.findings("a.md") == []
        assert "notes/survey.md:5 says “Digging will take 14 months.”" in await hover(editor, "14")
        params = types.DefinitionParams(editor.id("a.md"), editor.at("a.md", "14"))
        (location,) = await editor.client.text_document_definition_async(params)
        assert editor.located(location) == ("notes/survey.md", "Digging will take 14 months.")
        await editor.fix("a.md", "14", "Cite notes/survey.md")
        assert editor.text("a.md") == 'Digging takes <cite source="notes/survey.md">14 months</cite>.'
        assert await editor.findings("a.md") == []
        editor.write("notes/survey.md", "Digging will take 9 months.")
        await editor.comes_to("a.md", ["unsourced"])


async def test_a_hover_tells_evidence_from_fillers(session, service):
    service.answer_sentences({"Retailers": judgement("fear that roadworks")}, evidence=True)
    async with session() as editor:
        editor.open("a.md", "Retailers worry about the roadworks. The pipe needs 912 welds.")
        await editor.diagnostics("a.md")
        editor.save("a.md")
        await until(lambda: len(editor.published) > 2)
        assert "Assisted: notes/survey.md:7 says “Shopkeepers fear" in await hover(editor, "worry")
        assert "Only fills up the candidates, and supports nothing" in await hover(editor, "912")
        await editor.fix("a.md", "worry", "Cite notes/survey.md")
        assert editor.text("a.md").startswith(
            '<cite source="notes/survey.md">Retailers worry about the roadworks.</cite>'
        )


async def test_a_question_is_answered_from_templates_with_no_model(session, service):
    async with session(enabled=False, data=STAFF) as editor:
        editor.open("a.md", "**What is our churn?**\r\n\r\nThe end.\r\n")
        await run_action(editor, "churn", "Draft an answer from the data")
        answer = 'The figure for churn rate is <cite source="churn_rate">3.2%</cite>.'
        assert editor.text("a.md") == f"**What is our churn?**\r\n\r\n{answer}\r\n\r\nThe end.\r\n"
    assert not service.calls


async def test_a_rewrite_corrects_cites_and_keeps_every_figure(session, service):
    attempts = iter(["Churn was {a}.", "Churn was {a}. Digging takes {b}, and we signed {c} resellers."])
    service.respond = lambda call: {"paragraph": next(attempts)}
    async with session(data=STAFF) as editor:
        editor.open(
            "a.md", '**Churn** was <cite source="churn_rate">4.1%</cite>. Digging takes 14 months. ' + RESELLERS
        )
        await run_action(editor, "was", "Rewrite this paragraph with the model")
        assert editor.text("a.md") == (
            'Churn was <cite source="churn_rate">3.2%</cite>. '
            'Digging takes <cite source="notes/survey.md">14 months</cite>, and we signed 912 resellers.'
        )
        await until(lambda: editor.client.messages)
        assert editor.client.messages[0].message == "missing calculation: 912"


async def test_a_rewrite_that_lies_or_would_lose_something_is_not_inserted(session, service):
    service.respond = lambda call: {"paragraph": "Churn was {a}, down from 9%."}
    text = "Churn was 3.2%.\n\nSee [the log](log.md) for churn.\n\nRun `make` first.\n\nIt is so <!-- a note --> small."
    async with session(data=STAFF) as editor:
        editor.open("a.md", text)
        with pytest.raises(JsonRpcException, match=r"Nothing was inserted: .* 9 is a number"):
            await run_action(editor, "was", "Rewrite this paragraph with the model")
        for words in ("See", "Run", "It is"):
            assert "Rewrite this paragraph with the model" not in await editor.actions("a.md", words)
        assert editor.text("a.md") == text
