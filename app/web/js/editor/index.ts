// The code editor. It is a bundle of its own, which `../code.ts` loads when it is first wanted.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit, StreamLanguage } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { type Fault, fault, setFault } from "./fault";
import { look } from "./look";
import { wgsl } from "./wgsl";

/** Chromium joins the lines round a replaced selection with inline styles, which are forbidden. */
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    const { from, to } = state.selection.main;
    if (inputType !== "insertText" || data === null || to <= state.doc.lineAt(from).to)
      return false;
    view.dispatch(state.replaceSelection(data), { scrollIntoView: true, userEvent: "input.type" });
    return true;
  },
});

/** Edits one file. It keeps its undo history while it is off the page. */
export class CodeEditor {
  private readonly host = Object.assign(document.createElement("div"), { className: "code" });
  private readonly view: EditorView;

  constructor(name: string, text: string, onTyped: (text: string) => void) {
    // In a shadow root CodeMirror adopts its styles. Elsewhere it needs inline ones, which are forbidden.
    const root = this.host.attachShadow({ mode: "open" });
    const listener = EditorView.updateListener.of(({ state, transactions }) => {
      if (transactions.some((made) => made.docChanged && !made.annotation(Transaction.remote)))
        onTyped(state.doc.toString());
    });
    const extensions = [
      StreamLanguage.define(name.endsWith(".toml") ? toml : wgsl),
      keymap.of([...defaultKeymap, ...historyKeymap, indentWithTab]),
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      EditorView.lineWrapping,
      [lineNumbers(), highlightActiveLine(), history(), bracketMatching()],
      [indentUnit.of("    "), indentOnInput()],
      [look, fault, typeOverSelection, listener],
    ];
    this.view = new EditorView({ root, parent: root, doc: text, extensions });
  }

  showIn(parent: HTMLElement): void {
    parent.replaceChildren(this.host);
    this.reveal();
  }

  /** Only what differs is replaced, so that the caret and the scroll position stay. */
  setText(text: string): void {
    const old = this.view.state.doc.toString();
    if (old === text) return;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.view.dispatch({
      changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
      annotations: Transaction.remote.of(true),
    });
  }

  setFault(found: Fault | undefined): void {
    this.view.dispatch({ effects: setFault.of(found) });
  }

  goTo(place: number): void {
    this.view.dispatch({ selection: { anchor: Math.min(place, this.view.state.doc.length) } });
    this.view.focus();
    this.reveal();
  }

  private reveal(): void {
    const caret = this.view.state.selection.main.head;
    this.view.dispatch({ effects: EditorView.scrollIntoView(caret, { yMargin: 60 }) });
  }
}
