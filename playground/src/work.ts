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

/** Whether a parameter's value is more than a person would type again, as a picture is. */
export function isLong(value: string): boolean {
  return value.length > 20 || value.includes("\n");
}

/** The program, and under it as comments the parameters that its fields change. */
export function asFile({ text, settings }: Pick<Work, "text" | "settings">): string {
  const lines = settings.flatMap(([name, value]) => [`The field ${name} held:`, ...value.split("\n")]);
  return lines.length > 0 ? `${text.trimEnd()}\n\n${lines.map((line) => `// ${line}\n`).join("")}` : text;
}
