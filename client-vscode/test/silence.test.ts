import { expect } from "@playwright/test";
import { test } from "./machine";

test("a project that links nothing sees nothing, until a link is typed", async ({ machine }) => {
  machine.write("kpis.json", '{"buildings": 214}');
  machine.write("pyproject.toml", '[project]\nname = "model"\n');
  machine.write("notes.md", "The cluster has 214 buildings.\n");
  const code = await machine.open("notes.md");

  await expect.poll(() => machine.log()).toContain("The server starts once");
  await code.clickOn("The cluster");
  await code.page.keyboard.press("Control+End");
  await code.page.keyboard.insertText("\nMore notes.\n");
  await code.save();
  expect(machine.servers()).toEqual([]);
  await expect(code.status).toBeHidden();
  await expect(code.factsIcon).toBeHidden();

  await code.page.keyboard.insertText("\n<!-- tieout: kpis=kpis.json -->");
  await expect.poll(() => code.marked("verified")).toEqual(["214"]);
  expect(machine.servers()).toHaveLength(1);
});
