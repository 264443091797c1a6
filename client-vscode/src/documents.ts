/** Which documents concern the server, and whether one gives a reason to start it. */

import { access, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { languages, type TextDocument } from "vscode";

const REPORTS = [
  { scheme: "file", pattern: "**/*.{md,markdown,mdx,qmd,rmd,Rmd,txt,TXT,rst,tex,ltx,rnw,Rnw,html,htm}" },
  ...["markdown", "latex", "html"].map((language) => ({ scheme: "file", language })),
  ...["markdown", "latex", "html", "plaintext"].map((language) => ({ scheme: "untitled", language })),
];
const DATA = { scheme: "file", pattern: "**/*.{json,jsonl,ndjson,yaml,yml,toml,csv,CSV,tsv}" };
export const SYNCED = [...REPORTS, DATA];
export const DATA_EXTENSIONS = ["json", "jsonl", "ndjson", "yaml", "yml", "toml", "csv", "tsv", "xlsx", "xlsm"];

// These two only decide whether to start the server, which then reads the links properly.
const LINK = /tieout\s*:\s*kpis|^["']?kpis["']?[ \t]*[:=]/im;
const TOOL_TABLE = /tool["' ]*\.["' ]*tieout\b|^[ \t]*tieout[ \t]*[.=]/m;

export function isReport(document: TextDocument): boolean {
  return languages.match(REPORTS, document) > 0;
}

export function mentionsLink(document: TextDocument): boolean {
  return isReport(document) && LINK.test(document.getText());
}

export async function mayBeLinked(document: TextDocument): Promise<boolean> {
  if (mentionsLink(document)) return true;
  return !document.isUntitled && languages.match(SYNCED, document) > 0 && hasConfig(dirname(document.fileName));
}

/** Whether there is a config in this folder or above it. */
export async function hasConfig(folder: string): Promise<boolean> {
  const found = await Promise.all([
    access(join(folder, "tieout.toml")).then(
      () => true,
      () => false,
    ),
    readFile(join(folder, "pyproject.toml"), "utf8").then(
      (text) => TOOL_TABLE.test(text),
      () => false,
    ),
  ]);
  return found.includes(true) || (dirname(folder) !== folder && hasConfig(dirname(folder)));
}
