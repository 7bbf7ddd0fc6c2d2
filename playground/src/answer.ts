// Run: the answer as text and as a picture.

import { proxy } from "comlink";
import type { Report, Setup } from "../generated/puz.js";
import { Failure } from "./backend";
import type { Stage } from "./bench";
import { Picture, button, element, preformatted, row } from "./dom";

const AFTER_MEMORY =
  "Raise Memory, make the puzzle smaller, or use the puz command, which can take all that is free.\n";

export async function answer(stage: Stage, setup: Setup, replay: (moves: number[]) => void): Promise<void> {
  const [backend, actions, figure] = [stage.backend(), row(), element("div")];
  let show: (report: Report) => void;
  let printed: string | undefined;
  const shown = new Promise<Report>((resolve) => (show = resolve)).then((report) => {
    const { headline, stopped, remarks, moves, text, effort } = report;
    stage.announce(headline);
    printed = remarks + (stopped === "memory" ? AFTER_MEMORY : "");
    stage.remark(printed);
    if (moves) actions.append(button("Step through", () => replay(moves)));
    const rest = text.replace(headline, "").replace(/^\n+/, "").trimEnd();
    stage.show(element("p", { className: "aside" }, effort), actions, figure, preformatted("Answer", rest));
    return report;
  });
  const { svg, conflict } = await stage
    .follow(backend, (calls, line) => calls.run(setup, proxy(show), ...line))
    .catch((failure: unknown) => {
      if (printed === undefined || !(failure instanceof Failure)) throw failure;
      throw new Failure(`${printed}The picture was not drawn: ${failure.message}`);
    })
    .finally(() => backend.close());
  const { headline, remarks } = await shown;
  if (conflict !== undefined) stage.remark(remarks + conflict);
  if (svg === undefined) return;
  const picture = new Picture().show(svg, headline);
  figure.append(picture.image);
  actions.append(...picture.buttons);
}
