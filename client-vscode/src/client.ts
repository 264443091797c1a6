/** One server process and the connection to it. */

import { workspace, type LogOutputChannel } from "vscode";
import { CloseAction, LanguageClient, RevealOutputChannelOn } from "vscode-languageclient/node";
import type { ErrorHandler, ExecutableOptions } from "vscode-languageclient/node";
import { SYNCED } from "./documents";
import { serverSettings } from "./settings";

const START_LIMIT_SECONDS = 60; // a virus scanner can hold up the first start for a long while

export class Client extends LanguageClient {
  private hasRun = false;

  constructor(
    command: string,
    options: ExecutableOptions,
    log: LogOutputChannel,
    private readonly onGiveUp: () => void,
  ) {
    super(
      "tieout",
      "tieout",
      { command, args: ["serve"], options },
      {
        documentSelector: SYNCED,
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => ({ ...serverSettings(), vscode: true, trusted: workspace.isTrusted }),
        initializationFailedHandler: () => false,
      },
    );
  }

  /** Rejects if the program is missing, exits, or does not answer. */
  async launch(): Promise<void> {
    const timer = setTimeout(() => this.serverProcess?.kill("SIGKILL"), START_LIMIT_SECONDS * 1000);
    try {
      await this.start();
      this.hasRun = true;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Only a server that has run is worth restarting. */
  override createDefaultErrorHandler(maxRestartCount?: number): ErrorHandler {
    const standard = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: standard.error.bind(standard),
      closed: async () => {
        if (!this.hasRun) return { action: CloseAction.DoNotRestart };
        const result = await standard.closed();
        if (result.action === CloseAction.DoNotRestart) this.onGiveUp();
        return result;
      },
    };
  }

  /** The library's own pop-ups speak of connections and say nothing of what to do, so they go to the log alone. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}
