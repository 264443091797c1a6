/** The report that the user is working on, and what the server last said of each open one. */

import { Disposable, EventEmitter, Uri, commands, window, workspace } from "vscode";
import type { TextDocument, TextEditor } from "vscode";
import { isReport } from "./documents";
import type { Status } from "./protocol";
import type { Server } from "./server";

export class Reports {
  private readonly changes = new EventEmitter<void>();
  readonly onChange = this.changes.event;
  private readonly statuses = new Map<string, Status>();
  private lastActive?: TextEditor;

  constructor(private readonly server: Server) {}

  /** A report stays the current one while the focus is beside it: on its data, a view or the walkthrough. */
  get editor(): TextEditor | undefined {
    const visible = window.visibleTextEditors.filter(({ document }) => isReport(document));
    const preferred = [window.activeTextEditor, this.lastActive].find((editor) => editor && visible.includes(editor));
    return preferred ?? visible[0];
  }

  statusOf(document: TextDocument | undefined): Status | undefined {
    return document && this.statuses.get(document.uri.toString());
  }

  follow(): Disposable {
    return Disposable.from(
      window.onDidChangeActiveTextEditor(() => this.changed()),
      window.onDidChangeVisibleTextEditors(() => this.changed()),
      workspace.onDidCloseTextDocument(({ uri }) => this.statuses.delete(uri.toString())),
      this.server.onStatus((status) => {
        this.statuses.set(Uri.parse(status.uri).toString(), status);
        this.changed();
      }),
      this.server.onPhase((phase) => {
        if (phase !== "running") this.statuses.clear();
        this.changed();
      }),
    );
  }

  private changed(): void {
    const editor = (this.lastActive = this.editor);
    const status = this.statusOf(editor?.document);
    const contexts = {
      "tieout.started": this.server.phase !== "idle",
      "tieout.report": !editor ? "none" : status && (status.linked ? "linked" : "unlinked"),
      "tieout.editingLinkedReport": editor === window.activeTextEditor && status?.linked,
    };
    for (const [name, value] of Object.entries(contexts)) void commands.executeCommand("setContext", name, value);
    this.changes.fire();
  }
}
