// The page as a user sees it. Every test also fails on an uncaught error, or a request to anywhere else.

import { readFile } from "node:fs/promises";
import { test as base, expect, type Page } from "@playwright/test";

export class Playground {
  readonly editor;
  readonly headline;
  readonly remarks;
  readonly picture;

  constructor(readonly page: Page) {
    this.editor = page.getByRole("textbox", { name: "Program", exact: true });
    this.headline = page.locator("#headline");
    this.remarks = page.locator("#remarks");
    this.picture = page.locator("#result img");
  }

  button(name: string | RegExp) {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string) {
    return this.page.locator("#params").getByRole("textbox", { name, exact: true });
  }

  async open(file: string) {
    await this.button("Open").click();
    await this.page.getByRole("dialog").getByText(file, { exact: true }).click();
  }

  async write(text: string) {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
  }

  async saved(name: string) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(name).click()]);
    return readFile(await download.path(), "utf8");
  }

  async link() {
    await this.button("Link").click();
    const address = this.page.locator("#link-address");
    await expect(address).toBeVisible();
    return address.inputValue();
  }
}

export const test = base.extend<{ puz: Playground }>({
  puz: async ({ page, context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => {
      if (!request.url().startsWith("data:") && new URL(request.url()).origin !== baseURL) faults.push(request.url());
    });
    await page.goto("/");
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
