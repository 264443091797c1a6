/** The facts of the current report, in the side bar. */

import { basename } from "node:path";
import { Disposable, EventEmitter, Range, ThemeColor, ThemeIcon, Uri, ViewColumn, commands, window } from "vscode";
import { TreeItem, TreeItemCollapsibleState, type TreeDataProvider } from "vscode";
import { count } from "./messages";
import type { Fact, FactList } from "./protocol";
import type { Reports } from "./reports";
import type { Server } from "./server";

type Node = Fact | { file: string; facts: Fact[] };

const NO_FACTS: FactList = { total: 0, facts: [] };

export function showFactsView(server: Server, reports: Reports): Disposable {
  const changes = new EventEmitter<void>();
  let listed = NO_FACTS;

  async function topLevel(): Promise<Node[]> {
    const status = reports.statusOf(reports.editor?.document);
    // A request fails when typing overtakes it. The check that follows brings another.
    listed = status?.linked ? await server.run("facts", { uri: status.uri }).catch(() => listed) : NO_FACTS;
    view.message = summary(listed);
    const { facts } = listed;
    const files = [...new Set(facts.map((fact) => fact.file))];
    return files.length > 1 ? files.map((file) => ({ file, facts: facts.filter((f) => f.file === file) })) : facts;
  }

  const treeDataProvider: TreeDataProvider<Node> = {
    onDidChangeTreeData: changes.event,
    getChildren: (node) => (!node ? topLevel() : "facts" in node ? node.facts : []),
    getTreeItem: (node) => ("facts" in node ? fileItem(node.file) : factItem(node)),
  };
  const view = window.createTreeView("tieout.facts", { treeDataProvider });
  return Disposable.from(
    view,
    reports.onChange(() => changes.fire()),
    commands.registerCommand("tieout.revealFact", reveal),
  );
}

function summary({ total, facts }: FactList): string {
  if (total > facts.length) return `Showing ${count(facts.length, "fact")}. Search to find the others.`;
  return total ? `${facts.filter((fact) => fact.used).length} of ${total} used. Click one to insert it.` : "";
}

function fileItem(file: string): TreeItem {
  return {
    id: `file:${file}`,
    label: basename(file) || "Calculations",
    tooltip: file,
    collapsibleState: TreeItemCollapsibleState.Expanded,
  };
}

function factItem(fact: Fact): TreeItem {
  const item = new TreeItem(fact.key);
  item.description = fact.value;
  item.tooltip = `${fact.key} = ${fact.value}\n${fact.used ? "Used" : "Not used"} in this report. Click to insert it.`;
  item.iconPath = fact.used
    ? new ThemeIcon("circle-filled", new ThemeColor("list.highlightForeground"))
    : new ThemeIcon("circle-outline");
  item.accessibilityInformation = { label: `${fact.key}, ${fact.value}, ${fact.used ? "used" : "not used"}` };
  item.contextValue = fact.location ? "located" : undefined;
  item.command = { title: "Insert", command: "tieout.insertFigure", arguments: [fact.key] };
  return item;
}

async function reveal({ location }: Fact): Promise<void> {
  if (!location) return;
  const { start, end } = location.range;
  const selection = new Range(start.line, start.character, end.line, end.character);
  await commands.executeCommand("vscode.open", Uri.parse(location.uri), { selection, viewColumn: ViewColumn.Beside });
}
