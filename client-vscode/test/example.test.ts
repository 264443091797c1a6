import { expect } from "@playwright/test";
import { test } from "./machine";

test("the example shows its errors, and the cited quick fix clears one", async ({ machine }) => {
  machine.copyExample();
  const code = await machine.open("rationale.md");

  await expect.poll(() => code.marked("error")).toEqual(["feasible", "82.5", "6.8 billion"]);
  await expect.poll(() => code.marked("warning")).toEqual(["137"]);
  await expect.poll(() => code.marked("verified")).toContainEqual(expect.stringContaining("214"));
  await expect(code.status).toContainText("3 contradicted, 1 unsourced");
  expect(machine.servers()).toEqual([expect.stringContaining("dist/server/tieout serve")]);

  await code.showFacts();
  await expect(code.fact("buildings")).toHaveAccessibleName("buildings, 214, used");
  await expect(code.fact("network_length_km")).toHaveAccessibleName(/not used$/);
  await code.fact("buildings").click(); // with the cursor still on the front matter
  await expect(code.notification("Put the cursor")).toBeVisible();
  await code.run("Notifications: Clear All Notifications");
  await code.expectHover("82.5", /Contradicted.*lcoh_dh_median/s);
  await code.picture("squiggle");
  await code.page.keyboard.press("Escape");

  const fixes = await code.quickFixes("82.5");
  await expect(fixes.first()).toContainText("75.2");
  await code.picture("quick-fix");
  await code.choose(fixes.filter({ hasText: /75\.2.*cit/ }).first());

  await expect.poll(() => code.marked("error")).toEqual(["feasible", "6.8 billion"]);
  await expect(code.status).toContainText("2 contradicted");
  await code.save();
  expect(machine.read("rationale.md")).toContain('is <cite source="lcoh_dh_median">75.2 EUR/MWh</cite>.');
});

test("the walkthrough opens the example with no folder open", async ({ machine }) => {
  const code = await machine.open(undefined, { folder: false });
  await code.run("Welcome: Open Walkthrough...", "Get started with tieout");

  const picture = code.page.getByAltText("A report with wrong figures underlined");
  await expect(picture).not.toHaveJSProperty("naturalWidth", 0);
  await code.page.getByRole("button", { name: "Open the Example" }).first().click();
  await expect(code.status).toContainText("3 contradicted");
  await code.page.getByText("Keep up with the data").click();
  await code.page.getByRole("button", { name: "Open the Example's Data" }).click();
  await expect(code.page.getByRole("tab", { name: "kpis.json" })).toBeVisible();
  await expect(code.status).toContainText("3 contradicted");
});
