// For the benchmark: runs a bundled puzzle in Chromium, and prints each answer with the seconds from the click to it.
// usage: time.ts FILE [PARAMETER VALUE]

import { chromium } from "@playwright/test";
import { preview } from "vite";
import config from "../playwright.config";

const RUNS = 5;
const [file = "", parameter, value = ""] = process.argv.slice(2);

const server = await preview({ logLevel: "silent" });
const browser = await chromium.launch(config.use?.launchOptions);
const page = await browser.newPage();
await page.goto(server.resolvedUrls?.local[0] ?? "");
await page.locator("#open").click();
await page.getByText(file, { exact: true }).click();
if (parameter !== undefined) await page.locator("#params").getByRole("textbox", { name: parameter }).fill(value);

for (let run = 0; run < RUNS; run++) {
  // As long as a person takes to reach for the button.
  await page.waitForTimeout(1500);
  const timed = await page.locator("#headline").evaluate(async (headline) => {
    const began = performance.now();
    document.getElementById("run")?.click();
    await new Promise((resolve) => new MutationObserver(resolve).observe(headline, { childList: true }));
    return { headline: headline.textContent, seconds: (performance.now() - began) / 1000 };
  });
  console.log(JSON.stringify(timed));
  await page.locator("#stop:disabled").waitFor();
}
await browser.close();
await server.close();
