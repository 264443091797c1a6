import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lsp_support import KPIS, LINK, editing, until


def as_json(position):
    return {"line": position.line, "character": position.character}


async def test_facts_are_listed_with_their_place_and_use(editor):
    editor.open("report.md", LINK + "Churn was 3.2%.\n\nGross margin was \n")
    listed = await editor.command("facts", "report.md")
    assert (listed["total"], [fact["key"] for fact in listed["facts"]]) == (len(KPIS), list(KPIS))
    [used] = [fact for fact in listed["facts"] if fact["used"]]
    assert (used["key"], used["file"], editor.words("kpis.json", used["location"]["range"])) == (
        "churn_rate",
        "kpis.json",
        "0.032",
    )
    ranked = await editor.command("facts", "report.md", position=as_json(editor.at("report.md", "margin was |")))
    assert ranked["facts"][0]["key"] == "gross_margin"


async def test_a_long_list_of_facts_is_capped_with_the_used_ones_first(editor):
    editor.write("kpis.json", {f"filler_{number}": number for number in range(1500)} | KPIS)
    editor.open("report.md", LINK + '<cite source="churn_rate">3.2%</cite>\n')
    listed = await editor.command("facts", "report.md")
    assert (listed["total"], len(listed["facts"]), listed["facts"][0]["key"]) == (1500 + len(KPIS), 1000, "churn_rate")


async def test_a_fact_is_inserted_with_its_citation(any_editor):
    editor = any_editor
    editor.open("report.md", LINK + "📈 Churn was .\n")
    position = as_json(editor.at("report.md", "was |"))
    editor.apply(await editor.command("insertFact", "report.md", position=position, key="churn_rate"))
    assert editor.texts["report.md"] == LINK + '📈 Churn was <cite source="churn_rate">3.2%</cite>.\n'


async def test_candidates_are_ranked_and_one_is_linked(editor):
    editor.write("a.json", {"churn_rate": 0.032})
    editor.write("package.json", {"churn_rate": 0.032})
    editor.open("report.md", "Churn was 3.2%. Gross margin was 61.4%.\n")
    assert await editor.command("linkCandidates", "report.md") == [
        {"path": "kpis.json", "explained": 2, "figures": 2},
        {"path": "a.json", "explained": 1, "figures": 2},
    ]
    editor.apply(await editor.command("link", "report.md", path="kpis.json"))
    assert (await editor.status("report.md"))["supported"] == 2


async def test_refresh_sees_a_rerun_at_once_and_leaves_the_words_to_the_writer(editor):
    text = LINK + "The median LCOH of DH is 75.2.\n\nDistrict heating is cheaper than heat pumps.\n"
    editor.open("report.md", text)
    assert await editor.findings("report.md") == []
    editor.watchers.clear()
    editor.write("kpis.json", KPIS | {"lcoh_dh_median": 91.44})
    answer = await editor.command("refresh", "report.md")
    assert (answer["count"], answer["message"]) == (1, "Updated 1 figure. That leaves 1 error for you to look at.")
    editor.apply(answer["edit"])
    assert editor.texts["report.md"] == text.replace("75.2", "91.4")
    assert await editor.findings("report.md") == [("contradiction", "cheaper")]


async def test_with_no_baseline_refresh_says_so_and_fixes_only_citations(editor):
    editor.open("report.md", LINK + 'Churn was 9.1%.\n\nThe margin was <cite source="gross_margin">55.5%</cite>.\n')
    answer = await editor.command("refresh", "report.md")
    editor.apply(answer["edit"])
    assert "No earlier version" in answer["message"]
    assert await editor.findings("report.md") == [("contradiction", "9.1")]


async def test_the_report_is_of_the_unsaved_text(editor):
    editor.open("report.md", LINK + "Churn was 3.2%.\n")
    editor.replace("report.md", "Churn", "Happily, churn")
    assert "Happily" in (await editor.command("report", "report.md"))["html"]


async def test_a_command_that_cannot_be_done_says_why(editor):
    editor.open("report.md", LINK)
    editor.open("notes.md", "Hello.\n")
    start = {"line": 0, "character": 0}
    for command, name, argument, message in [
        ("report", "closed.md", {}, "Open a report"),
        ("report", "notes.md", {}, "not linked"),
        ("insertFact", "report.md", {"position": start, "key": "nope"}, "no value for nope"),
        ("insertFact", "report.md", {"position": 3}, "takes one object"),
        ("nope", "report.md", {}, "no command"),
    ]:
        with pytest.raises(JsonRpcException, match=message):
            await editor.command(command, name, **argument)


async def test_a_workspace_check_covers_every_root_and_keeps_closed_reports_up_to_date(folder):
    async with editing(folder, "pulling", folders=("one",)) as editor:
        for root in ("one", "two"):
            editor.write(f"{root}/kpis.json", KPIS)
            editor.write(f"{root}/report.md", LINK + "📈 Churn was 9.1%.\n\nWe signed 847 resellers.\n")
        editor.write("one/unlinked.md", "Churn was 9.1%.\n")
        editor.open("one/open.md", LINK + "Churn was 8.1%.\n")
        added = types.WorkspaceFoldersChangeEvent([types.WorkspaceFolder(editor.uri("two"), "two")], [])
        editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(added))
        assert await editor.command("checkWorkspace") == {"documents": 3, "errors": 3, "warnings": 2}
        assert ["begin", "end"] in [
            [each[0].kind, each[-1].kind] for each in editor.client.progress_reports.values() if each
        ]
        wrong, _ = await editor.comes_to("two/report.md", ["contradiction", "unsourced"])
        assert editor.words("two/report.md", wrong.range) == "9.1"

        editor.open("one/report.md")
        await editor.comes_to("one/report.md", [])  # from now on the client pulls them
        (folder / "two/report.md").unlink()
        await editor.comes_to("two/report.md", [])


async def test_removing_a_folder_clears_its_closed_reports(editor):
    editor.write("report.md", LINK + "Churn was 9.1%.\n")
    await editor.command("checkWorkspace")
    await editor.comes_to("report.md", ["contradiction"])
    removed = types.WorkspaceFoldersChangeEvent([], [types.WorkspaceFolder(editor.uri("."), ".")])
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(removed))
    await editor.comes_to("report.md", [])


@pytest.mark.parametrize("way", ["progress", "request"])
async def test_a_workspace_check_can_be_cancelled(editor, way):
    for number in range(400):
        editor.write(f"{number}.md", LINK + f"Churn was 9.{number}%.\n")
    params = types.ExecuteCommandParams("tieout.server.checkWorkspace", [{}])
    request = asyncio.ensure_future(
        editor.client.protocol.send_request_async(types.WORKSPACE_EXECUTE_COMMAND, params, "id")
    )
    await until(lambda: editor.published)
    [(token, reports)] = editor.client.progress_reports.items()
    if way == "progress":
        editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
    else:
        editor.client.cancel_request(types.CancelParams("id"))
    with pytest.raises(JsonRpcException, match="cancel"):
        await request
    editor.open("last.md", LINK)
    await editor.diagnostics("last.md")
    assert reports[-1].kind == "end"
    assert len(editor.published) < 400
