/** The validation report, beside its document and kept up to date. */

import { basename } from "node:path";
import { ViewColumn, window, type TextEditor, type WebviewPanel } from "vscode";
import { reason } from "./messages";
import type { Server } from "./server";
import type { Reports } from "./reports";

const panels = new Map<string, WebviewPanel>();

export async function openReport(server: Server, reports: Reports, { document }: TextEditor): Promise<void> {
  const uri = document.uri.toString();
  const { html } = await server.run("report", { uri });
  const open = panels.get(uri);
  if (open) return open.reveal();

  const title = `Validation: ${basename(document.fileName)}`;
  const panel = window.createWebviewPanel("tieout.report", title, ViewColumn.Beside, {
    enableFindWidget: true,
    localResourceRoots: [],
  });
  panel.webview.html = html;
  panels.set(uri, panel);

  let shown = reports.statusOf(document);
  const update = () => {
    const status = reports.statusOf(document);
    if (!panel.visible || !status?.linked || status === shown) return;
    shown = status;
    server.run("report", { uri }).then(
      ({ html }) => panels.get(uri) === panel && (panel.webview.html = html),
      (error) => server.log.error(reason(error)),
    );
  };
  const checks = reports.onChange(update);
  panel.onDidChangeViewState(update);
  panel.onDidDispose(() => {
    checks.dispose();
    panels.delete(uri);
  });
}
