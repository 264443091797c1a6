/** A user's machine for one test: a home folder, a project, and VS Code served on loopback. */

import { execFileSync, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { expect, test as base, type Page } from "@playwright/test";
import { EXAMPLES, EXTENSIONS, editorEnvironment, onPath } from "./programs";
import { Workbench } from "./workbench";

const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.stickyScroll.enabled": false,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "window.autoDetectColorScheme": true,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

function installedIn(extensions: string): string {
  return join(extensions, readdirSync(extensions).find((name) => name.startsWith("tieout.")) ?? "");
}

export const bundledServer = () => join(installedIn(EXTENSIONS), "dist/server/tieout");

export class Machine {
  readonly home = mkdtempSync(join(tmpdir(), "tieout-"));
  readonly project = join(this.home, "heating");
  readonly environment = editorEnvironment(this.home);
  extensions = EXTENSIONS;
  refused = 0;
  private editor?: ChildProcess;

  constructor(private readonly page: Page) {
    mkdirSync(this.project);
  }

  /** Paths are relative to the project. */
  write(path: string, text: string, mode?: number): string {
    const file = resolve(this.project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode });
    return file;
  }

  read(path: string): string {
    return readFileSync(resolve(this.project, path), "utf8");
  }

  copyExample(): void {
    cpSync(join(EXAMPLES, "district-heating"), this.project, { recursive: true });
  }

  /** In a remote window, this is where the user's machine-scoped settings live. */
  configure(settings: object): void {
    this.write("../data/Machine/settings.json", JSON.stringify(settings));
  }

  /** A model service that turns every request down. */
  async refusingEndpoint(): Promise<string> {
    const service = createServer((_, response) => response.writeHead(401).end()).unref();
    service.on("request", () => this.refused++);
    await once(service.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(service.address() as AddressInfo).port}/v1`;
  }

  /** As if the VSIX were one for another platform. */
  removeBundledServer(): void {
    this.extensions = join(this.home, "extensions");
    const copy = installedIn(EXTENSIONS).replace(EXTENSIONS, this.extensions);
    cpSync(installedIn(EXTENSIONS), copy, { recursive: true, filter: (path) => !path.endsWith("dist/server") });
  }

  /** The language servers that this editor has running, each as its process id and command line. */
  servers(): string[] {
    const listing = execFileSync("ps", ["-ww", "-o", "pid=,args=", "-s", String(this.editor?.pid)], {
      encoding: "utf8",
    });
    return listing.split("\n").filter((line) => line.endsWith(" serve"));
  }

  killServer(): void {
    for (const server of this.servers()) process.kill(parseInt(server), "SIGKILL");
  }

  /** What the extension has written to its log. */
  log(): string {
    const files = readdirSync(this.home, { recursive: true, encoding: "utf8" });
    return files.flatMap((file) => (file.endsWith("/tieout.log") ? this.read(join("..", file)) : [])).join("");
  }

  async open(file?: string, { folder = true, trusted = true } = {}): Promise<Workbench> {
    this.write("../data/User/settings.json", JSON.stringify(USER_SETTINGS));
    const host = await this.serve(trusted ? ["--disable-workspace-trust"] : []);
    const query = new URLSearchParams(folder ? { folder: this.project } : { ew: "true" });
    if (file)
      query.set("payload", JSON.stringify([["openFile", `vscode-remote://${host}${join(this.project, file)}`]]));
    await this.page.goto(`http://${host}/?${query.toString()}`);
    const workbench = new Workbench(this.page);
    await (file ? workbench.text : this.page.locator(".editor-group-watermark")).waitFor();
    if (file) await expect.poll(() => this.log(), "the extension is awake").not.toBe("");
    return workbench;
  }

  private async serve(options: string[]): Promise<string> {
    const args = [
      ...["--bind-addr=127.0.0.1:0", "--auth=none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"],
      ...[`--user-data-dir=${join(this.home, "data")}`, `--extensions-dir=${this.extensions}`, ...options],
    ];
    const editor = spawn(onPath("code-server"), args, {
      env: this.environment,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.editor = editor;
    return new Promise((listening, failed) => {
      editor.on("exit", (code) => failed(new Error(`code-server exited with ${code}`)));
      createInterface(editor.stdout).on("line", (line) => {
        const host = /listening on http:\/\/([\d.:]+)/.exec(line)?.[1];
        if (host) listening(host);
      });
    });
  }

  async shutDown(): Promise<void> {
    if (this.editor?.pid && this.editor.exitCode === null) {
      process.kill(-this.editor.pid, "SIGKILL"); // the group that it leads
      await once(this.editor, "exit");
    }
    rmSync(this.home, { recursive: true, maxRetries: 5 });
  }
}

export const test = base.extend<{ machine: Machine }>({
  machine: async ({ page }, use, info) => {
    const machine = new Machine(page);
    await use(machine);
    const log = machine.log();
    if (info.status !== info.expectedStatus) {
      await page.screenshot({ path: info.outputPath("failure.png") });
      await info.attach("log", { body: log });
    }
    await machine.shutDown();
    expect(log).not.toContain("Traceback");
  },
});
