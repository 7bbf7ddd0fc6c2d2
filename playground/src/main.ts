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
import { workOf, type Work } from "./work";

const FIRST_EXAMPLE = "slitherlink.puz";
const UNTITLED = "Untitled";

const part = (id: string): HTMLElement => byId(id, HTMLElement);
const bench = new Bench();
const fields = new Fields(keep);
const editor = new Editor(part("editor"), { edited: () => keep(true), outlined: fit });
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

/** To try another query or engine on an example makes no draft of it. */
function keep(isTyped: boolean): void {
  notify("");
  part("link").hidden = true;
  if (isTyped || draft) {
    const stored = withStorage(() => store(work(), title, draft));
    [draft, isAtRisk] = [stored ?? draft, !stored];
  }
  withStorage(() => noteOpened({ work: work(), draft }));
}

function open(opened: Opened): void {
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
  withStorage(() => noteOpened(opened));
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
    if (linked) open({ work: linked });
  } catch {
    notify("This link is damaged or cut short, so its program was not opened.");
  }
}

function perform(task: (stage: Stage, setup: Setup) => Promise<void>): void {
  bench.perform(async (stage) => {
    await editor.settled();
    await task(stage, fields.setup(editor.text));
    if (!stage.signal.aborted) part("headline").scrollIntoView({ block: "nearest" });
  });
}

function run(): void {
  perform((stage, setup) => answer(stage, setup, (moves) => bench.perform((next) => play(next, setup, moves))));
}

async function makePuzzle(stage: Stage, setup: Setup): Promise<void> {
  const [size, isSymmetric] = [byId("size", HTMLInputElement).value, byId("symmetric", HTMLInputElement).checked];
  const settings = await generate(stage, setup, { size, isSymmetric });
  // Clues that the user typed stay in the draft that has them.
  if (settings.some(([name]) => fields.isTyped(name))) draft = undefined;
  fields.set(settings);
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
part("save-program").onclick = () => save(`${title}.puz`, "text/plain", editor.text);
document.onkeydown = ({ key, ctrlKey, metaKey, defaultPrevented }) => {
  if (defaultPrevented || document.querySelector("dialog[open]")) return;
  if (key === "Enter" && (ctrlKey || metaKey)) {
    run();
    return false;
  }
  if (key === "Escape") bench.stop();
  return true;
};
window.onhashchange = openLink;
window.onbeforeunload = (event) => {
  if (isAtRisk) event.preventDefault();
};

open(withStorage(lastOpened) ?? { work: workOf(examples.find(({ file }) => file === FIRST_EXAMPLE)?.text ?? "") });
void openLink();
