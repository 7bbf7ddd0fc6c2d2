// CodeMirror, with the library's highlighting, diagnostics and completion. The page has no grammar of its own.

import * as completion from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap, linter, type Diagnostic } from "@codemirror/lint";
import { EditorState, StateEffect, StateField, type Extension } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import type { DecorationSet } from "@codemirror/view";
import type { Highlight, Outline, Reading } from "../generated/puz.js";
import { lasting } from "./backend";

const MILLISECONDS_BEFORE_A_CHECK = 200;
/** A checker that has grown past this is replaced. */
const MOST_IDLE_BYTES = 150e6;

const recolour = StateEffect.define<Highlight[]>();

const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, transaction) {
    const fresh = transaction.effects.find((effect) => effect.is(recolour))?.value;
    const mark = ({ from, to, style }: Highlight) => Decoration.mark({ class: `puz-${style}` }).range(from, to);
    return fresh ? Decoration.set(fresh.map(mark), true) : old.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export interface Listener {
  edited: () => void;
  outlined: (outline: Outline) => void;
}

export class Editor {
  private readonly view: EditorView;
  /** Two workers, so that a slow compilation holds up no completion. */
  private readonly reader = lasting();
  private readonly checker = lasting();
  private check = { stopper: new AbortController(), done: Promise.resolve<Diagnostic[]>([]) };
  private surveyed = Promise.resolve();

  constructor(
    parent: HTMLElement,
    private readonly listener: Listener,
  ) {
    this.view = new EditorView({ parent });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** With a new history of edits. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions() }));
    this.survey();
  }

  /** Once the listener has the outline of the present text, if that has one. */
  settled(): Promise<void> {
    return this.surveyed;
  }

  /** Whether the text parses. */
  async format(): Promise<boolean> {
    const { text } = this;
    const insert = await this.reader().call((calls) => calls.format(text));
    if (insert !== undefined && insert !== text && text === this.text) {
      const anchor = Math.min(this.view.state.selection.main.head, insert.length);
      this.view.dispatch({ changes: { from: 0, to: text.length, insert }, selection: { anchor } });
    }
    return insert !== undefined;
  }

  private extensions(): Extension {
    const keys = [completion.closeBracketsKeymap, defaultKeymap, historyKeymap, lintKeymap].flat();
    return [
      [lineNumbers(), lintGutter(), highlightSpecialChars(), bracketMatching(), history(), colours],
      // Tab is left to move the focus, and Ctrl-Enter to run.
      keymap.of(keys.filter(({ key }) => key !== "Mod-Enter")),
      completion.closeBrackets(),
      completion.autocompletion({ icons: false, override: [(context) => this.completions(context)] }),
      linter(() => this.diagnostics(), { delay: MILLISECONDS_BEFORE_A_CHECK }),
      EditorState.languageData.of(() => [
        { commentTokens: { line: "//" }, closeBrackets: { brackets: ["(", "[", "{", '"'] } },
      ]),
      // The text is focusable anyway, but tools that check for a way to scroll by keyboard do not see that.
      EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged }) => {
        if (!docChanged) return;
        this.survey();
        this.listener.edited();
      }),
    ];
  }

  private survey(): void {
    const { doc } = this.view.state;
    const isStale = (): boolean => doc !== this.view.state.doc;
    this.check.stopper.abort();
    const survey = async (): Promise<void> => {
      if (isStale()) return;
      const { highlights, outline } = await this.reader().call((calls) => calls.survey(doc.toString()));
      if (isStale()) return;
      this.view.dispatch({ effects: recolour.of(highlights) });
      if (outline) this.listener.outlined(outline);
    };
    // The check fails in the same way, and says why.
    this.surveyed = this.surveyed.then(survey).catch(() => undefined);
  }

  private diagnostics(): Promise<Diagnostic[]> {
    const [text, stopper] = [this.text, new AbortController()];
    const check = async (): Promise<Diagnostic[]> => {
      const backend = this.checker();
      let bytes = 0;
      const watcher = { signal: stopper.signal, hear: (reading: Reading) => (bytes = reading.bytes) };
      const found = await backend.watch(watcher, (calls, line) => calls.check(text, ...line));
      if (bytes > MOST_IDLE_BYTES) backend.close();
      return found;
    };
    const excuse = (failure: unknown): Diagnostic[] => [
      { from: 0, to: 0, severity: "warning", message: `It was not checked. ${(failure as Error).message}` },
    ];
    this.check = { stopper, done: this.check.done.then(check).catch(excuse) };
    return this.check.done;
  }

  private async completions(context: completion.CompletionContext): Promise<completion.CompletionResult | null> {
    const { pos, state, explicit } = context;
    const word = state.wordAt(pos);
    const from = Math.min(word?.from ?? pos, pos);
    if (from === pos && !explicit && !context.matchBefore(/[^.\d]\.$/)) return null;
    const options = await this.reader().call((calls) => calls.complete(state.doc.toString(), pos));
    // After a whole word, Enter is meant to end the line.
    const isWhole = (typed: string): boolean => !explicit && options.some(({ label }) => label === typed);
    const validFor = (typed: string): boolean => /^[\p{L}\p{N}_]*$/u.test(typed) && !isWhole(typed);
    return isWhole(state.sliceDoc(from, pos)) ? null : { from, options, validFor };
  }
}
