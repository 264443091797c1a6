/** What looks beyond one report: the workspace check, and the notice after a rerun. */

import { basename } from "node:path";
import { commands, window, workspace, type Uri } from "vscode";
import { count, plain } from "./messages";
import type { Server } from "./server";

export async function checkWorkspace(server: Server): Promise<void> {
  if (!workspace.workspaceFolders?.length) throw new Error("Open a folder first, to check all the reports in it.");
  const { documents, errors, warnings } = await server.runLong("Checking reports", "checkWorkspace", {});
  void window.showInformationMessage(
    documents
      ? `Checked ${count(documents, "report")}: ${count(errors, "error")}, ${count(warnings, "warning")}.`
      : 'No report here is linked to data. Open one and run "Link a KPI File".',
  );
  if (errors + warnings) await commands.executeCommand("workbench.actions.view.problems");
}

export async function announceAffected(uris: Uri[]): Promise<void> {
  const [first] = uris;
  if (!first) return;
  const which = uris.length === 1 ? plain(basename(first.fsPath)) : count(uris.length, "report");
  const action = uris.length === 1 ? "Open" : "Check the Workspace";
  if (!(await window.showWarningMessage(`The data has changed, which affects ${which}.`, action))) return;
  await (uris.length === 1
    ? commands.executeCommand("vscode.open", first)
    : commands.executeCommand("tieout.checkWorkspace"));
}
