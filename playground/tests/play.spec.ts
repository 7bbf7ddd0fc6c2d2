import { expect, test } from "./page";

const WALK = `grid 2 by 3
var at: cells = cell(1, 1)
move go(d in dirs) { at = at + d }
goal at == cell(2, 3)`;

test("a solution is stepped through", async ({ puz, page }) => {
  await puz.open("eight.puz");
  await puz.button("Run").click();
  await puz.button("Step through").click();
  await expect(puz.headline).toHaveText("the start");
  const start = await puz.picture.getAttribute("src");
  await puz.button("Next").click();
  await expect(puz.headline).toContainText("1 move: slide(");
  expect(await puz.picture.getAttribute("src")).not.toBe(start);
  await puz.button("End").click();
  await expect(puz.headline).toContainText("solved in 31 moves");
  await page.getByRole("slider").fill("29");
  await puz.button("Autoplay").click();
  await expect(puz.headline).toContainText("solved in 31 moves");
  await expect(puz.button("Autoplay")).toHaveAttribute("aria-pressed", "false");
});

test("moves are played by button, key and click, taken back, and found by the solver", async ({ puz, page }) => {
  await puz.write(WALK);
  await puz.button("Play").click();
  await expect(page.getByLabel("Legal moves").getByRole("button")).toHaveText(["go(down)", "go(right)"]);
  await puz.button("go(down)").click();
  await expect(puz.headline).toHaveText("1 move: go(down)");
  for (const key of ["ArrowDown", "ArrowUp", "ArrowRight", "ArrowRight", "Backspace"]) await page.keyboard.press(key);
  await expect(puz.headline).toHaveText("3 moves: go(right)");

  const box = await puz.picture.boundingBox();
  await page.getByLabel("Board").click({ position: { x: 0.5 * (box?.width ?? 0), y: 0.7 * (box?.height ?? 0) } });
  await expect(puz.headline).toHaveText("4 moves: go(down)");
  await puz.button("Solve from here").click();
  await expect(puz.button("go(right)")).toHaveAttribute("aria-current", "step");
  await puz.button("Next").click();
  await expect(puz.headline).toHaveText("solved in 5 moves: go(right)");
  await puz.button("Solve from here").click();
  await expect(puz.remarks).toHaveText("this is the goal");
});

test("a puzzle is generated, proven unique and explained", async ({ puz, page }) => {
  await puz.open("slitherlink.puz");
  await page.getByLabel("Size").fill("five");
  await puz.button("Generate").click();
  await expect(puz.remarks).toContainText("such as 10x10");
  await page.getByLabel("Size").fill("4x5");
  await page.getByLabel("Seed").fill("7");
  await puz.button("Generate").click();
  await expect(puz.field("clue")).toHaveValue(/^(([.0-3] ?){5}\n?){4}$/);
  await puz.button("Run").click();
  await expect(puz.headline).toContainText("unique");

  await puz.button("Explain").click();
  await expect(puz.headline).toHaveText(/^step 0 of \d\d+$/);
  await expect(page.locator("#result .aside")).toContainText("difficulty");
  await puz.button("Next").click();
  await expect(page.locator("#result pre")).toContainText(/fence[^]*by /);
  await puz.button("End").click();
  await expect(puz.headline).toHaveText(/^step (\d+) of \1$/);
});
