import { expect } from "@playwright/test";
import { test } from "./machine";

const REPORT = `# Heat supply for cluster ST010

The cluster has 214 buildings.
The median LCOH of district heating is 82.5 EUR/MWh.
Heat pumps have a median LCOH of 82.5 EUR/MWh.
The capex of district heating is €6.8 million.

`;

test("one writer's path, from an unlinked draft to the validation report", async ({ machine }) => {
  machine.copyExample();
  machine.write("rationale.md", REPORT);
  machine.write("archive/survey.csv", "question,answers\nsatisfied,41\nbuildings,214\n");
  const code = await machine.open("rationale.md");
  const { page } = code;

  await test.step("link a file", async () => {
    await code.run("tieout: Link a KPI File");
    await expect(code.picker.locator(".monaco-list-row").first()).toContainText(/kpis\.json.*explains/);
    await code.picture("link");
    await page.keyboard.press("Enter");
    await expect(code.text).toContainText("kpis=kpis.json");
  });

  await test.step("see the squiggle, and hover", async () => {
    await expect.poll(() => code.marked("error")).toEqual(["82.5"]);
    await code.expectHover("214", /buildings.*kpis\.json/s);
    await page.keyboard.press("Escape");
  });

  await test.step("fix", async () => {
    await code.choose((await code.quickFixes("82.5")).first());
    await expect(code.text).toContainText("district heating is 75.2 EUR/MWh.");
    await expect(code.status).toHaveText("4 verified");
    await expect.poll(() => code.marked("error")).toEqual([]);
  });

  await test.step("complete a figure", async () => {
    await page.keyboard.press("Control+End");
    await page.keyboard.insertText("The network length is ");
    await expect(await code.suggest()).toContainText("network_length_km");
    await code.picture("completion");
    await page.keyboard.press("Enter");
    await page.keyboard.insertText(".\nThe heat demand is ");
    await expect(code.text).toContainText('is <cite source="network_length_km">4.3 km</cite>.');
  });

  await test.step("insert one from the Facts view", async () => {
    await code.showFacts();
    await code.fact("heat_demand_gwh").click();
    await expect(code.text).toContainText('is <cite source="heat_demand_gwh">9.6 GWh</cite>');
    await expect(code.fact("heat_demand_gwh")).toHaveAccessibleName(/, used$/);
    await expect(code.status).toHaveText("6 verified");
    await code.save();
  });

  await test.step("rerun the model", async () => {
    const data = JSON.parse(machine.read("kpis.json")) as object;
    const rerun = { ...data, buildings: 231, lcoh_dh_median: 71.84, network_length_km: 4.9 };
    machine.write("kpis.json", JSON.stringify(rerun, null, 2));
    await expect.poll(() => code.marked("error")).toEqual(["214", "75.2", "4.3"]);
    await expect(code.fact("buildings")).toContainText("231");
    await code.expectHover("75.2", /Stale.*71\.84/s);
    await code.picture("stale");
    await page.keyboard.press("Escape");
  });

  await test.step("update all stale figures", async () => {
    await code.run("tieout: Update Stale Figures");
    await expect(code.notification(/3 figures/)).toBeVisible();
    await expect(code.status).toHaveText("6 verified");
    await code.save();
    expect(machine.read("rationale.md")).toMatch(/231 buildings.*is 71\.8 EUR.*of 82\.5 EUR.*>4\.9 km</s);
    await code.run("Notifications: Clear All Notifications");
  });

  await test.step("open the report", async () => {
    await code.run("View: Toggle Primary Side Bar Visibility");
    await code.run("tieout: Open the Validation Report");
    const report = page.frameLocator("iframe.webview").frameLocator("#active-frame").locator("body");
    await expect(report).toContainText("lcoh_dh_median");
    await expect(report).toContainText("71.8");
    await code.picture("report", (scheme) => expect(report).toHaveClass(new RegExp(`vscode-${scheme}`)));
  });
});
