// The library under Node, for the build and for tests.

import { readFileSync, readdirSync } from "node:fs";
import * as puz from "../generated/puz.js";

const PUZZLES = new URL("../../puzzles/", import.meta.url);

puz.initSync({ module: readFileSync(new URL("../generated/puz_bg.wasm", import.meta.url)) });

/** The text of each bundled puzzle, by the name of its file. */
export const bundled = new Map(
  readdirSync(PUZZLES)
    .filter((file) => file.endsWith(".puz"))
    .map((file) => [file, readFileSync(new URL(file, PUZZLES), "utf8")]),
);

export function hostWithin(milliseconds: number): puz.Host {
  const end = performance.now() + milliseconds;
  return { bundled: (file) => bundled.get(file), mayGoOn: () => performance.now() < end };
}

export function setupOf(text: string, changes: Partial<puz.Setup> = {}): puz.Setup {
  return { text, settings: [], query: "", engine: "", seed: "", mebibytes: 3072, ...changes };
}

export { puz };
