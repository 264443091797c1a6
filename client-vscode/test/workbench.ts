/// <reference lib="dom" />
/** VS Code's window, as a user sees and works it. */

import { join } from "node:path";
import { expect, type Locator, type Page } from "@playwright/test";

const PICTURES = process.env.TIEOUT_PICTURES ?? "build/pictures";
const ONE_TRY = { timeout: 10_000 };
const MARKS = {
  error: ".view-overlays .squiggly-error",
  warning: ".view-overlays .squiggly-warning",
  verified: ".view-overlays [class*=TextEditorDecorationType]",
};

export class Workbench {
  readonly editor: Locator;
  readonly text: Locator;
  readonly status: Locator;
  readonly picker: Locator;
  readonly factsIcon: Locator;

  constructor(readonly page: Page) {
    this.editor = page.locator(".editor-instance > .monaco-editor").first();
    this.text = this.editor.locator(".view-lines");
    this.status = page.locator('.statusbar-item[id="tieout.tieout.status"]');
    this.factsIcon = page.locator(".activitybar").getByRole("tab", { name: "tieout" });
    this.picker = page.locator(".quick-input-widget");
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast", { hasText: text });
  }

  /** The text above each mark of a kind, from the top. */
  marked(kind: keyof typeof MARKS): Promise<string[]> {
    return this.editor.evaluate((editor, selector) => {
      const characters: { character: string; box: DOMRect }[] = [];
      const walker = document.createTreeWalker(editor.querySelector(".view-lines")!, NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        for (const [index, character] of node.textContent!.split("").entries()) {
          const range = new Range();
          range.setStart(node, index);
          range.setEnd(node, index + 1);
          characters.push({ character: character.replace("\u00a0", " "), box: range.getBoundingClientRect() });
        }
      }
      const holds = (mark: DOMRect, { x, y, width, height }: DOMRect) =>
        Math.abs(x + width / 2 - mark.x - mark.width / 2) < mark.width / 2 &&
        Math.abs(y + height / 2 - mark.y - mark.height / 2) < mark.height / 2;
      return Array.from(editor.querySelectorAll(selector), (mark) => mark.getBoundingClientRect())
        .sort((a, b) => a.y - b.y || a.x - b.x)
        .map((mark) => characters.flatMap(({ character, box }) => (holds(mark, box) ? character : [])).join(""));
    }, MARKS[kind]);
  }

  /** Puts the cursor just inside the start of the first place that reads so. */
  async clickOn(words: string): Promise<void> {
    const { x, y } = await this.placeOf(words);
    await this.page.mouse.click(x, y);
    await this.page.mouse.move(0, 0); // or a hover would open by itself
  }

  async expectHover(words: string, text: string | RegExp): Promise<void> {
    await this.ask(async () => {
      await this.clickOn(words);
      await this.run("Show or Focus Hover");
      await expect(this.page.locator(".monaco-hover:visible")).toContainText(text, ONE_TRY);
    });
  }

  /** A server that is short of time answers with nothing, so a user would ask again. */
  private ask(attempt: () => Promise<void>): Promise<void> {
    return expect(async () => {
      await this.page.keyboard.press("Escape");
      await attempt();
    }).toPass();
  }

  /** Types `@` and returns the first suggestion. */
  async suggest(): Promise<Locator> {
    const first = this.page.locator(".suggest-widget.visible .monaco-list-row.focused");
    await this.page.keyboard.type("@");
    await this.ask(async () => {
      await this.page.keyboard.press("Backspace");
      await this.page.keyboard.type("@");
      await first.waitFor(ONE_TRY);
    });
    return first;
  }

  private async placeOf(words: string): Promise<{ x: number; y: number }> {
    const line = this.text.locator(".view-line", { hasText: words }).first();
    return line.evaluate((element, words) => {
      let offset = element.textContent.replaceAll("\u00a0", " ").indexOf(words) + 1;
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (offset > walker.nextNode()!.textContent!.length) offset -= walker.currentNode.textContent!.length;
      const range = new Range();
      range.setStart(walker.currentNode, offset);
      const { x, y, height } = range.getBoundingClientRect();
      return { x, y: y + height / 2 };
    }, words);
  }

  /** Runs a command from the palette, and makes the choice that it then asks for. */
  async run(command: string, choice?: string): Promise<void> {
    // A list holds what was there when it opened, which may be before the extension was loaded.
    await expect(async () => {
      if (await this.picker.isVisible()) await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.picker.locator("input[type=text]").fill(`>${command}`, ONE_TRY);
      await this.choice(command).click(ONE_TRY);
      if (choice) await this.choice(choice).click(ONE_TRY);
    }).toPass();
  }

  choice(label: string): Locator {
    return this.picker.locator(".monaco-list-row", { has: this.page.getByText(label, { exact: true }) }).first();
  }

  async quickFixes(words: string): Promise<Locator> {
    const fixes = this.page.locator(".action-widget .monaco-list-row.action");
    await this.ask(async () => {
      await this.clickOn(words);
      await this.page.keyboard.press("Control+.");
      await fixes.first().waitFor(ONE_TRY);
    });
    return fixes;
  }

  async choose(fix: Locator): Promise<void> {
    await fix.hover({ force: true }); // the menu ignores the pointer until it has moved
    await fix.click();
  }

  async showFacts(): Promise<void> {
    await this.factsIcon.click();
  }

  fact(key: string): Locator {
    return this.page.getByRole("treeitem", { name: new RegExp(`^${key},`) });
  }

  async save(): Promise<void> {
    const unsaved = this.page.locator(".tab.dirty");
    await unsaved.waitFor();
    await this.page.keyboard.press("Control+s");
    await expect(unsaved).toHaveCount(0);
  }

  /** In the dark theme and in the light one. */
  async picture(name: string, ready?: (scheme: "dark" | "light") => Promise<void>): Promise<void> {
    await this.page.mouse.move(0, 0);
    for (const [colorScheme, theme] of [
      ["dark", "vs-dark"],
      ["light", "vs"],
    ] as const) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${theme}`).waitFor();
      await ready?.(colorScheme);
      await this.page.screenshot({ path: join(PICTURES, `${name}-${colorScheme}.png`), animations: "disabled" });
    }
  }
}
