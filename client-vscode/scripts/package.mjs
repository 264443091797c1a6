// Builds build/tieout-PLATFORM.vsix, with a self-contained server for the platform that this runs on.

import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { createVSIX } from "@vscode/vsce";

const { values } = parseArgs({ options: { "images-url": { type: "string" } } });
const windows = process.platform === "win32";
const target = `${process.platform}-${process.arch}`;
const python = resolve(windows ? "build/venv/Scripts/python.exe" : "build/venv/bin/python");
const stage = "build/extension";

/** @type {(program: string, ...args: string[]) => unknown} */
const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });

for (const folder of ["dist", stage]) rmSync(folder, { recursive: true, force: true });
await import("./build.mjs");

// An environment of its own keeps out whatever else is installed, which the freezer would pick up.
run(process.env.PYTHON ?? (windows ? "python" : "python3"), "-m", "venv", "build/venv");
run(python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "..[bundle]");
const folders = ["--distpath=build/frozen", "--workpath=build/freezing"];
run(python, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN", ...folders, "bundle/server.spec");
cpSync("build/frozen/server", "dist/server", { recursive: true, dereference: true });

const printSchema = "import json, tieout.project.config as c; print(json.dumps(c.json_schema(), indent=2))";
writeFileSync("dist/tieout.schema.json", execFileSync(python, ["-c", printSchema]));

for (const path of ["package.json", "dist", "media"]) cpSync(path, `${stage}/${path}`, { recursive: true });
cpSync("../LICENSE", `${stage}/LICENSE`);
// VS Code shows a page's pictures only from the web. With no address for them, they are in the walkthrough alone.
const imagesUrl = values["images-url"]?.replace(/\/?$/, "/");
const page = readFileSync("README.md", "utf8");
writeFileSync(
  `${stage}/README.md`,
  imagesUrl ? page.replaceAll("../docs/images/", imagesUrl) : page.replace(/^!\[.*\s*/gm, ""),
);

await createVSIX({
  cwd: resolve(stage),
  packagePath: resolve(`build/tieout-${target}.vsix`),
  target,
  dependencies: false,
  allowMissingRepository: true,
});
