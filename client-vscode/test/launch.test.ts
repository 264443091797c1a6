/** Which server starts, and what it is told. */

import { join } from "node:path";
import { expect } from "@playwright/test";
import { bundledServer, test, type Machine } from "./machine";

/** A `tieout` that notes its key and all that it is sent, then does the real work. */
function recordingServer(machine: Machine, path: string): string {
  const script = `#!/bin/sh\nprintf %s "$TIEOUT_API_KEY" > "$0.key"\ntee "$0.input" | "${bundledServer()}" "$@"\n`;
  machine.write(`${path}.key`, "not started");
  return machine.write(path, script, 0o755);
}

test("a project cannot choose the server or turn on the model", async ({ machine }) => {
  machine.copyExample();
  const users = recordingServer(machine, "../bin/tieout");
  const projects = recordingServer(machine, "tools/tieout");
  machine.configure({ "tieout.serverPath": users });
  const settings = {
    "tieout.serverPath": projects,
    "tieout.assist.enabled": true,
    "tieout.assist": { enabled: true, model: "from-the-project" },
    tieout: { serverPath: projects, fixOnSave: true },
    "tieout.inlayHints": true,
  };
  machine.write(".vscode/settings.json", JSON.stringify(settings));
  const code = await machine.open("rationale.md");

  await expect(code.status).toContainText("contradicted");
  expect(machine.read(`${projects}.key`)).toBe("not started");
  const sent = machine.read(`${users}.input`);
  expect(sent).toMatch(/"inlayHints":true,"markVerified":true,"fixOnSave":false,"assist":{"enabled":false,/);
  expect(sent).not.toContain("from-the-project");
});

test("the key goes from secret storage to the server's environment only", async ({ machine }) => {
  machine.write("kpis.json", '{"buildings": 214}');
  machine.write("tieout.toml", 'kpis = "kpis.json"');
  machine.write("report.md", "The cluster has 214 buildings.\n"); // nothing is left for a model
  const server = recordingServer(machine, "../bin/tieout");
  machine.configure({
    "tieout.serverPath": server,
    "tieout.assist.enabled": true,
    "tieout.assist.provider": "openai",
    "tieout.assist.endpoint": await machine.refusingEndpoint(),
    "tieout.assist.model": "local",
  });
  const code = await machine.open("report.md");
  await expect(code.status).toHaveText("1 verified");

  await code.run("tieout: Set API Key");
  await code.picker.locator("input[type=password]").fill("a-test-key");
  await code.page.keyboard.press("Enter");
  await expect.poll(() => machine.read(`${server}.key`)).toBe("a-test-key");
  await expect(code.status).toHaveText("1 verified");
  expect(machine.read(`${server}.input`)).not.toContain("a-test-key");

  await code.run("tieout: Clear API Key");
  await expect.poll(() => machine.read(`${server}.key`)).toBe("");
});

test("a chosen server that fails is named, and the built-in one takes over", async ({ machine }) => {
  machine.copyExample();
  machine.configure({ "tieout.serverPath": machine.write("../bin/broken", "#!/bin/sh\nexit 1\n", 0o755) });
  const code = await machine.open("rationale.md");

  await expect(code.notification("tieout")).toContainText("bin/broken, and uses the built-in server");
  await code.notification("tieout").getByRole("button", { name: "Open Settings" }).click();
  await expect(code.page.getByRole("textbox", { name: "tieout.serverPath", exact: true })).toHaveValue(/bin\/broken/);
  await expect.poll(() => machine.servers()).toEqual([expect.stringContaining(bundledServer())]);
});

test("with no server the message says what to do, and one on PATH is the last resort", async ({ machine }) => {
  machine.copyExample();
  machine.removeBundledServer();
  machine.environment.PATH += `:${join(machine.home, "bin")}`;
  const code = await machine.open("rationale.md");

  await expect(code.notification("tieout")).toContainText(/Install the tieout VSIX.*or set tieout\.serverPath/);
  await expect(code.status).toContainText("not running");

  recordingServer(machine, "../bin/tieout");
  await code.status.click();
  await expect(code.status).toContainText("contradicted");
});

test("an untrusted folder is checked, and the server is told so", async ({ machine }) => {
  machine.copyExample();
  const server = recordingServer(machine, "../bin/tieout");
  machine.configure({ "tieout.serverPath": server });
  const code = await machine.open("rationale.md", { trusted: false });

  await expect(code.page.locator(".statusbar")).toContainText("Restricted Mode");
  await expect(code.status).toContainText("contradicted");
  expect(machine.read(`${server}.input`)).toContain('"trusted":false');
});

test("a server that crashes comes back", async ({ machine }) => {
  machine.copyExample();
  const code = await machine.open("rationale.md");
  await expect(code.status).toContainText("3 contradicted");

  machine.killServer();
  await code.clickOn("The cluster");
  await code.page.keyboard.press("End");
  await code.page.keyboard.insertText(" The median LCOH of heat pumps is 75.2 EUR/MWh.");
  await expect(code.status).toContainText("4 contradicted");
});
