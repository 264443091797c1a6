/** The tally of the current report, and the menu behind it. */

import { Disposable, StatusBarAlignment, ThemeColor, commands, languages, window } from "vscode";
import { DiagnosticSeverity, type Diagnostic } from "vscode";
import type { Status } from "./protocol";
import type { Reports } from "./reports";
import type { Server } from "./server";

interface Face {
  text: string;
  tooltip: string;
  command: string;
  alarming?: boolean;
}

const STARTING: Face = { text: "$(loading~spin) tieout", tooltip: "Checking", command: "tieout.showLog" };
const FAILED: Face = {
  text: "$(error) tieout: not running",
  tooltip: "Nothing is being checked. Click to try again.",
  command: "tieout.restart",
  alarming: true,
};
const UNLINKED: Face = { text: "$(link) tieout: not linked", tooltip: "Link a KPI file", command: "tieout.link" };
const BROKEN: Face = {
  text: "$(error) tieout: data unreadable",
  tooltip: "Nothing was checked. Click to see why.",
  command: "workbench.actions.view.problems",
  alarming: true,
};

const MENU = [
  { label: "$(warning) Show Problems", command: "workbench.actions.view.problems" },
  { label: "$(database) Show Facts", command: "tieout.facts.focus" },
  { label: "$(mention) Insert a Cited Figure", command: "tieout.insertFigure" },
  { label: "$(sync) Update Stale Figures", command: "tieout.updateStale" },
  { label: "$(open-preview) Open the Validation Report", command: "tieout.openReport" },
  { label: "$(checklist) Check the Workspace", command: "tieout.checkWorkspace" },
  { label: "$(link) Link a KPI File", command: "tieout.link" },
];

export function showStatusBar(server: Server, reports: Reports): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "tieout";
  const update = () => {
    const face = currentFace(server, reports);
    if (!face) return item.hide();
    item.text = face.text;
    item.tooltip = face.tooltip;
    item.command = face.command;
    item.backgroundColor = face.alarming ? new ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  };
  return Disposable.from(
    item,
    reports.onChange(update),
    languages.onDidChangeDiagnostics(update),
    commands.registerCommand("tieout.showMenu", async () => {
      const choice = await window.showQuickPick(MENU, { title: "tieout" });
      if (choice) await commands.executeCommand(choice.command);
    }),
  );
}

function currentFace(server: Server, reports: Reports): Face | undefined {
  if (server.phase === "idle") return undefined;
  const document = reports.editor?.document;
  if (!document) return undefined;
  if (server.phase === "failed") return FAILED;
  const status = reports.statusOf(document);
  if (!status) return STARTING;
  if (!status.linked) return UNLINKED;
  const findings = languages.getDiagnostics(document.uri).filter(({ source }) => source === "tieout");
  return findings.some(({ code }) => code === "broken-link") ? BROKEN : tally(status, findings);
}

function tally({ supported, unverified, unsourced, contradicted }: Status, findings: Diagnostic[]): Face {
  const others = Object.entries({ contradicted, unsourced, unverified }).filter(([, number]) => number > 0);
  const parts = [`${supported} verified`, ...others.map(([verdict, number]) => `${number} ${verdict}`)];
  const hasError = findings.some(({ severity }) => severity === DiagnosticSeverity.Error);
  const icon = hasError ? "error" : findings.length ? "warning" : supported && !unverified ? "pass" : "question";
  return {
    text: `$(${icon}) ${parts.join(", ")}`,
    tooltip: [
      "tieout: the claims in this report",
      "Verified: the data agrees",
      "Contradicted: the data says otherwise",
      "Unsourced: the data has no such figure",
      "Unverified: could not be decided",
    ].join("\n"),
    command: "tieout.showMenu",
  };
}
