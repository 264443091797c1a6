/** What the server adds to LSP. docs/protocol.md is the reference. */

import { NotificationType } from "vscode-languageclient/node";
import type { Location, Position, Range, WorkspaceEdit } from "vscode-languageclient/node";

export interface Status {
  uri: string;
  version: number;
  linked: boolean;
  supported: number;
  unverified: number;
  unsourced: number;
  contradicted: number;
  verifiedRanges: Range[];
}

export interface Fact {
  key: string;
  value: string;
  file: string;
  location?: Location | null;
  used: boolean;
}

export interface FactList {
  total: number;
  facts: Fact[];
}

export interface LinkCandidate {
  path: string;
  explained: number;
  figures: number;
}

export const statusNotification = new NotificationType<Status>("tieout/status");
export const affectedNotification = new NotificationType<{ uris: string[] }>("tieout/affected");

/** Each `tieout.server.*` command, as its argument and its result. */
export interface Commands {
  facts: [{ uri: string; position?: Position; query?: string }, FactList];
  insertFact: [{ uri: string; position: Position; key: string }, WorkspaceEdit];
  linkCandidates: [{ uri: string }, LinkCandidate[]];
  link: [{ uri: string; path: string }, WorkspaceEdit];
  refresh: [{ uri: string }, { edit: WorkspaceEdit | null; count: number; message: string }];
  checkWorkspace: [object, { documents: number; errors: number; warnings: number }];
  report: [{ uri: string }, { html: string }];
}
