/** A project with a tieout.toml and several reports. */

import { expect } from "@playwright/test";
import { test } from "./machine";

test.beforeEach(({ machine }) => {
  machine.write("tieout.toml", 'kpis = "kpis.json"\ninclude = "reports/**"\n');
  machine.write("kpis.json", '{"buildings": 214, "network_length_km": 4.3}');
  machine.write("reports/summary.md", "The cluster has 214 buildings.\n");
  machine.write("reports/annex.tex", "The network length is 5.1 km.\n");
  machine.write("notes.md", "Call 3 suppliers.\n");
});

test("checking the workspace finds errors in reports that are not open", async ({ machine }) => {
  const code = await machine.open("notes.md");
  await expect(code.status).toContainText("not linked");

  await code.run("tieout: Check the Workspace");
  await expect(code.notification("Checked")).toContainText("Checked 2 reports: 1 error, 0 warnings.");
  await expect(code.page.locator(".markers-panel")).toContainText(/annex\.tex.*4\.3/s);
});

test("data that cannot be read never looks like a clean report", async ({ machine }) => {
  const code = await machine.open("reports/summary.md");
  await expect(code.status).toHaveText("1 verified");

  machine.write("kpis.json", '{"buildings": ');
  await expect(code.status).toContainText("data unreadable");
  await expect.poll(() => code.marked("verified")).toEqual([]);

  machine.write("kpis.json", '{"buildings": 214}');
  await expect(code.status).toHaveText("1 verified");
});

test("a figure is inserted from the palette, also after a restart", async ({ machine }) => {
  const code = await machine.open("reports/summary.md");
  await expect(code.status).toHaveText("1 verified");
  await code.run("tieout: Restart the Server");

  await code.clickOn("The cluster");
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("Its pipes run for ");
  await code.run("tieout: Insert a Cited Figure");
  await code.choice("network_length_km").click();
  await expect(code.text).toContainText('for <cite source="network_length_km">4.3 km</cite>');
  await expect(code.status).toHaveText("2 verified");
  expect(machine.servers()).toHaveLength(1);
});

test("the schema is put beside tieout.toml", async ({ machine }) => {
  const code = await machine.open("tieout.toml");
  await code.run("tieout: Add the Schema to This tieout.toml");
  await expect(code.text).toContainText("#:schema ./tieout.schema.json");
  expect(JSON.parse(machine.read("tieout.schema.json"))).toHaveProperty("properties.kpis.description");
});
