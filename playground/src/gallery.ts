// The dialog that opens a program: the user's own, and the bundled puzzles with their pictures.

import listed from "../generated/examples.json";
import { button, byId, element } from "./dom";
import { discard, type Draft, type Opened } from "./drafts";
import type { Example } from "./example";
import { workOf } from "./work";

export const examples = listed as Example[];

const SHELVES: [Example["kind"], string][] = [
  ["counting", "Counting"],
  ["clues", "Logic puzzles that can be generated"],
  ["logic", "More to solve"],
  ["moves", "Moves"],
];
const BLANK = 'puzzle "Untitled"\ngrid 4 by 4\n\nvar black[cells]: bool\n\ncount\n';

export class Gallery {
  private readonly dialog = byId("gallery", HTMLDialogElement);
  private readonly search = byId("search", HTMLInputElement);
  private readonly shelves = byId("shelves", HTMLElement);

  constructor(
    private readonly drafts: () => Draft[],
    private readonly open: (opened: Opened) => void,
  ) {
    this.search.oninput = () => this.draw();
    this.search.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      this.shelves.querySelector("button")?.click();
    };
    byId("blank", HTMLElement).onclick = () => this.pick({ work: workOf(BLANK) });
    byId("close", HTMLElement).onclick = () => this.dialog.close();
  }

  show(): void {
    this.search.value = "";
    this.draw();
    this.dialog.showModal();
    this.dialog.scrollTop = 0;
  }

  private pick(opened: Opened): void {
    this.dialog.close();
    this.open(opened);
  }

  private draw(): void {
    const fits = (words: string): boolean => words.toLowerCase().includes(this.search.value.trim().toLowerCase());
    const shelf = (heading: string, className: string, items: HTMLElement[]): HTMLElement[] =>
      items.length > 0 ? [element("h2", {}, heading), element("ul", { className }, ...items)] : [];
    const own = this.drafts().filter(({ title }) => fits(title));
    const bundled = examples.filter(({ title, file }) => fits(`${title} ${file}`));
    const cards = (wanted: Example["kind"]) => bundled.filter(({ kind }) => kind === wanted).map((it) => this.card(it));
    const entries = own.map((draft) => this.entry(draft));
    const all = [
      shelf("Your programs", "drafts", entries),
      ...SHELVES.map(([kind, it]) => shelf(it, "cards", cards(kind))),
    ];
    this.shelves.replaceChildren(...all.flat());
    if (!this.shelves.hasChildNodes()) this.shelves.append(element("p", {}, "No program has such a name."));
  }

  private card({ file, title, text }: Example): HTMLElement {
    const card = button(title, () => this.pick({ work: workOf(text) }));
    card.prepend(element("img", { loading: "lazy", src: `pictures/${file}.svg`, alt: "" }));
    card.append(element("small", {}, file));
    return element("li", {}, card);
  }

  private entry(draft: Draft): HTMLElement {
    const name = `${draft.title}, ${new Date(draft.time).toLocaleString()}`;
    const remover = button("Delete", () => {
      if (!confirm(`Delete ${name}?`)) return;
      discard(draft);
      this.draw();
      this.search.focus();
    });
    remover.ariaLabel = `Delete ${name}`;
    return element(
      "li",
      {},
      button(name, () => this.pick({ work: draft.work, draft })),
      remover,
    );
  }
}
