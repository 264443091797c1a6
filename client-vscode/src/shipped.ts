/** The files that come with the extension: the example and the schema. */

import { copyFile, cp, mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Position, Uri, ViewColumn, window, type ExtensionContext } from "vscode";

const SCHEMA = "tieout.schema.json";

let exampleFolder: string | undefined;

/** Each window gets a fresh copy to play with. */
export async function openExample(context: ExtensionContext, file = "rationale.md"): Promise<void> {
  if (!exampleFolder) {
    const folder = await mkdtemp(join(tmpdir(), "tieout-example-"));
    await cp(context.asAbsolutePath("dist/example"), folder, { recursive: true });
    exampleFolder = folder;
  }
  const uri = Uri.file(join(exampleFolder, file));
  const shown = window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  const free = window.tabGroups.activeTabGroup.tabs.length ? ViewColumn.Beside : ViewColumn.Active;
  await window.showTextDocument(uri, { preview: false, viewColumn: shown?.viewColumn ?? free });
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
