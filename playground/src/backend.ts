// The page's end of a worker.

import { proxy, wrap, type Remote } from "comlink";
import type { Reading } from "../generated/puz.js";
import address from "../generated/puz_bg.wasm?url";
import type { Calls, Line } from "./worker";

/** A call that is stopped has this long to say what it knows. */
const MILLISECONDS_OF_GRACE = 400;

/** Compiled once for all workers. */
const library = WebAssembly.compileStreaming(fetch(address));

/** Why a call gave nothing, in words for the user. */
export class Failure extends Error {}

interface Watcher {
  signal: AbortSignal;
  hear: (reading: Reading) => void;
}

/** A call that takes a line, for its progress and to be stopped. */
export type Watched<T> = (calls: Remote<Calls>, line: Line) => Promise<T>;

/** WebAssembly gives no memory back, so long work gets a new one of these. */
export class Backend {
  private readonly worker = new Worker(new URL("worker.ts", import.meta.url), { type: "module" });
  private readonly calls = wrap<Calls>(this.worker);
  private readonly started = library.then((module) => this.calls.start(module));
  private readonly life = new AbortController();

  constructor() {
    const fail = (): void => this.close("puz could not be started here. Reload the page, or try another browser.");
    this.worker.onerror = fail;
    this.started.catch(fail);
  }

  get isOpen(): boolean {
    return !this.life.signal.aborted;
  }

  /** Ends the worker at once, whatever it is doing. */
  close(why = "stopped"): void {
    this.worker.terminate();
    this.life.abort(new Failure(why));
  }

  /** It fails with a `Failure`. */
  call<T>(ask: (calls: Remote<Calls>) => Promise<T>): Promise<T> {
    const { signal } = this.life;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const end = (): void => reject(signal.reason as Failure);
      const fail = (thrown: unknown): void => {
        if (typeof thrown === "string") reject(new Failure(thrown));
        else this.close(crashInWords(thrown));
      };
      signal.addEventListener("abort", end);
      void this.started
        .then(() => ask(this.calls))
        .then(resolve, fail)
        .finally(() => signal.removeEventListener("abort", end));
    });
  }

  async watch<T>({ signal, hear }: Watcher, ask: Watched<T>): Promise<T> {
    if (signal.aborted) throw new Failure("stopped");
    const flag = URL.createObjectURL(new Blob());
    let backstop: number | undefined;
    const stop = (): void => {
      URL.revokeObjectURL(flag);
      backstop = window.setTimeout(() => this.close(), MILLISECONDS_OF_GRACE);
    };
    signal.addEventListener("abort", stop);
    try {
      return await this.call((calls) => ask(calls, [flag, proxy(hear)]));
    } finally {
      signal.removeEventListener("abort", stop);
      clearTimeout(backstop);
      URL.revokeObjectURL(flag);
    }
  }
}

function crashInWords(thrown: unknown): string {
  const said = String(thrown);
  if (/call stack|recursion/.test(said)) {
    return "This puzzle needs a deeper stack than a browser has. The puz command has a larger one.";
  }
  // A panic is thrown with its message, so what is left to abort is an allocation that failed.
  if (/unreachable/i.test(said)) return "The browser has no more memory for this run. Try a smaller puzzle.";
  return `This is a bug in puz; please report it with a link to the program.\n${said}`;
}

/** One backend, replaced when it has been closed. */
export function lasting(): () => Backend {
  let backend: Backend | undefined;
  return () => (backend?.isOpen ? backend : (backend = new Backend()));
}
