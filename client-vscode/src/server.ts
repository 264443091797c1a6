/** Finds, starts and restarts the language server, and runs its commands. */

import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import { CancellationError, Disposable, EventEmitter, ProgressLocation, Uri, window, workspace } from "vscode";
import type { ExtensionContext } from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  State,
  WorkDoneProgress,
} from "vscode-languageclient/node";
import type { WorkspaceEdit } from "vscode-languageclient/node";
import { keyEnvironment } from "./apiKey";
import { Client } from "./client";
import { plain } from "./messages";
import { affectedNotification, statusNotification, type Commands, type Status } from "./protocol";
import { openUserSettings, serverSettings, userSetting } from "./settings";

/** `idle` until something is linked. */
export type Phase = "idle" | "starting" | "running" | "failed";

const PROGRAM = process.platform === "win32" ? "tieout.exe" : "tieout";
const LAUNCH_SETTINGS = ["tieout.serverPath", "tieout.assist.enabled", "tieout.assist.provider"];

const call = (name: string, argument: object) => ({ command: `tieout.server.${name}`, arguments: [argument] });

export class Server {
  readonly log = window.createOutputChannel("tieout", { log: true });
  private readonly phases = new EventEmitter<Phase>();
  private readonly statuses = new EventEmitter<Status>();
  private readonly affected = new EventEmitter<Uri[]>();
  readonly onPhase = this.phases.event;
  readonly onStatus = this.statuses.event;
  readonly onAffected = this.affected.event;

  phase: Phase = "idle";
  private client?: Promise<Client | undefined>;

  constructor(private readonly context: ExtensionContext) {}

  /** Keeps a running server in step with settings, the key and trust. */
  followChanges(): Disposable {
    const relaunch = () => this.client && this.restart();
    return Disposable.from(
      this.context.secrets.onDidChange(relaunch),
      workspace.onDidGrantWorkspaceTrust(relaunch),
      workspace.onDidChangeConfiguration(async (change) => {
        if (LAUNCH_SETTINGS.some((name) => change.affectsConfiguration(name))) {
          await relaunch();
        } else if (change.affectsConfiguration("tieout")) {
          const settings = { tieout: serverSettings() };
          await (await this.client)?.sendNotification(DidChangeConfigurationNotification.type, { settings });
        }
      }),
    );
  }

  start(): Promise<Client | undefined> {
    return this.client && this.phase !== "failed" ? this.client : this.restart();
  }

  restart(): Promise<Client | undefined> {
    this.enter("starting");
    return (this.client = this.stop().then(() => this.launch()));
  }

  async stop(): Promise<void> {
    // A server that does not stop when asked is killed by the library.
    await (await this.client)?.dispose().catch(() => undefined);
  }

  async run<Name extends keyof Commands>(name: Name, argument: Commands[Name][0]): Promise<Commands[Name][1]> {
    const client = await this.running();
    return (await client.sendRequest(ExecuteCommandRequest.type, call(name, argument))) as Commands[Name][1];
  }

  /** Shows the command's progress in a notification that can cancel it. */
  async runLong<Name extends keyof Commands>(title: string, name: Name, argument: Commands[Name][0]) {
    const client = await this.running();
    const options = { title, location: ProgressLocation.Notification, cancellable: true };
    return window.withProgress(options, async (bar, cancellation) => {
      const workDoneToken = randomUUID();
      let shown = 0;
      const listener = client.onProgress(WorkDoneProgress.type, workDoneToken, (step) => {
        if (step.kind !== "report" || step.percentage === undefined) return;
        bar.report({ message: plain(step.message ?? ""), increment: step.percentage - shown });
        shown = step.percentage;
      });
      try {
        const params = { ...call(name, argument), workDoneToken };
        return (await client.sendRequest(ExecuteCommandRequest.type, params, cancellation)) as Commands[Name][1];
      } catch (error) {
        throw cancellation.isCancellationRequested ? new CancellationError() : error;
      } finally {
        listener.dispose();
      }
    });
  }

  async apply(edit: WorkspaceEdit): Promise<void> {
    const client = await this.running();
    const applied =
      client.validateWorkspaceEdit(edit) &&
      (await workspace.applyEdit(await client.protocol2CodeConverter.asWorkspaceEdit(edit)));
    if (!applied) throw new Error("The document is read-only or has just changed, so nothing was edited.");
  }

  private async running(): Promise<Client> {
    const client = await this.start();
    if (!client) throw new CancellationError(); // the user has been told why
    return client;
  }

  private async launch(): Promise<Client | undefined> {
    const chosen = userSetting<string>("serverPath")
      ?.trim()
      .replace(/^"(.*)"$/, "$1")
      .replace(/^~(?=[/\\])/, homedir);
    const bundled = this.context.asAbsolutePath(`dist/server/${PROGRAM}`);
    // Never start in the project: Windows looks for a bare program name in the working folder first.
    const cwd = this.context.extensionPath;
    const env = { ...process.env, ...(await keyEnvironment(this.context.secrets)) };
    for (const command of [...(chosen ? [chosen] : []), bundled, PROGRAM]) {
      this.log.info(`Starting ${command}`);
      const client = this.connect(command, cwd, env);
      try {
        await client.launch();
      } catch {
        continue; // the cause is in the log
      }
      client.onDidChangeState(({ newState }) => newState === State.Running && this.enter("running"));
      this.enter("running");
      if (chosen && command !== chosen) {
        const substitute = command === bundled ? "the built-in server" : "the one on PATH";
        void this.advise(`tieout could not start ${plain(chosen)}, and uses ${substitute}.`, "warning");
      }
      return client;
    }
    this.fail(
      `tieout could not start its server. Install the tieout VSIX for ${process.platform}-${process.arch}, ` +
        "or set tieout.serverPath to the full path of a tieout program.",
    );
    return undefined;
  }

  private connect(command: string, cwd: string, env: NodeJS.ProcessEnv): Client {
    const giveUp = () => this.fail('The tieout server keeps stopping. See the log, then run "Restart the Server".');
    const client = new Client(command, { cwd, env }, this.log, giveUp);
    client.onNotification(statusNotification, (status) => this.statuses.fire(status));
    client.onNotification(affectedNotification, ({ uris }) => this.affected.fire(uris.map((uri) => Uri.parse(uri))));
    return client;
  }

  private fail(message: string): void {
    this.enter("failed");
    void this.advise(message, "error");
  }

  private async advise(message: string, severity: "warning" | "error"): Promise<void> {
    const actions = ["Show the Log", "Open Settings"] as const;
    const action = await (severity === "error"
      ? window.showErrorMessage(message, ...actions)
      : window.showWarningMessage(message, ...actions));
    if (action === "Show the Log") this.log.show();
    if (action === "Open Settings") await openUserSettings("tieout.serverPath");
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    this.phases.fire(phase);
  }
}
