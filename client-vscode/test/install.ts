/** Installs the built VSIX, once for all the tests. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EXTENSIONS, VSIX, editorEnvironment, onPath } from "./programs";

export default function install(): void {
  const home = mkdtempSync(join(tmpdir(), "tieout-"));
  rmSync(EXTENSIONS, { recursive: true, force: true });
  execFileSync(onPath("code-server"), ["--extensions-dir", EXTENSIONS, "--install-extension", VSIX], {
    env: editorEnvironment(home),
  });
  rmSync(home, { recursive: true });
}
