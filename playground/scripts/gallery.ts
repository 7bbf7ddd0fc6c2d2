// Writes the list of the bundled puzzles to `generated/`, and draws a picture of each.

import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import type { Example } from "../src/example";
import { bundled, hostWithin, puz, setupOf } from "./library";

const PICTURES = "generated/public/pictures";
const MILLISECONDS_FOR_A_PICTURE = 3000;

/** A count shows no solution, and a random one is more typical than the first. Any will do if that takes long. */
function picture(text: string, kind: Example["kind"]): string {
  const draw = (query: string, milliseconds: number) =>
    puz.thumbnail(setupOf(text, { query }), hostWithin(milliseconds));
  return draw(kind === "counting" ? "solve random" : "", MILLISECONDS_FOR_A_PICTURE) ?? draw("solve", Infinity) ?? "";
}

rmSync(PICTURES, { recursive: true, force: true });
mkdirSync(PICTURES, { recursive: true });
const examples = [...bundled].map(([file, text]): Example => {
  const { outline } = puz.survey(text, hostWithin(Infinity));
  if (outline === undefined) throw new Error(`${file} has a mistake`);
  const kind = outline.hasMoves ? "moves" : outline.onlyCounts ? "counting" : outline.hasClues ? "clues" : "logic";
  writeFileSync(`${PICTURES}/${file}.svg`, picture(text, kind));
  return { file, title: outline.title ?? file, kind, text };
});
writeFileSync("generated/examples.json", JSON.stringify(examples));
