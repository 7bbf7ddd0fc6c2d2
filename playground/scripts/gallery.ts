// Writes the list of the bundled puzzles to `generated/`, and draws a picture of each.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import type { Example } from "../src/example";
import { bundled, hostWithin, puz, setupOf } from "./library";

const PICTURES = "generated/public/pictures";
const MILLISECONDS_FOR_A_PICTURE = 3000;

/** A count shows no solution, and a random one is more typical than the first. */
function picture(text: string): string | undefined {
  for (const query of ["", "solve random", "solve"]) {
    const svg = puz.thumbnail(setupOf(text, { query }), hostWithin(MILLISECONDS_FOR_A_PICTURE));
    if (svg !== undefined) return svg;
  }
  return undefined;
}

rmSync(PICTURES, { recursive: true, force: true });
mkdirSync(PICTURES, { recursive: true });
const examples = [...bundled].map(([file, text]): Example => {
  const { outline } = puz.survey(text, hostWithin(Infinity));
  const svg = picture(text);
  if (outline === undefined || svg === undefined) throw new Error(`${file} has a mistake, or no solution to draw`);
  writeFileSync(`${PICTURES}/${file}.svg`, svg);
  const kind = outline.hasMoves ? "moves" : outline.onlyCounts ? "counting" : outline.hasClues ? "clues" : "logic";
  return { file, title: outline.title ?? file, kind, text };
});
writeFileSync("generated/examples.json", JSON.stringify(examples));
