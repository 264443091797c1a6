import asyncio

from lsprotocol import types

from lsp_support import KPIS, LINK, editing, until


async def test_a_wrong_figure_is_marked_and_points_into_the_data(any_editor):
    editor = any_editor
    editor.write("kpis.json", '{"název 📈": "č", "churn_rate": 0.032, "gross_margin": 0.614}')
    editor.open("report.md", LINK + "📈 Churn was 9.1%.\n")
    [found] = await editor.diagnostics("report.md")
    assert (found.source, found.code, found.severity) == ("tieout", "contradiction", types.DiagnosticSeverity.Error)
    assert found.range.start == types.Position(2, {"utf-16": 13, "utf-8": 15}[editor.encoding])
    [related] = found.related_information
    assert editor.located(related.location) == ("kpis.json", "0.032")
    assert "churn_rate" in found.message


async def test_only_the_wrong_one_of_two_equal_figures_is_marked(editor):
    editor.open("report.md", LINK + "Churn was 3.2%, as planned. Gross margin was 3.2%.\n")
    [found] = await editor.diagnostics("report.md")
    assert found.range.start == editor.at("report.md", "margin was |3.2")


async def test_an_edit_after_a_unicode_line_separator_lands_on_its_line(any_editor):
    editor = any_editor
    editor.open("report.md", LINK + "A\u2028B\fC\n\n📈 Churn was 9.1%.\n")
    assert await editor.findings("report.md") == [("contradiction", "9.1")]
    editor.replace("report.md", "9.1", "3.2")
    assert await editor.findings("report.md") == []
    assert (await editor.status("report.md"))["supported"] == 1


async def test_a_fix_keeps_the_byte_order_mark_and_line_endings(any_editor):
    editor, text = any_editor, "\ufeff---\r\nkpis: kpis.json\r\n---\r\n\r\nChurn\r\nwas **9.1**%.\r\n"
    editor.open("report.md", text)
    await editor.fix("report.md", "9.1", "Replace with 3.2")
    assert editor.texts["report.md"] == text.replace("9.1", "3.2")


async def test_closing_right_after_an_edit_clears_and_nothing_follows(editor):
    editor.open("report.md", LINK + "Churn was 9.1%.\n")
    await editor.comes_to("report.md", ["contradiction"])
    editor.replace("report.md", "9.1", "8.1")
    editor.close("report.md")
    editor.open("other.md", LINK + "Churn was 3.2%.\n")
    editor.replace("other.md", "3.2", "7.7")
    await editor.comes_to("other.md", ["contradiction"])  # its pause began after that of the closed document
    assert [len(each.diagnostics) for each in editor.published if each.uri == editor.uri("report.md")] == [1, 0]


async def test_typing_is_checked_once_it_pauses(editor):
    editor.open("report.md", LINK + "Churn was 3.2%.\n")
    await editor.diagnostics("report.md")
    for old, new in [("3.2", "4.2"), ("4.2", "5.2"), ("5.2", "6.2")]:
        editor.replace("report.md", old, new)
    assert await editor.findings("report.md") == [("contradiction", "6.2")]
    assert [each.version for each in editor.published] == [1, 4]


async def test_a_document_with_no_link_gets_nothing(editor):
    editor.open("notes.md", "Churn was 9.1%.\n")
    assert await editor.findings("notes.md") == []
    assert (await editor.status("notes.md"))["linked"] is False
    assert editor.watchers == []


async def test_a_config_does_not_make_every_plain_file_a_report(editor):
    editor.write("tieout.toml", 'kpis = ["kpis.json"]\n')
    editor.open("run.log", "Churn was 9.1%.\n", "plaintext")
    editor.open("notes.txt", "Churn was 9.1%.\n", "plaintext")
    assert await editor.findings("run.log") == []
    assert await editor.findings("notes.txt") == [("contradiction", "9.1")]


async def test_a_missing_file_is_one_finding_on_the_link(editor):
    editor.open("report.md", "<!-- tieout: kpis=gone.json -->\n\nChurn was 9.1%.\n")
    assert await editor.findings("report.md") == [("broken-link", "gone.json")]
    editor.write("gone.json", KPIS)
    await editor.comes_to("report.md", ["contradiction"])


