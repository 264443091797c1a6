/** The frozen server has every part that is loaded on demand. */

import { execFile } from "node:child_process";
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

test("it has the reader of workbooks", async ({ machine }) => {
  machine.write("empty.xlsx", "not a workbook");
  const output = await tieout(machine, "facts", "empty.xlsx");
  expect(output).toContain("empty.xlsx");
  expect(output).not.toContain("Traceback");
});

for (const provider of ["gemini", "openai"]) {
  test(`it can ask a ${provider} endpoint`, async ({ machine }) => {
    machine.copyExample();
    machine.write("report.md", "Residents like the idea of district heating, which wins most of the time.\n");
    const model = [`--provider=${provider}`, `--endpoint=${await machine.refusingEndpoint()}`, "--model=local"];
    const output = await tieout(machine, "check", "report.md", "--kpis=kpis.json", "--assist", ...model);
    expect(output).not.toContain("Traceback");
    expect(machine.refused).toBeGreaterThan(0);
  });
}
