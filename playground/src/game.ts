// Play: a move puzzle by clicks, taps and keys. One line of moves is kept, and the stepper goes along it.

import type { Offer, Position, Setup } from "../generated/puz.js";
import { Failure, type Backend } from "./backend";
import type { Stage } from "./bench";
import { Picture, button, element, preformatted, row } from "./dom";
import { Stepper, coalesced } from "./stepper";

/** In the picture's pixels: from the middle of a cell to about its corner. */
const REACH = 22;

/** `moves` are ready to be stepped through. */
export async function play(stage: Stage, setup: Setup, moves: number[]): Promise<void> {
  const backend = stage.backend();
  await stage.follow(backend, (calls, line) => calls.layTable(setup, ...line));
  await new Game(stage, backend, setup, moves).begin();
}

class Game {
  private readonly picture = new Picture();
  private readonly spots = element("div", { className: "spots" });
  private readonly board = element("div", { className: "board", tabIndex: 0, role: "group", ariaLabel: "Board" });
  private readonly menu = element("div", { className: "row moves", role: "group", ariaLabel: "Legal moves" });
  private readonly advice = element("p", { className: "aside", ariaLive: "polite" });
  private readonly variables = preformatted("Variables");
  private readonly text = preformatted("Position");
  private readonly stepper: Stepper;
  private readonly draw = coalesced(() => this.fetchPosition());
  /** With the moves that led to it. A choice applies to these, whatever has been asked for since. */
  private shown: (Position & { moves: number[] }) | undefined;
  /** Keys that come faster than positions wait their turn. */
  private pressed = Promise.resolve();

  constructor(
    private readonly stage: Stage,
    private readonly backend: Backend,
    private readonly setup: Setup,
    private line: number[],
  ) {
    this.stepper = new Stepper(() => stage.attempt(this.draw), stage.signal);
    this.stepper.last = line.length;
    this.board.append(this.picture.image, this.spots);
    this.board.onclick = (event) => this.touch(event);
    this.board.onkeydown = this.menu.onkeydown = (event) => this.press(event);
  }

  async begin(): Promise<void> {
    await this.draw();
    const hint = button("Solve from here", () => this.stage.attempt(() => this.hint()));
    const details = element("details", {}, element("summary", {}, "As text"), this.text);
    const figure = element("div", { className: "figure" }, this.board, this.variables);
    this.stage.show(this.stepper.element, figure, this.advice, this.menu, row(hint, ...this.picture.buttons), details);
    this.board.focus();
  }

  private async fetchPosition(): Promise<void> {
    const moves = this.line.slice(0, this.stepper.at);
    const position = await this.backend.call((calls) => calls.position(moves));
    const { svg, standing, last, offers, text, variables } = position;
    this.shown = { ...position, moves };
    this.stage.announce(last === undefined ? "the start" : `${standing}: ${last}`);
    this.stage.remark("");
    this.picture.show(svg, "The position");
    [this.text.textContent, this.variables.textContent] = [text, variables];
    const ahead = this.line.length - moves.length;
    const cell = offers.some(({ spots }) => spots.length > 0) ? " or a cell" : "";
    const arrows = offers.some(({ keys }) => keys.length > 0) ? ", or use the arrow keys" : "";
    const how = offers.length > 0 ? `Pick a move${cell}${arrows}.` : "No move is legal here.";
    this.list(offers, ahead > 0 ? `${how} Next has ${ahead} more.` : how);
  }

  private list(offers: Offer[], advice: string): void {
    const hadFocus = this.menu.contains(document.activeElement);
    const planned = this.line[this.stepper.at];
    const item = (offer: Offer): HTMLElement => {
      const item = button(offer.call, () => this.take(offer));
      item.ariaCurrent = offer.id === planned ? "step" : null;
      item.onfocus = item.onpointerenter = () => this.mark(offer);
      item.onblur = item.onpointerleave = () => this.mark(undefined);
      return item;
    };
    if (hadFocus) this.board.focus({ preventScroll: true });
    this.menu.replaceChildren(...offers.map(item));
    this.advice.textContent = advice;
    this.mark(undefined);
  }

  private mark(offer: Offer | undefined): void {
    const [width, height] = this.shown?.size ?? [1, 1];
    const spot = ([x, y]: [number, number]): HTMLElement => {
      const spot = element("span");
      const [left, top, size] = [x / width, y / height, REACH / width].map((share) => `${100 * share}%`);
      Object.assign(spot.style, { left, top, width: size });
      return spot;
    };
    this.spots.replaceChildren(...(offer?.spots.map(spot) ?? []));
  }

  private take({ id }: Offer): void {
    const moves = [...(this.shown?.moves ?? []), id];
    if (moves.some((own, at) => own !== this.line[at])) this.follow(moves);
    this.stepper.go(moves.length);
  }

  private follow(line: number[]): void {
    this.line = line;
    this.stepper.last = line.length;
  }

  /** Plays the one move that fits, or offers only those that do. */
  private choose(fits: (offer: Offer) => boolean): void {
    const all = this.shown?.offers ?? [];
    const [first, ...others] = all.filter(fits);
    if (first === undefined) this.list(all, "No move fits that.");
    else if (others.length === 0) this.take(first);
    else {
      this.list([first, ...others], `${others.length + 1} moves fit. Pick one, or another cell.`);
      this.menu.querySelector("button")?.focus();
    }
  }

  private touch({ clientX, clientY }: MouseEvent): void {
    const { left, top, width } = this.picture.image.getBoundingClientRect();
    const scale = (this.shown?.size[0] ?? width) / width;
    const distance = ([x, y]: [number, number]): number =>
      Math.hypot(x - (clientX - left) * scale, y - (clientY - top) * scale);
    const spots = this.shown?.offers.flatMap(({ spots }) => spots) ?? [];
    const nearest = spots.map(distance).reduce((a, b) => Math.min(a, b), REACH);
    this.choose(({ spots }) => spots.some((spot) => distance(spot) === nearest));
  }

  private press(event: KeyboardEvent): void {
    const { key, altKey, ctrlKey, metaKey } = event;
    if (altKey || ctrlKey || metaKey || !(key.startsWith("Arrow") || key === "Backspace")) return;
    event.preventDefault();
    const act = async (): Promise<void> => {
      if (this.shown?.moves.length !== this.stepper.at) await this.draw();
      if (key === "Backspace") this.stepper.go(this.stepper.at - 1);
      else this.choose(({ keys }) => keys.includes(key));
    };
    this.stage.attempt(() => (this.pressed = this.pressed.then(act, act)));
  }

  private async hint(): Promise<void> {
    const [backend, moves] = [this.stage.backend(), this.line.slice(0, this.stepper.at)];
    const rest = await this.stage
      .follow(backend, (calls, line) => calls.hint(this.setup, moves, ...line))
      .finally(() => backend.close());
    if (String(moves) !== String(this.line.slice(0, this.stepper.at))) {
      throw new Failure("The position changed while it was being solved.");
    }
    this.follow([...moves, ...rest]);
    this.stepper.go(moves.length);
  }
}
