import { expect, test } from "./page";

test("the text is coloured, and a mistake is underlined where it is", async ({ puz, page }) => {
  await puz.write('puzzle "😀 é" // size\nlet count = 2\nvar x[1..count]: bool\nrule "𝒳": size(x) == cuont');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("cuont");
  await expect(page.locator(".puz-keyword")).toHaveText(["puzzle", "let", "var", "rule"]);
  await expect(page.locator(".puz-builtin")).toHaveText(["bool", "size"]);
  await expect(page.locator(".puz-comment")).toHaveText("// size");
  await page.locator(".cm-lintRange-error").hover();
  await expect(page.locator(".cm-diagnostic")).toContainText("did you mean `count`?");

  await puz.button("Run").click();
  await expect(puz.remarks).toContainText("program:4:");
  await puz.write("var x: bool");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
});

test("a name is completed, and Enter after a whole word ends the line", async ({ puz, page }) => {
  await puz.write("grid 2 by 2\nvar shaded[cells]: bool\nrule conn");
  await page.keyboard.type("ec");
  await expect(page.getByRole("option", { selected: true }).filter({ hasText: "connected(" })).toBeVisible();
  await page.locator(".cm-completionLabel").first().click();
  await page.keyboard.type("(shaded)\ncount\n", { delay: 150 });
  await expect(page.locator(".cm-line")).toHaveCount(5);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(puz.headline).toHaveText("counted: 14 solutions");
});

test("the next edit cancels a heavy compilation", async ({ puz, page }) => {
  await puz.write("var x: 0..1\nrule for a in 1..9000 for b in 1..9000: x + a != 2 * b + 9");
  // Left alone, that would compile for half a minute.
  await page.waitForTimeout(600);
  await puz.write("var x: 0..1\nrule x / true");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("x / true", { timeout: 10_000 });
});

test("Format lays the text out, and leaves one that does not parse", async ({ puz, page }) => {
  await puz.write("var   x:bool // kept");
  await puz.button("Format").click();
  await expect(page.locator(".cm-line").first()).toHaveText(/^var x: bool +\/\/ kept$/);
  await puz.write("var   x:");
  await puz.button("Format").click();
  await expect(page.getByRole("status")).toContainText("syntax error");
  expect(await puz.saved("Save .puz")).toBe("var   x:");
});
