// Where work is done and shown: one task at a time, with its progress, its Stop, and its result.

import type { Reading, Setup } from "../generated/puz.js";
import { Backend, Failure, type Watched } from "./backend";
import { byId } from "./dom";
import { isLong } from "./work";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** What a task has on the page. Once another task has taken its place, it can show nothing. */
export interface Stage {
  /** Aborted when another task takes its place. */
  readonly signal: AbortSignal;
  /** It lasts as long as the stage. */
  backend: () => Backend;
  /** Shows the progress of a call, and lets the user stop it. */
  follow: <T>(backend: Backend, ask: Watched<T>) => Promise<T>;
  announce: (headline: string) => void;
  /** Errors and warnings, as puz prints them. */
  remark: (text: string) => void;
  show: (...parts: Node[]) => void;
  /** Shows why `work` failed, if it does. */
  attempt: (work: () => Promise<void>) => void;
}

export class Bench {
  private readonly stopButton = byId("stop", HTMLButtonElement);
  private readonly meter = byId("meter", HTMLElement);
  private readonly progress = byId("progress", HTMLProgressElement);
  private readonly reading = byId("reading", HTMLElement);
  private readonly headline = byId("headline", HTMLElement);
  private readonly basis = byId("basis", HTMLElement);
  private readonly remarks = byId("remarks", HTMLElement);
  private readonly result = byId("result", HTMLElement);
  private current = new AbortController();
  private stopper: AbortController | undefined;
  /** What the task was given. */
  private setup: Setup | undefined;

  constructor() {
    this.stopButton.onclick = () => this.stop();
  }

  stop(): void {
    this.stopper?.abort();
    this.reading.textContent = "stopping";
  }

  /** Says which fields the result rests on. */
  base(setup: Setup): void {
    this.setup = setup;
    this.compare(setup);
  }

  /** Says so if the result is of another program, or other fields, than these. */
  compare(present: Setup): void {
    if (this.setup === undefined) return;
    const each = this.setup.settings.map(([name, value]) =>
      isLong(value) ? `${name} from its field` : `${name} = ${value}`,
    );
    const isStale = this.basis.classList.toggle("stale", JSON.stringify(present) !== JSON.stringify(this.setup));
    const parts = [
      each.length > 0 && `With ${each.join(", ")}.`,
      isStale && "The program or a field has changed since.",
    ];
    this.basis.textContent = parts.filter(Boolean).join(" ");
  }

  clear(): void {
    this.setup = undefined;
    this.current.abort();
    this.current = new AbortController();
    this.setStopper(undefined);
    for (const part of [this.headline, this.basis, this.remarks, this.result]) part.replaceChildren();
  }

  perform(task: (stage: Stage) => Promise<void>): void {
    this.clear();
    const { signal } = this.current;
    const write = (part: HTMLElement, ...content: (Node | string)[]): void => {
      if (!signal.aborted) part.replaceChildren(...content.filter((it) => it !== ""));
    };
    const stage: Stage = {
      signal,
      backend() {
        const backend = new Backend();
        if (signal.aborted) backend.close();
        signal.addEventListener("abort", () => backend.close());
        return backend;
      },
      follow: (backend, ask) => (signal.aborted ? Promise.reject(new Failure("stopped")) : this.follow(backend, ask)),
      announce: (headline) => write(this.headline, headline),
      remark: (text) => write(this.remarks, text),
      show: (...parts) => write(this.result, ...parts),
      attempt: (work) =>
        void work().catch((failure: unknown) => {
          if (!(failure instanceof Failure)) throw failure;
          if (this.headline.textContent === "") stage.announce("no answer");
          stage.remark(failure.message);
        }),
    };
    stage.attempt(() => task(stage));
  }

  private async follow<T>(backend: Backend, ask: Watched<T>): Promise<T> {
    const [stopper, began] = [new AbortController(), performance.now()];
    const hear = (reading: Reading): void => {
      if (this.stopper === stopper && !stopper.signal.aborted) this.showReading(reading, performance.now() - began);
    };
    this.stopper?.abort();
    this.setStopper(stopper);
    try {
      return await backend.watch({ signal: stopper.signal, hear }, ask);
    } finally {
      if (this.stopper === stopper) this.setStopper(undefined);
    }
  }

  private setStopper(stopper: AbortController | undefined): void {
    if (!stopper && document.activeElement === this.stopButton) byId("run", HTMLElement).focus();
    this.stopper = stopper;
    this.stopButton.disabled = this.meter.hidden = !stopper;
    this.progress.removeAttribute("value");
    this.reading.textContent = "starting";
  }

  private showReading({ position, states, fraction, bytes }: Reading, milliseconds: number): void {
    if (fraction === undefined) this.progress.removeAttribute("value");
    else this.progress.value = fraction;
    const [time, memory] = [`${(milliseconds / 1000).toFixed(1)} s`, `${Math.round(bytes / 2 ** 20)} MiB`];
    const parts = [time, position, states > 0 && `${compact.format(states)} states`, memory];
    this.reading.textContent = parts.filter(Boolean).join(" · ");
  }
}
