// The user's programs, in the browser's storage. Each has a key of its own, so opening one never replaces another.

import * as v from "valibot";
import { Work } from "./work";

const PREFIX = "puz draft ";
const OPEN_IN_TAB = "puz open";

const Draft = v.object({ key: v.string(), title: v.string(), time: v.number(), work: Work });
export type Draft = v.InferOutput<typeof Draft>;

/** An example has no draft until it is changed. Work is at risk if it has a change that could not be stored. */
const Opened = v.object({ work: Work, draft: v.optional(Draft), isAtRisk: v.optional(v.boolean()) });
export type Opened = v.InferOutput<typeof Opened>;

function read<Schema extends v.GenericSchema>(schema: Schema, text: string | null): v.InferOutput<Schema> | undefined {
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), text);
  return result.success ? result.output : undefined;
}

/** The latest first. Like all that follows, it throws if the browser refuses its storage. */
export function drafts(): Draft[] {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  return keys.flatMap((key) => read(Draft, localStorage.getItem(key)) ?? []).sort((a, b) => b.time - a.time);
}

/** Stores `work` in place of the draft that it came from; or beside that, if another tab has changed it since. */
export function store(work: Work, title: string, from: Draft | undefined): Draft {
  const isOwn = from !== undefined && localStorage.getItem(from.key) === JSON.stringify(from);
  const key = isOwn ? from.key : PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
  const draft = v.parse(Draft, { key, title, time: Date.now(), work });
  localStorage.setItem(key, JSON.stringify(draft));
  return draft;
}

export function discard(draft: Draft): void {
  localStorage.removeItem(draft.key);
}

export function noteOpened(opened: Opened): void {
  sessionStorage.setItem(OPEN_IN_TAB, JSON.stringify(opened));
}

/** What this tab had open before it was reloaded; in a new tab, the latest draft. */
export function lastOpened(): Opened | undefined {
  const [draft] = drafts();
  return read(Opened, sessionStorage.getItem(OPEN_IN_TAB)) ?? (draft && { work: draft.work, draft });
}
