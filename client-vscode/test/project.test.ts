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
  await expect.poll(() => machine.servers()).toHaveLength(1);
});

test("the schema is put beside tieout.toml", async ({ machine }) => {
  const code = await machine.open("tieout.toml");
  await code.run("tieout: Add the Schema to This tieout.toml");
  await expect(code.text).toContainText("#:schema ./tieout.schema.json");
  expect(JSON.parse(machine.read("tieout.schema.json"))).toHaveProperty("properties.kpis.description");
});

test("the search reaches facts beyond those that are listed", async ({ machine }) => {
  const many = Object.fromEntries(Array.from({ length: 1500 }, (_, index) => [`meter_${index}`, index]));
  machine.write("kpis.json", JSON.stringify({ buildings: 214, ...many, zinc_tonnes: 12 }));
  const code = await machine.open("reports/summary.md");
  await code.showFacts();
  await expect(code.page.locator(".sidebar")).toContainText("Showing 1,000 facts");

  await code.run("tieout: Insert a Cited Figure");
  await code.picker.getByPlaceholder("Search the facts").fill("zinc");
  await code.choice("zinc_tonnes").click();
  await expect(code.text).toContainText('<cite source="zinc_tonnes">12');
});

test("a changed setting takes effect at once", async ({ machine }) => {
  machine.write(".vscode/settings.json", "{}");
  const code = await machine.open("reports/summary.md");
  await expect.poll(() => code.marked("verified")).toEqual(["214"]);

  // Written until it is seen, as nothing tells when VS Code has begun to watch the file.
  await expect(async () => {
    machine.write(".vscode/settings.json", '{"tieout.markVerified": false, "tieout.inlayHints": true}');
    expect(await code.marked("verified")).toEqual([]);
  }).toPass();
  await expect(code.text).toContainText(/214.*buildings.*buildings/);
});

test("a rerun names the closed report that it affects", async ({ machine }) => {
  machine.write("reports/annex.tex", "The network length is 4.3 km.\n");
  const code = await machine.open("reports/summary.md");
  await code.run("tieout: Check the Workspace");
  await expect(code.notification("Checked")).toContainText("0 errors");

  machine.write("kpis.json", '{"buildings": 214, "network_length_km": 4.9}');
  await code.notification("affects annex.tex").getByRole("button", { name: "Open" }).click();
  await expect.poll(() => code.marked("error")).toEqual(["4.3"]);
});
