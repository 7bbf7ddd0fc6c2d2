// The fields beside the program: its parameters, the query, the engine and the seed.

import type { Outline, Setup } from "../generated/puz.js";
import { button, byId, element } from "./dom";
import { isLong, type Work } from "./work";

const MOST_ROWS = 12;

type Choices = Pick<Work, "settings" | "query" | "engine" | "seed">;

export interface Listener {
  changed: (isParameter: boolean) => void;
  /** A value that took work to type is about to be replaced. */
  replacing: () => void;
}

export class Fields {
  private readonly params = byId("params", HTMLElement);
  private readonly query = byId("query", HTMLSelectElement);
  private readonly engine = byId("engine", HTMLSelectElement);
  private readonly seed = byId("seed", HTMLInputElement);
  private readonly memory = byId("memory", HTMLSelectElement);
  /** A value outlasts its parameter, which may only be half typed. */
  private settings = new Map<string, string>();
  private defaults: Outline["params"] = [];
  /** What `set` gave last. */
  private given = new Map<string, string>();

  constructor(private readonly listener: Listener) {
    for (const field of [this.query, this.engine, this.seed, this.memory])
      field.oninput = () => listener.changed(false);
  }

  get choices(): Choices {
    return { settings: [...this.settings], query: this.query.value, engine: this.engine.value, seed: this.seed.value };
  }

  setup(text: string): Setup {
    const settings = [...this.settings].filter(([name]) => this.defaults.some(([own]) => own === name));
    return { ...this.choices, text, settings, mebibytes: Number(this.memory.value) };
  }

  open({ settings, query, engine, seed }: Choices): void {
    [this.settings, this.defaults, this.seed.value] = [new Map(settings), [], seed];
    offer(this.query, [], query);
    offer(this.engine, [], engine);
    this.draw();
  }

  fit({ params, queries, engines }: Outline): void {
    offer(this.query, queries, this.query.value);
    offer(this.engine, engines, this.engine.value);
    if (JSON.stringify(params) === JSON.stringify(this.defaults)) return;
    // To edit a default is to ask for it.
    const isEdited = (name: string, usual: string) => this.defaults.some(([own, old]) => own === name && old !== usual);
    const outdated = params.filter(([name, usual]) => this.settings.has(name) && isEdited(name, usual));
    for (const [name] of outdated) this.drop(name);
    this.defaults = params;
    this.draw();
    if (outdated.length > 0) this.listener.changed(true);
  }

  set(settings: Choices["settings"]): void {
    for (const [name, value] of settings) {
      this.drop(name);
      this.settings.set(name, value);
    }
    this.given = new Map(settings);
    this.draw();
    this.listener.changed(true);
  }

  private drop(name: string): void {
    const value = this.settings.get(name);
    if (value !== undefined && isLong(value) && value !== this.given.get(name)) this.listener.replacing();
    this.settings.delete(name);
  }

  private draw(): void {
    this.params.replaceChildren(...this.defaults.map(([name, usual]) => this.field(name, usual)));
  }

  private field(name: string, usual: string): HTMLElement {
    const value = this.settings.get(name) ?? usual;
    const lines = [usual, value].map((text) => text.split("\n"));
    const rows = Math.max(...lines.map(({ length }) => length));
    const width = lines.flat().reduce((most, { length }) => Math.max(most, length), 4) + 2;
    const field =
      rows > 1
        ? element("textarea", { rows: Math.min(rows, MOST_ROWS), cols: width, wrap: "off" })
        : element("input", { size: width });
    Object.assign(field, { value, spellcheck: false, autocapitalize: "off" });
    const note = (): void => {
      reset.hidden = field.value === usual;
      if (reset.hidden) this.settings.delete(name);
      else this.settings.set(name, field.value);
      this.listener.changed(true);
    };
    const reset = button("Reset", () => {
      this.drop(name);
      field.value = usual;
      field.focus();
      note();
    });
    Object.assign(reset, { hidden: value === usual, ariaLabel: `Reset ${name}` });
    field.oninput = note;
    return element("div", { className: "param" }, element("label", {}, name, field), reset);
  }
}

function offer(select: HTMLSelectElement, names: string[], chosen: string): void {
  const all = [...new Set(["", ...names, chosen])];
  if (all.join() !== Array.from(select.options, ({ value }) => value).join()) {
    select.replaceChildren(...all.map((name) => new Option(name || "as written", name)));
  }
  select.value = chosen;
}