async def test_a_client_that_pulls_is_not_pushed_to_and_hears_of_a_rerun(folder):
    async with editing(folder, "pulling") as editor:
        editor.open("report.md", LINK + "Churn was 3.2%.\n")
        assert await editor.findings("report.md") == []
        editor.write("kpis.json", KPIS | {"churn_rate": 0.041})
        await until(lambda: editor.client.diagnostic_refresh_count)
        assert await editor.findings("report.md") == [("stale", "3.2")]
        assert editor.published == []


async def test_a_pull_that_an_edit_overtakes_is_answered_for_the_new_text(folder):
    async with editing(folder, "pulling") as editor:
        editor.open("report.md", LINK + "Churn was 3.2%.\n")
        await editor.diagnostics("report.md")
        editor.replace("report.md", "3.2", "9.1")
        pull = asyncio.create_task(editor.diagnostics("report.md"))
        await asyncio.sleep(0)
        editor.replace("report.md", "Churn", "In all, churn")
        assert [editor.words("report.md", each.range) for each in await pull] == ["9.1"]


async def test_a_client_that_cannot_be_told_to_pull_again_is_pushed_to(folder):
    async with editing(folder, "neovim") as editor:
        assert editor.server.diagnostic_provider is None
        editor.open("report.md", LINK + "Churn was 9.1%.\n")
        pushed = await editor.diagnostics("report.md")
        pulled = await editor.client.text_document_diagnostic_async(
            types.DocumentDiagnosticParams(editor.id("report.md"))
        )
        assert list(pulled.items) == pushed != []


async def test_findings_are_capped_with_errors_first_and_the_rest_counted(editor):
    bad_citations = "".join(f'A <cite source="no_key_{number}">note</cite>.\n\n' for number in range(1000))
    editor.open("report.md", LINK + "We signed 847 resellers.\n\n" * 3 + bad_citations)
    *shown, rest = await editor.diagnostics("report.md")
    assert [each.code for each in shown] == ["bad-citation"] * 1000
    assert rest.message.startswith("3 more findings not shown")


async def test_a_finding_on_the_data_is_shown_there_once_while_a_report_raises_it(editor):
    editor.write("kpis.json", KPIS | {"dh_feasible": True, "hp_feasible": True, "reason_codes": ["ONLY_DH_FEASIBLE"]})
    for name in ("one.md", "two.md"):
        editor.open(name, LINK + "Churn was 3.2%.\n")
        await editor.diagnostics(name)
    [found] = await editor.comes_to("kpis.json", ["contradiction"])
    assert "ONLY_DH_FEASIBLE" in editor.words("kpis.json", found.range)
    editor.close("one.md")
    editor.close("two.md")
    await editor.comes_to("kpis.json", [])
    assert [len(each.diagnostics) for each in editor.published if each.uri == editor.uri("kpis.json")] == [1, 0]


async def test_an_open_config_shows_its_faults_with_no_report_open(editor):
    editor.open("tieout.toml", 'kpis = ["kpis.json"]\nincluded = ["*.md"]\n', "toml")
    [found] = await editor.comes_to("tieout.toml", ["broken-link"])
    assert found.range.start.line == 1
    editor.replace("tieout.toml", "included", "include")
    await editor.comes_to("tieout.toml", [])


async def test_status_counts_the_claims_and_gives_the_verified_ranges(any_editor):
    editor = any_editor
    editor.open("report.md", LINK + "📈 Churn was 3.2%. Gross margin was 55.5%.\n\nWe signed 847 resellers.\n")
    status = await editor.status("report.md")
    counts = [status[name] for name in ("linked", "supported", "contradicted", "unsourced", "unverified")]
    assert counts == [True, 1, 1, 1, 0]
    assert [editor.words("report.md", each) for each in status["verifiedRanges"]] == ["3.2%"]
    editor.configure(markVerified=False)
    await until(lambda: editor.statuses[-1]["verifiedRanges"] == [])
