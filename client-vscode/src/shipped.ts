/** The files that come with the extension: the example and the schema. */

import { copyFile, cp, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Position, Uri, ViewColumn, commands, window, type ExtensionContext } from "vscode";

const SCHEMA = "tieout.schema.json";

let exampleFolder: string | undefined;

/** Each window gets a fresh copy to play with. */
export async function openExample(context: ExtensionContext, withData: boolean): Promise<void> {
  if (!exampleFolder) {
    const folder = await mkdtemp(join(tmpdir(), "tieout-example-"));
    await cp(context.asAbsolutePath("dist/example"), folder, { recursive: true });
    exampleFolder = folder;
  }
  const report = Uri.file(join(exampleFolder, "rationale.md"));
  const free = window.tabGroups.activeTabGroup.tabs.length ? ViewColumn.Beside : ViewColumn.Active;
  await window.showTextDocument(report, { preview: false, viewColumn: columnOf(report) ?? free });
  if (!withData) return;
  // Below the report, so that a change to the data is seen to take effect.
  const data = Uri.file(join(exampleFolder, "kpis.json"));
  if (!columnOf(data)) await commands.executeCommand("workbench.action.newGroupBelow");
  await window.showTextDocument(data, { preview: false, viewColumn: columnOf(data) ?? ViewColumn.Active });
}

function columnOf(uri: Uri): ViewColumn | undefined {
  return window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString())?.viewColumn;
}

/** TOML extensions take a contributed schema only from a web address, but they follow a `#:schema` line. */
export async function addSchema(context: ExtensionContext): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor?.document.fileName.endsWith("tieout.toml")) throw new Error("Open a tieout.toml first.");
  await copyFile(context.asAbsolutePath(`dist/${SCHEMA}`), join(dirname(editor.document.fileName), SCHEMA));
  if (!editor.document.getText().startsWith("#:schema")) {
    await editor.edit((edit) => edit.insert(new Position(0, 0), `#:schema ./${SCHEMA}\n`));
  }
}
