import asyncio
import json

from lsp_support import KPIS, LINK, editing, until
from project_support import commit_all, posix_only, write

REPORT = LINK + "Churn was 3.2%.\n"
RERUN = KPIS | {"churn_rate": 0.041}
NOTICED_SECONDS = 0.4  # some looks of the server at the disk, and well within its grace


async def passing(editor, text=REPORT):
    editor.open("report.md", text)
    assert await editor.findings("report.md") == []


def codes_so_far(editor):
    return {each.code for params in editor.published for each in params.diagnostics}


async def test_a_figure_stays_stale_over_several_reruns(any_editor):
    editor = any_editor
    await passing(editor)
    for value in (0.041, 0.057):
        editor.write("kpis.json", KPIS | {"churn_rate": value})
        await until(
            lambda value=value: any(str(value) in each.message for each in editor.pushed("report.md").diagnostics)
        )
        assert await editor.findings("report.md") == [("stale", "3.2")]


async def test_a_change_that_the_clients_watcher_misses_is_still_seen(editor):
    await passing(editor)
    await until(lambda: editor.watchers)
    write(editor.folder, {"kpis.json": RERUN})
    await editor.comes_to("report.md", ["stale"])


async def test_after_a_restart_git_gives_the_baseline_but_only_if_trusted(folder):
    commit_all(folder)
    write(folder, {"kpis.json": RERUN})
    for options, code in [({}, "stale"), ({"trusted": False}, "contradiction")]:
        async with editing(folder, options=options) as editor:
            editor.open("report.md", REPORT)
            assert await editor.findings("report.md") == [(code, "3.2")]


@posix_only
async def test_an_untrusted_workspace_reads_nothing_outside_itself(folder):
    write(folder, {"inner/own.json": KPIS})
    (folder / "inner/alias.json").symlink_to(folder / "kpis.json")
    async with editing(folder, options={"trusted": False}, folders=("inner",)) as editor:
        for number, link in enumerate(["../kpis.json", "../*.json", "alias.json", folder / "kpis.json"]):
            editor.open(f"inner/{number}.md", f"<!-- tieout: kpis={link} -->\n\nChurn was 9.1%.\n")
            [found] = await editor.diagnostics(f"inner/{number}.md")
            assert (found.code, "outside the workspace" in found.message) == ("broken-link", True)
        editor.open("inner/new.md", "Churn was 3.2%.\n")
        assert [each["path"] for each in await editor.command("linkCandidates", "inner/new.md")] == ["own.json"]


async def test_a_half_written_file_raises_nothing(folder):
    async with editing(folder, "neovim") as editor:
        await passing(editor)
        for part in ("", json.dumps(RERUN)[:40]):
            editor.write("kpis.json", part)
            await asyncio.sleep(NOTICED_SECONDS)
        editor.write("kpis.json", RERUN)
        await editor.comes_to("report.md", ["stale"])
        assert codes_so_far(editor) == {"stale"}


async def test_a_table_that_is_cut_short_raises_nothing(folder):
    rows = ["metric,value\n", "active_customers,12480\n", "churn_rate,0.032\n"]
    async with editing(folder, "neovim") as editor:
        editor.write("kpis.csv", "".join(rows))
        await passing(editor, REPORT.replace(".json", ".csv"))
        editor.write("kpis.csv", "".join(rows[:2]))
        await asyncio.sleep(NOTICED_SECONDS)
        editor.write("kpis.csv", "".join(rows).replace("0.032", "0.041"))
        await editor.comes_to("report.md", ["stale"])
        assert [len(each.diagnostics) for each in editor.published] == [0, 1]


async def test_a_file_that_stays_broken_is_reported_on_the_link_and_on_its_line(editor):
    await passing(editor)
    editor.write("kpis.json", '{\n"churn_rate": 0.032,\n"oops" 1}')
    [on_link] = await editor.comes_to("report.md", ["broken-link"])
    [on_data] = await editor.comes_to("kpis.json", ["broken-link"])
    assert (on_link.message.startswith("kpis.json:3: "), on_data.range.start.line) == (True, 2)
    editor.write("kpis.json", KPIS)
    await editor.comes_to("report.md", [])
    await editor.comes_to("kpis.json", [])


async def test_data_that_is_renamed_away_and_back(folder):
    async with editing(folder, "neovim") as editor:
        await passing(editor)
        (folder / "kpis.json").rename(folder / "moved.json")
        await editor.comes_to("report.md", ["broken-link"])
        (folder / "moved.json").rename(folder / "kpis.json")
        await editor.comes_to("report.md", [])


async def test_unsaved_edits_to_the_data_count_until_they_are_dropped(any_editor):
    editor = any_editor
    await passing(editor)
    editor.open("kpis.json", language="json")
    editor.replace("kpis.json", "0.032", "0.041")
    await editor.comes_to("report.md", ["stale"])
    editor.close("kpis.json")
    await editor.comes_to("report.md", [])


async def test_an_open_data_file_with_no_edits_does_not_hide_a_rerun(editor):
    editor.open("kpis.json", language="json")
    await passing(editor)
    editor.write("kpis.json", RERUN)
    await editor.comes_to("report.md", ["stale"])


async def test_the_config_is_reloaded_when_it_appears_and_changes(any_editor):
    editor = any_editor
    await passing(editor, "Churn was 9.1%.\n")
    editor.write("tieout.toml", 'kpis = "kpis.json"\n')
    await editor.comes_to("report.md", ["contradiction"])
    editor.write("tieout.toml", 'kpis = "kpis.json"\n[severity]\ncontradiction = "off"\n')
    await editor.comes_to("report.md", [])


async def test_a_single_file_needs_no_workspace(folder):
    async with editing(folder, folders=()) as editor:
        editor.open("report.md", LINK + "Churn was 9.1%.\n")
        editor.open("untitled:Untitled-1", LINK + "Churn was 9.1%.\n")
        assert await editor.findings("report.md") == [("contradiction", "9.1")]
        assert "save the document" in (await editor.diagnostics("untitled:Untitled-1"))[0].message


async def test_an_untitled_document_links_from_the_workspace_in_its_languages_syntax(editor):
    editor.open("untitled:Untitled-1", "% tieout: kpis=kpis.json\n\nChurn was 9.1\\%.\n", "latex")
    assert await editor.findings("untitled:Untitled-1") == [("contradiction", "9.1")]


async def rerun_with_closed_reports(editor):
    editor.write("affected.md", REPORT)
    editor.write("untouched.md", LINK + "Gross margin was 61.4%.\n")
    editor.write("wrong_before.md", LINK + "Gross margin was 55.5%.\n")
    await passing(editor)
    editor.write("kpis.json", RERUN)


async def test_vs_code_hears_which_unopened_reports_a_rerun_affects(folder):
    async with editing(folder, options={"vscode": True}) as editor:
        await rerun_with_closed_reports(editor)
        assert await until(lambda: editor.affected) == [{"uris": [editor.uri("affected.md")]}]
        editor.open("affected.md")
        assert await editor.findings("affected.md") == [("stale", "3.2")]


async def test_other_editors_get_a_message_for_each_rerun(folder):
    async with editing(folder, "neovim") as editor:
        await rerun_with_closed_reports(editor)
        await until(lambda: editor.client.messages)
        editor.close("report.md")
        editor.write("kpis.json", RERUN | {"gross_margin": 0.555})
        await until(lambda: len(editor.client.messages) == 2)
        assert [each.message.rpartition(" affects ")[2] for each in editor.client.messages] == [
            "1 unopened report: affected.md",
            "1 unopened report: untouched.md",
        ]
