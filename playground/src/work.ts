// A program with the fields beside it, as links and the browser's storage hold it. What version 1 wrote must always
// open: a new field needs a default.

import * as v from "valibot";

export const Work = v.object({
  version: v.literal(1),
  text: v.string(),
  /** The parameters that differ from their defaults. */
  settings: v.array(v.tuple([v.string(), v.string()])),
  query: v.string(),
  engine: v.string(),
  seed: v.string(),
});
export type Work = v.InferOutput<typeof Work>;

export function workOf(text: string): Work {
  return { version: 1, text, settings: [], query: "", engine: "", seed: "" };
}
