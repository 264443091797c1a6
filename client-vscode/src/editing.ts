/** The commands that change a report. The server works out each edit. */

import { dirname, relative, sep } from "node:path";
import { ProgressLocation, window, type TextDocument, type TextEditor } from "vscode";
import { DATA_EXTENSIONS } from "./documents";
import { count, plain } from "./messages";
import type { Server } from "./server";

export async function link(server: Server, { document }: TextEditor): Promise<void> {
  const uri = document.uri.toString();
  const candidates = await window.withProgress(
    { location: ProgressLocation.Window, title: "tieout: looking for data" },
    () => server.run("linkCandidates", { uri }),
  );
  const choice = await window.showQuickPick(
    [
      ...candidates.map(({ path, explained, figures }) => ({
        label: plain(path),
        description: `explains ${explained} of ${count(figures, "figure")}`,
        path,
      })),
      { label: "$(folder-opened) Choose a file…", alwaysShow: true, path: undefined },
    ],
    { title: "Link a KPI File", placeHolder: "The data to check this report against" },
  );
  const path = choice && (choice.path ?? (await browse(document)));
  if (path) await server.apply(await server.run("link", { uri, path }));
}

async function browse(document: TextDocument): Promise<string | undefined> {
  const [file] = (await window.showOpenDialog({ openLabel: "Link", filters: { Data: DATA_EXTENSIONS } })) ?? [];
  if (!file) return undefined;
  const path = document.isUntitled ? file.fsPath : relative(dirname(document.fileName), file.fsPath);
  return path.replaceAll(sep, "/");
}

export async function insertFigure(server: Server, editor: TextEditor, key?: string): Promise<void> {
  const uri = editor.document.uri.toString();
  const cursor = () => ({ line: editor.selection.active.line, character: editor.selection.active.character });
  if (key === undefined) {
    const { facts } = await server.run("facts", { uri, position: cursor() });
    const choice = await window.showQuickPick(
      facts.map(({ key, value }) => ({ label: plain(key), description: plain(value), key })),
      { title: "Insert a Cited Figure", placeHolder: "Search the facts", matchOnDescription: true },
    );
    if (!choice) return;
    key = choice.key;
  }
  await server.apply(await server.run("insertFact", { uri, position: cursor(), key }));
  await window.showTextDocument(editor.document, editor.viewColumn);
}

export async function updateStale(server: Server, { document }: TextEditor): Promise<void> {
  const { edit, count, message } = await server.run("refresh", { uri: document.uri.toString() });
  if (edit && count) await server.apply(edit);
  void window.showInformationMessage(plain(message));
}
