/** The frozen server has every part that is loaded on demand. */

import { execFile, execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { expect } from "@playwright/test";
import { bundledServer, test, type Machine } from "./machine";

const DATA = {
  "a.json": '{"json": 1}',
  "b.yaml": "yaml: 2",
  "c.toml": "toml = 3",
  "d.csv": "metric,value\ncsv,4\n",
};

function tieout(machine: Machine, ...args: string[]): Promise<string> {
  const options = { cwd: machine.project, env: { HOME: machine.home, TIEOUT_API_KEY: "a-test-key" } };
  return new Promise((done) => execFile(bundledServer(), args, options, (_, out, errors) => done(out + errors)));
}

test("it reads each text format of data", async ({ machine }) => {
  for (const [name, content] of Object.entries(DATA)) machine.write(name, content);
  expect(await tieout(machine, "facts", ...Object.keys(DATA))).toMatch(/json +1.*yaml +2.*toml +3.*csv +4/s);
});

test("it reads a workbook", async ({ machine }) => {
  const script = `import openpyxl
book = openpyxl.Workbook()
for row in ["metric", "value"], ["buildings", 214]:
    book.active.append(row)
book.save("kpis.xlsx")`;
  execFileSync(resolve("build/venv/bin/python"), ["-c", script], { cwd: machine.project });
  expect(await tieout(machine, "facts", "kpis.xlsx")).toMatch(/buildings +214/);
});

for (const provider of ["gemini", "openai"]) {
  test(`it can ask a model through ${provider}`, async ({ machine }) => {
    machine.copyExample();
    machine.write("report.md", "Residents like the idea of district heating, which wins most of the time.\n");
    const model = [`--provider=${provider}`, `--endpoint=${await machine.refusingEndpoint()}`, "--model=local"];
    const output = await tieout(machine, "check", "report.md", "--kpis=kpis.json", "--assist", ...model);
    expect(output).not.toContain("Traceback");
    expect(machine.refused).toBeGreaterThan(0);
  });
}
