import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "./page";

async function faults(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  return violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ target }) => target.join()).join(" ")}`);
}

for (const [colorScheme, background] of [
  ["light", "rgb(246, 247, 249)"],
  ["dark", "rgb(20, 24, 29)"],
] as const) {
  test(`in ${colorScheme}, all is labelled and can be read`, async ({ puz, page }) => {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator("body")).toHaveCSS("background-color", background);
    await puz.button("Run").click();
    await expect(puz.picture).toBeVisible();
    expect(await faults(page)).toEqual([]);
    await puz.open("eight.puz");
    await puz.button("Play").click();
    await expect(puz.picture).toBeVisible();
    expect(await faults(page)).toEqual([]);
    await puz.button("Open").click();
    expect(await faults(page)).toEqual([]);
  });
}

test("an example is opened, changed and run by keyboard alone", async ({ puz, page }) => {
  const { keyboard } = page;
  await keyboard.press("Tab");
  await keyboard.press("Enter");
  await keyboard.type("queens\n");
  await expect(puz.field("n")).toBeVisible();
  for (let tabs = 0; tabs < 4; tabs++) await keyboard.press("Tab");
  await expect(puz.editor).toBeFocused();
  await keyboard.press("Tab");
  await expect(puz.button("Run")).toBeFocused();
  await keyboard.press("Tab");
  await keyboard.type("6\n");
  await expect(puz.headline).toHaveText("counted: 4 solutions");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true });

  test("Run stays under the finger when a program's fields come", async ({ puz }) => {
    const top = () => puz.button("Run").evaluate((run) => run.getBoundingClientRect().top + scrollY);
    const padding = "// so long that the editor is at its full height\n".repeat(40);
    await expect(puz.field("clue")).toBeVisible();
    await puz.write(`${padding}var x: bool`);
    await expect(puz.field("clue")).toBeHidden();
    const before = await top();
    await puz.write(`${padding}param n = 1\nvar x: 0..n`);
    await expect(puz.field("n")).toBeVisible();
    expect(await top()).toBe(before);
  });

  test("nothing is wider than the screen, and a tap plays a move", async ({ puz, page }) => {
    const width = () => page.evaluate(() => document.documentElement.scrollWidth);
    await puz.button("Run").tap();
    await expect(puz.picture).toBeVisible();
    await expect(puz.headline).toBeInViewport();
    expect(await width()).toBe(360);
    await puz.open("pegs.puz");
    await puz.button("Play").tap();
    await expect(puz.picture).toBeVisible();
    const { width: side = 0 } = (await puz.picture.boundingBox()) ?? {};
    await page.getByRole("group", { name: "Board" }).tap({ position: { x: 0.5 * side, y: 0.23 * side } });
    await expect(puz.headline).toHaveText("1 move: jump(r2c4, down)");
    expect(await width()).toBe(360);
  });
});
