import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

export const VSIX = resolve(`build/tieout-${process.platform}-${process.arch}.vsix`);
export const EXTENSIONS = resolve("build/test-extensions");
export const EXAMPLES = resolve("../examples");

export const PATH_FOLDERS = (process.env.PATH ?? "").split(delimiter);

export function onPath(program: string): string {
  const found = PATH_FOLDERS.map((folder) => join(folder, program)).find(existsSync);
  if (!found) throw new Error(`${program} is not on PATH; .ci/client installs it`);
  return found;
}

/** An editor's environment: a home of its own, no marketplace, and no tieout on PATH. */
export function editorEnvironment(home: string): NodeJS.ProcessEnv {
  return {
    HOME: home,
    TMPDIR: home,
    PATH: PATH_FOLDERS.filter((folder) => !existsSync(join(folder, "tieout"))).join(delimiter),
    EXTENSIONS_GALLERY: "{}",
    VSCODE_CLI: "1", // or it would ask a login shell for another PATH
  };
}
