// The page: which program is open, and what each button does with it.

import type { Outline, Setup } from "../generated/puz.js";
import { answer } from "./answer";
import { Bench, type Stage } from "./bench";
import { byId, save } from "./dom";
import { drafts, lastOpened, noteOpened, store, type Draft, type Opened } from "./drafts";
import { Editor } from "./editor";
import { Fields } from "./fields";
import { Gallery, examples } from "./gallery";
import { play } from "./game";
import { linkTo, takeLinked } from "./link";
import { explain, generate } from "./setter";
import { asFile, workOf, type Work } from "./work";

const FIRST_EXAMPLE = "slitherlink.puz";
const UNTITLED = "Untitled";

const part = (id: string): HTMLElement => byId(id, HTMLElement);
const bench = new Bench();
// What a field is about to lose stays in the draft that has it, and the work goes on in a new one.
const fields = new Fields({ changed: noteChange, replacing: () => (draft = undefined) });
const editor = new Editor(part("editor"), { edited: () => noteChange(true), outlined: fit });
const gallery = new Gallery(() => withStorage(drafts) ?? [], open);

let draft: Draft | undefined;
let title = UNTITLED;
/** Whether there is a change that the browser would not store. */
let isAtRisk = false;

function notify(text: string): void {
  part("notice").textContent = text;
}

function withStorage<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    notify("This browser's storage is full or switched off, so your text is not kept. Use Save .puz or Link.");
    return undefined;
  }
}

function work(): Work {
  return { version: 1, text: editor.text, ...fields.choices };
}

function noteChange(isTyped: boolean): void {
  notify("");
  part("link").hidden = true;
  bench.compare(fields.setup(editor.text));
  keep(isTyped);
}

/** To try another query or engine on an example makes no draft of it. */
function keep(isTyped: boolean): void {
  if (isTyped || draft) {
    const stored = withStorage(() => store(work(), title, draft));
    [draft, isAtRisk] = [stored ?? draft, !stored];
  }
  withStorage(() => noteOpened({ work: work(), draft, isAtRisk }));
}

function open(opened: Opened, isUsersOwn = opened.isAtRisk): void {
  if (isAtRisk && !confirm("Your text could not be stored, and will be lost. Open the other program?")) return;
  [draft, isAtRisk, part("link").hidden] = [opened.draft, false, true];
  notify("");
  bench.clear();
  fit({
    title: draft?.title,
    params: [],
    queries: [],
    engines: [],
    hasMoves: false,
    hasClues: false,
    onlyCounts: true,
  });
  fields.open(opened.work);
  editor.open(opened.work.text);
  byId("size", HTMLInputElement).value = "";
  if (isUsersOwn) keep(true);
  else withStorage(() => noteOpened(opened));
}

function fit(outline: Outline): void {
  title = part("title").textContent = outline.title ?? UNTITLED;
  document.title = `${title} · puz playground`;
  fields.fit(outline);
  part("play").hidden = !outline.hasMoves;
  part("explain").hidden = outline.hasMoves || outline.onlyCounts;
  part("setter").hidden = !outline.hasClues;
  if (draft && draft.title !== title) keep(true);
}

async function openLink(): Promise<void> {
  try {
    const linked = await takeLinked();
    if (linked === undefined) return;
    const known = withStorage(drafts)?.find(({ work }) => JSON.stringify(work) === JSON.stringify(linked));
    open({ work: linked, draft: known }, !known);
  } catch {
    notify("This link is damaged or cut short, so its program was not opened.");
  }
}

function perform(task: (stage: Stage, setup: Setup) => Promise<void>): void {
  bench.perform(async (stage) => {
    await editor.settled();
    const setup = fields.setup(editor.text);
    if (!stage.signal.aborted) bench.base(setup);
    await task(stage, setup);
    if (!stage.signal.aborted) part("headline").scrollIntoView({ block: "nearest" });
  });
}

function run(): void {
  perform((stage, setup) => answer(stage, setup, (moves) => replay(setup, moves)));
}

function replay(setup: Setup, moves: number[]): void {
  bench.perform((stage) => play(stage, setup, moves));
  bench.base(setup);
  bench.compare(fields.setup(editor.text));
}

async function makePuzzle(stage: Stage, setup: Setup): Promise<void> {
  const [size, isSymmetric] = [byId("size", HTMLInputElement).value, byId("symmetric", HTMLInputElement).checked];
  const settings = await generate(stage, setup, { size, isSymmetric });
  if (setup.text !== editor.text) return;
  fields.set(settings);
  bench.base(fields.setup(editor.text));
}

async function share(): Promise<void> {
  const address = byId("link-address", HTMLInputElement);
  [address.value, part("link").hidden] = [await linkTo(work()), false];
  address.focus();
  address.select();
  // Without the clipboard, the link is there to be copied by hand.
  if (isSecureContext)
    await navigator.clipboard.writeText(address.value).then(() => notify("The link is copied."), console.info);
}

async function format(): Promise<void> {
  if (!(await editor.format())) notify("A program with a syntax error is left as it is.");
}

function press(event: KeyboardEvent): void {
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") bench.stop();
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  run();
}

function onSubmit(id: string, act: () => void): void {
  part(id).onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}

onSubmit("fields", run);
onSubmit("setter", () => perform(makePuzzle));
part("play").onclick = () => perform((stage, setup) => play(stage, setup, []));
part("explain").onclick = () => perform(explain);
part("open").onclick = () => gallery.show();
part("format").onclick = format;
part("share").onclick = share;
part("save-program").onclick = () => save(`${title}.puz`, "text/plain", asFile(work()));
// Before the editor has them.
document.addEventListener("keydown", press, { capture: true });
window.onhashchange = openLink;
window.onbeforeunload = (event) => {
  if (isAtRisk) event.preventDefault();
};

open(withStorage(lastOpened) ?? { work: workOf(examples.find(({ file }) => file === FIRST_EXAMPLE)?.text ?? "") });
void openLink();
