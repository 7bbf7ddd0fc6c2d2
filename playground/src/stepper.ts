// The controls that go to and fro along a sequence of moves or deductions.

import { button, element, row } from "./dom";

const MILLISECONDS_FOR_A_STEP = 450;

export class Stepper {
  private readonly slider = element("input", { type: "range", min: "0", max: "0", ariaLabel: "Step" });
  private readonly auto = button("Autoplay", () => this.setPlaying(this.timer === undefined));
  private timer: number | undefined;

  readonly element = element(
    "div",
    { className: "stepper" },
    row(
      button("Start", () => this.go(0)),
      button("Back", () => this.go(this.at - 1)),
      button("Next", () => this.go(this.at + 1)),
      button("End", () => this.go(this.last)),
      this.auto,
    ),
    this.slider,
  );

  /** Autoplay ends at Escape, or when `signal` is aborted. */
  constructor(
    private readonly moved: () => void,
    signal: AbortSignal,
  ) {
    this.slider.oninput = () => this.go(this.at);
    this.setPlaying(false);
    signal.addEventListener("abort", () => this.setPlaying(false));
    document.addEventListener("keydown", ({ key }) => key === "Escape" && this.setPlaying(false), { signal });
  }

  get at(): number {
    return this.slider.valueAsNumber;
  }

  get last(): number {
    return Number(this.slider.max);
  }

  set last(last: number) {
    const { at } = this;
    this.slider.max = String(last);
    this.slider.valueAsNumber = at;
  }

  /** It stops at either end. */
  go(at: number): void {
    this.setPlaying(false);
    this.slider.valueAsNumber = at;
    this.moved();
  }

  private setPlaying(isPlaying: boolean): void {
    clearInterval(this.timer);
    if (isPlaying && this.at === this.last) this.go(0);
    this.auto.ariaPressed = String(isPlaying);
    const advance = (): void => {
      this.slider.valueAsNumber += 1;
      this.moved();
      if (this.at === this.last) this.setPlaying(false);
    };
    this.timer = isPlaying ? window.setInterval(advance, MILLISECONDS_FOR_A_STEP) : undefined;
  }
}

/** Calls that come while `draw` is at work are served by one more drawing, so a slider builds up no queue. */
export function coalesced(draw: () => Promise<void>): () => Promise<void> {
  let [drawn, isWaiting] = [Promise.resolve(), false];
  const next = (): Promise<void> => {
    isWaiting = false;
    return draw();
  };
  return () => {
    if (!isWaiting) [isWaiting, drawn] = [true, drawn.then(next, next)];
    return drawn;
  };
}
