/** The commands that change a report. The server works out each edit. */

import { dirname, relative, sep } from "node:path";
import { window, type QuickPickItem, type TextDocument, type TextEditor } from "vscode";
import { DATA_EXTENSIONS } from "./documents";
import { count, plain } from "./messages";
import type { Fact, FactList } from "./protocol";
import type { Server } from "./server";

export async function link(server: Server, { document }: TextEditor): Promise<void> {
  const uri = document.uri.toString();
  const candidates = await server.run("linkCandidates", { uri });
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

export async function insertFigure(server: Server, editor: TextEditor, given?: string): Promise<void> {
  const { line, character } = editor.selection.active;
  const place = { uri: editor.document.uri.toString(), position: { line, character } };
  const key = given ?? (await pickFact((query) => server.run("facts", { ...place, query })));
  if (key === undefined) return;
  await server.apply(await server.run("insertFact", { ...place, key }));
  await window.showTextDocument(editor.document, editor.viewColumn);
}

/** The server lists only so many facts at once, so in larger data it does the searching. */
async function pickFact(search: (query: string) => Promise<FactList>): Promise<string | undefined> {
  const { total, facts } = await search("");
  if (!total) throw new Error('This document has no facts to insert. Run "Link a KPI File", or mend its link.');
  const isPartial = total > facts.length;
  const picker = window.createQuickPick<QuickPickItem & { key: string }>();
  const show = (found: Fact[]) => {
    picker.items = found.map(({ key, value }) => ({
      label: plain(key),
      description: plain(value),
      key,
      alwaysShow: isPartial,
    }));
  };
  Object.assign(picker, { title: "Insert a Cited Figure", placeholder: "Search the facts", matchOnDescription: true });
  show(facts);
  picker.show();
  return new Promise<string | undefined>((resolve, reject) => {
    picker.onDidChangeValue((query) => {
      if (isPartial) search(query).then((found) => picker.value === query && show(found.facts), reject);
    });
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.key));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

export async function updateStale(server: Server, { document }: TextEditor): Promise<void> {
  const { edit, count, message } = await server.run("refresh", { uri: document.uri.toString() });
  if (edit && count) await server.apply(edit);
  void window.showInformationMessage(plain(message));
}
