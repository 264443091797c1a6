/** Wires the parts together. All checking happens in the server. */

import { CancellationError, commands, window, type ExtensionContext, type TextEditor } from "vscode";
import { clearApiKey, setApiKey } from "./apiKey";
import { startWhenLinked } from "./autostart";
import { insertFigure, link, updateStale } from "./editing";
import { showFactsView } from "./factsView";
import { reason } from "./messages";
import { announceAffected, checkWorkspace } from "./overview";
import { Reports } from "./reports";
import { Server } from "./server";
import { addSchema, openExample } from "./shipped";
import { showStatusBar } from "./statusBar";
import { openReport } from "./validationReport";
import { markVerified } from "./verifiedMarks";

let stopServer: (() => Promise<void>) | undefined;

export function activate(context: ExtensionContext): void {
  const server = new Server(context);
  const reports = new Reports(server);
  stopServer = () => server.stop();

  const report = (): TextEditor => {
    if (!reports.editor) throw new Error("Open a report first: a Markdown, LaTeX, HTML or text file.");
    return reports.editor;
  };
  const handlers: Record<string, (argument?: string) => unknown> = {
    link: () => link(server, report()),
    insertFigure: (key) => insertFigure(server, report(), key),
    updateStale: () => updateStale(server, report()),
    openReport: () => openReport(server, reports, report()),
    checkWorkspace: () => checkWorkspace(server),
    openExample: (part) => openExample(context, part === "data"),
    addSchema: () => addSchema(context),
    setApiKey: () => setApiKey(context.secrets),
    clearApiKey: () => clearApiKey(context.secrets),
    restart: () => server.restart(),
    showLog: () => server.log.show(),
  };

  context.subscriptions.push(
    ...Object.entries(handlers).map(([name, handler]) => register(name, handler)),
    server.log,
    server.followChanges(),
    server.onAffected(announceAffected),
    reports.follow(),
    showStatusBar(server, reports),
    showFactsView(server, reports),
    markVerified(reports),
    startWhenLinked(server),
  );
}

export function deactivate(): Promise<void> | undefined {
  return stopServer?.();
}

function register(name: string, handler: (argument?: string) => unknown) {
  return commands.registerCommand(`tieout.${name}`, async (argument: unknown) => {
    try {
      // Menus pass what they were opened on, which no handler needs.
      await handler(typeof argument === "string" ? argument : undefined);
    } catch (error) {
      if (!(error instanceof CancellationError)) void window.showWarningMessage(reason(error));
    }
  });
}
