// The library with a `usize` of 32 bits. These need no browser.

import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import type { Report, Setup } from "../generated/puz.js";
import { bundled, hostWithin, puz, setupOf } from "../scripts/library";

interface Known {
  puzzle: string;
  set?: Record<string, string>;
  query?: string;
  engine?: string;
  status?: string;
  value?: string;
}

function answer(text: string, changes: Partial<Setup> = {}) {
  let report: Report | undefined;
  // The pictures that follow an answer are not waited for.
  const host = { ...hostWithin(Infinity), mayGoOn: () => report === undefined };
  puz.run(setupOf(text, changes), { answered: (given) => (report = given) }, host);
  return report;
}

test("the known answers are those of the command", () => {
  test.slow();
  const lines = readFileSync(new URL("../../tests/answers.jsonl", import.meta.url), "utf8")
    .trim()
    .split("\n");
  for (const line of lines) {
    const { puzzle, set = {}, query = "", engine = "", status, value } = JSON.parse(line) as Known;
    const report = answer(bundled.get(puzzle) ?? "", { settings: Object.entries(set), query, engine });
    expect(value === undefined ? report?.status : report?.value, line).toBe(value ?? status);
  }
});

test("a size past 32 bits is refused, and does not wrap round", () => {
  expect(() => answer("grid 4294967297 by 1\nvar x[cells]: bool\ncount")).toThrow("too large");
  expect(answer("grid 1 by 2\npiece p: copies 4294967297\ncount")?.value).toBe("0");
});

test("the default in a parameter's field means what the program says", () => {
  test.slow();
  const host = hostWithin(Infinity);
  for (const [file, text] of bundled) {
    const { params: settings = [], hasMoves } = puz.survey(text, host).outline ?? {};
    if (!settings.some(([, value]) => !/^\d+$/.test(value))) continue;
    const picture = (changes = {}) =>
      puz.thumbnail(setupOf(text, { query: hasMoves ? "" : "solve", ...changes }), host);
    expect(picture({ settings }), file).toBe(picture());
  }
});
