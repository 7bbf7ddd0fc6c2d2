import { Playground, expect, test } from "./page";

const MINE = 'puzzle "Mine é😀"\nparam n = 2\nvar x[1..n]: bool\ncount';

test("text and fields survive a reload, an example and a link", async ({ puz, page }) => {
  await puz.open("ants.puz");
  const link = await puz.link();
  await puz.write(MINE);
  await puz.field("n").fill("5");
  await page.reload();
  await expect(puz.field("n")).toHaveValue("5");

  await puz.open("queens.puz");
  await page.keyboard.press("Escape");
  await page.goto(link);
  await expect(puz.editor).toContainText("one ant to a square");
  await page.reload();
  await expect(puz.editor).toContainText("one ant to a square");
  await puz.button("Open").click();
  await expect(page.locator(".drafts li")).toHaveText([/^Migrating ants/, /^Mine/]);
  await puz.button(/^Mine é😀, /).click();
  expect(await puz.saved("Save .puz")).toBe(`${MINE}\n\n// The field n held:\n// 5\n`);
  await expect(puz.field("n")).toHaveValue("5");
});

test("a link holds the program and its fields, and a damaged one is refused", async ({ puz, page, browser }) => {
  await puz.write(MINE);
  await puz.field("n").fill("3");
  await page.getByLabel("Query").selectOption("solve all");
  const link = await puz.link();

  const stranger = new Playground(await browser.newPage());
  await stranger.page.goto(link.slice(0, -6));
  await expect(stranger.page.getByRole("status")).toContainText("damaged");
  await stranger.page.goto(link);
  await expect(stranger.field("n")).toHaveValue("3");
  expect(await stranger.saved("Save .puz")).toContain(MINE);
  await stranger.button("Run").click();
  await expect(stranger.page.getByLabel("Answer")).toContainText("solution 8:");
  await stranger.page.close();
});

test("a link and a draft of version 1 open", async ({ puz, page }) => {
  await page.goto(
    "/#program=H4sIAAAAAAACAx2LMQqAMBAEvxK2TqN2AV8SUgRyhhSempyiiH_3tBtmdm8cVFtZGK6zEDoFDmuscTZsRtPDopFI4dzgvAerGBCCxbZTvXSsgjgXJuU0tf9A6QvPC9iTGsFdAAAA",
  );
  await expect(puz.field("n")).toHaveValue("3");
  await expect(page.getByLabel("Engine")).toHaveValue("dfs");

  const work = { version: 1, text: "var old: bool", settings: [], query: "count", engine: "", seed: "" };
  const draft = JSON.stringify({ key: "puz draft 1-2", title: "Old", time: 1, work });
  await page.evaluate((draft) => localStorage.setItem("puz draft 1-2", draft), draft);
  await puz.button("Open").click();
  await puz.button(/^Old, /).click();
  await expect(puz.editor).toHaveText("var old: bool");
});

test("two tabs that change one program keep both versions", async ({ puz, page, context }) => {
  await puz.write(MINE);
  await expect(page.locator("#title")).toHaveText("Mine é😀");
  const other = new Playground(await context.newPage());
  await other.page.goto("/");
  await expect(other.editor).toContainText("Mine");
  await other.write('puzzle "Second"');
  await expect(other.page.locator("#title")).toHaveText("Second");
  await puz.write('puzzle "First"');
  await expect(page.locator("#title")).toHaveText("First");
  await puz.button("Open").click();
  await expect(page.locator(".drafts li")).toHaveText([/^First/, /^Second/]);
});

test("typed clues that Reset or Generate replaces stay in a draft", async ({ puz, page }) => {
  const typed = ["3 3 . .\n. . . .\n. . . .", "2 2 . .\n. . . .\n. . . ."] as const;
  await puz.field("clue").fill(typed[0]);
  await puz.button("Reset clue").click();
  await puz.field("clue").fill(typed[1]);
  await puz.button("Generate").click();
  await expect(puz.picture).toBeVisible();
  const stored = await page.evaluate(() =>
    JSON.stringify(Object.values(localStorage).map((it) => JSON.parse(it as string) as unknown)),
  );
  for (const clues of typed) expect(stored).toContain(JSON.stringify(clues));
});

test("where the storage is full, the page says so and asks before it drops the text", async ({ puz, page }) => {
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(String(size), "x".repeat(size));
      } catch {
        // A smaller one may still fit.
      }
    }
  });
  await puz.write(MINE);
  await expect(page.getByRole("status")).toContainText("not kept");
  page.on("dialog", (dialog) => void (dialog.type() === "beforeunload" ? dialog.accept() : dialog.dismiss()));
  await page.reload();
  await expect(page.getByRole("status")).toContainText("not kept");
  await puz.open("queens.puz");
  await expect(puz.editor).toContainText("Mine");
});
