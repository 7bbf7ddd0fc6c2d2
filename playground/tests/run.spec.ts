import { expect, test } from "./page";

test("an example runs with its parameters, and another query and engine", async ({ puz, page }) => {
  await puz.open("ants.puz");
  await puz.field("n").fill("4");
  await puz.field("n").press("Enter");
  await expect(puz.headline).toHaveText("counted: 88 solutions");
  expect(await puz.saved("Save SVG")).toMatch(/^<svg[^]*counted: 88 solutions[^]*<\/svg>\n$/);

  await page.getByLabel("Query").selectOption("solve all");
  await page.getByLabel("Engine").selectOption("dfs");
  await puz.button("Run").click();
  await expect(page.getByLabel("Answer")).toContainText("solution 88:");
  await expect(page.locator("#result .aside")).toContainText("dfs: ");

  await page.getByLabel("Engine").selectOption("astar");
  await puz.button("Run").click();
  await expect(puz.remarks).toContainText("`astar`");
  await puz.button("Reset n").click();
  await expect(puz.field("n")).toHaveValue("10");
});

test("an answer names the fields that it rests on, and says when it is out of date", async ({ puz, page }) => {
  await puz.write("param n = 3\nvar x: 1..n\ncount");
  await puz.field("n").fill("6");
  await puz.button("Run").click();
  await expect(puz.headline).toHaveText("counted: 6 solutions");
  await expect(page.locator("#basis")).toHaveText("With n = 6.");
  await puz.write("param n = 5\nvar x: 1..n\ncount");
  await expect(page.locator("#basis")).toContainText("changed since");
  await puz.button("Run").click();
  await expect(puz.headline).toHaveText("counted: 5 solutions");
  await expect(page.locator("#basis")).toBeHidden();
});

test("every example has a picture in the gallery", async ({ puz, page }) => {
  await puz.button("Open").click();
  const broken = await page.locator(".cards img").evaluateAll(async (images: HTMLImageElement[]) => {
    await Promise.allSettled(images.map((image) => Object.assign(image, { loading: "eager" }).decode()));
    return images.length < 90 ? ["too few"] : images.filter((image) => image.naturalWidth === 0).map(({ src }) => src);
  });
  expect(broken).toEqual([]);
});

test("an unsolvable puzzle names the rules that conflict", async ({ puz }) => {
  await puz.write('var x: 1..3\nrule "low": x < 2\nrule "high": x > 2');
  await puz.button("Run").click();
  await expect(puz.headline).toContainText("unsolvable");
  await expect(puz.remarks).toContainText(/low[^]*high/);
});

test("a long run shows its progress, and when it is stopped says what it knows", async ({ puz, page }) => {
  await puz.open("queens.puz");
  await puz.field("n").fill("24");
  await page.getByLabel("Engine").selectOption("dfs");
  await puz.button("Run").click();
  await expect(page.locator("#reading")).toContainText("states");
  await puz.button("Stop").click();
  await expect(puz.headline).toContainText("interrupted");
  await expect(puz.button("Stop")).toBeDisabled();
  await expect(puz.button("Run")).toBeFocused();
});

test("a run that passes the memory limit gets a message, and the next one works", async ({ puz, page }) => {
  await puz.open("eight.puz");
  await puz.write('use "fifteen.puz"\n@engine(bfs)\nexplore');
  await page.getByLabel("Memory").selectOption("256");
  await puz.button("Run").click();
  await expect(puz.headline).toContainText("memory limit", { timeout: 100_000 });
  await expect(puz.remarks).toContainText("Raise Memory");
  await puz.write('use "eight.puz"');
  await puz.button("Run").click();
  await expect(puz.headline).toContainText("31 moves");
});

test("a program too deep for a browser's stack gets a message, and the page lives on", async ({ puz }) => {
  await puz.write(`var x: bool\nrule ${"(".repeat(4000)}x${")".repeat(4000)}`);
  await puz.button("Run").click();
  await expect(puz.remarks).toContainText("deeper stack");
  await puz.write("var x: bool\ncount");
  await puz.button("Run").click();
  await expect(puz.headline).toHaveText("counted: 2 solutions");
});

test("markup in a program or a link stays text, in the SVG too", async ({ puz, page }) => {
  const markup = "</text><img id=made src=x><script>made()</script>&amp;";
  await puz.write(`puzzle "${markup}"\nparam p = "${markup}"\ngrid 1 by 1\nvar x[cells]: ["${markup}"]\nsolve`);
  await page.goto(await puz.link());
  await page.reload();
  await puz.button("Run").click();
  await expect(page.getByLabel("Answer")).toContainText(markup);
  await expect(page.locator("#title")).toHaveText(markup);
  const parsed = await page.evaluate(
    (svg) => {
      const picture = new DOMParser().parseFromString(svg, "image/svg+xml");
      return [picture.querySelectorAll("img, script, parsererror").length, picture.querySelector("title")?.textContent];
    },
    await puz.saved("Save SVG"),
  );
  expect(parsed).toEqual([0, markup]);
  await puz.button("Open").click();
  await expect(page.locator(".drafts")).toContainText(markup);
  await expect(page.locator("#made")).toHaveCount(0);
});
