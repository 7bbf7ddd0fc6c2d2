// Generate and Explain: making a puzzle, and solving one by deductions.

import type { Setup } from "../generated/puz.js";
import type { Stage } from "./bench";
import { Picture, element, preformatted, row } from "./dom";
import { Stepper, coalesced } from "./stepper";

export interface Order {
  size: string;
  isSymmetric: boolean;
}

/** Gives the parameters that hold the new puzzle. With no seed, each puzzle is a new one. */
export async function generate(stage: Stage, setup: Setup, order: Order): Promise<Setup["settings"]> {
  const [backend, seed] = [stage.backend(), setup.seed.trim() || String(Math.floor(Math.random() * 1e6))];
  const { settings, svg } = await stage
    .follow(backend, (calls, line) => calls.generate({ ...setup, seed }, order.size, order.isSymmetric, ...line))
    .finally(() => backend.close());
  const picture = new Picture().show(svg, "The new puzzle");
  stage.announce("a new puzzle, with one solution and no clue to spare");
  stage.show(element("p", { className: "aside" }, `seed ${seed}`), row(...picture.buttons), picture.image);
  return settings;
}

export async function explain(stage: Stage, setup: Setup): Promise<void> {
  const backend = stage.backend();
  await stage.follow(backend, (calls, line) => calls.explain(setup, ...line));
  const [picture, reasons, rating] = [new Picture(), preformatted("Step"), element("p", { className: "aside" })];
  const draw = coalesced(async () => {
    const { at } = stepper;
    const { svg, text, steps, verdict } = await backend.call((calls) => calls.lesson(at));
    stepper.last = steps;
    stage.announce(`step ${at} of ${steps}`);
    picture.show(svg, `What is known after step ${at}`);
    [reasons.textContent, rating.textContent] = [text, verdict];
  });
  const stepper: Stepper = new Stepper(() => stage.attempt(draw), stage.signal);
  await draw();
  reasons.ariaLive = "polite";
  const figure = element("div", { className: "figure" }, picture.image, reasons);
  stage.show(rating, stepper.element, figure, row(...picture.buttons));
}
