/** Starts the server at the first sign of a link, so that other projects pay nothing. */

import { Disposable, window, workspace, type TextDocument } from "vscode";
import { hasConfig, mayBeLinked, mentionsLink } from "./documents";
import type { Server } from "./server";

export function startWhenLinked(server: Server): Disposable {
  let waiting = true;
  const startIf = (linked: boolean) => {
    if (!linked || !waiting) return;
    waiting = false;
    listeners.dispose();
    void server.start();
  };
  const consider = (document: TextDocument) => void mayBeLinked(document).then(startIf);
  const considerVisible = () => window.visibleTextEditors.forEach(({ document }) => consider(document));
  const configs = workspace.createFileSystemWatcher("**/{tieout,pyproject}.toml");
  const listeners = Disposable.from(
    configs,
    configs.onDidCreate(considerVisible),
    configs.onDidChange(considerVisible),
    window.onDidChangeVisibleTextEditors(considerVisible),
    workspace.onDidSaveTextDocument(consider),
    workspace.onDidChangeTextDocument(({ document }) => startIf(mentionsLink(document))),
  );
  server.log.info("The server starts once a report is linked to its data.");
  considerVisible();
  for (const folder of workspace.workspaceFolders ?? []) void hasConfig(folder.uri.fsPath).then(startIf);
  return listeners;
}
