// The library, off the page's thread.

import { expose } from "comlink";
import examples from "../generated/examples.json";
import * as puz from "../generated/puz.js";

const MILLISECONDS_BETWEEN_LOOKS = 50;

/** A `blob:` address that the page revokes to stop a call, and where the call's progress goes. */
export type Line = [flag: string, hear: (reading: puz.Reading) => unknown];

/**
 * A busy worker gets no messages, and shared memory needs headers that a static host may not send. But the worker
 * can ask whether an address still stands.
 */
function stands(flag: string): boolean {
  const request = new XMLHttpRequest();
  request.open("GET", flag, false);
  try {
    request.send();
    return true;
  } catch {
    return false;
  }
}

function host(...[flag, hear]: Partial<Line>): puz.Host {
  let nextLook = performance.now() + MILLISECONDS_BETWEEN_LOOKS;
  return {
    bundled: (file) => examples.find((example) => example.file === file)?.text,
    mayGoOn(reading) {
      if (flag === undefined || performance.now() < nextLook) return true;
      nextLook = performance.now() + MILLISECONDS_BETWEEN_LOOKS;
      hear?.(reading);
      return stands(flag);
    },
  };
}

let table: puz.Table;
let explanation: puz.Explanation;

const calls = {
  start: (module: WebAssembly.Module): Promise<void> => puz.default({ module_or_path: module }).then(() => undefined),
  survey: (text: string) => puz.survey(text, host()),
  complete: (text: string, at: number) => puz.complete(text, at, host()),
  format: (text: string) => puz.format(text),
  check: (text: string, ...line: Line) => puz.check(text, host(...line)),
  run: (setup: puz.Setup, answered: (report: puz.Report) => unknown, ...line: Line) =>
    puz.run(setup, { answered: (report) => void answered(report) }, host(...line)),
  generate: (setup: puz.Setup, size: string, isSymmetric: boolean, ...line: Line) =>
    puz.generate(setup, size, isSymmetric, host(...line)),
  hint: (setup: puz.Setup, moves: number[], ...line: Line) => [
    ...puz.hint(setup, Uint32Array.from(moves), host(...line)),
  ],
  layTable: (setup: puz.Setup, ...line: Line): void => void (table = new puz.Table(setup, host(...line))),
  position: (moves: number[]) => table.position(Uint32Array.from(moves)),
  explain: (setup: puz.Setup, ...line: Line): void => void (explanation = new puz.Explanation(setup, host(...line))),
  lesson: (taken: number) => explanation.lesson(taken),
};
export type Calls = typeof calls;

expose(calls);
