// Shows an error where it is: in the gutter, under its text, and in words below its line.

import { RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  gutterLineClass,
  GutterMarker,
  WidgetType,
} from "@codemirror/view";

/** Mirrors `Mark` in `setup/editor/mark.rs`. Places are counted in UTF-16. */
export interface Fault {
  from: number;
  to: number;
  message: string;
}

export const setFault = StateEffect.define<Fault | undefined>();

class Message extends WidgetType {
  constructor(readonly text: string) {
    super();
  }

  override eq(other: Message): boolean {
    return other.text === this.text;
  }

  toDOM(): HTMLElement {
    const message = document.createElement("div");
    return Object.assign(message, { className: "cm-fault-message", textContent: this.text });
  }
}

class FaultyLine extends GutterMarker {
  override elementClass = "cm-fault-line";
}

function decorate(text: Text, fault: Fault): DecorationSet {
  const line = text.lineAt(Math.min(fault.from, text.length));
  // An error about a whole function or table would otherwise underline all of it.
  const to = Math.min(fault.to, line.to);
  const message = Decoration.widget({ widget: new Message(fault.message), block: true, side: 1 });
  const underline =
    fault.from < to ? [Decoration.mark({ class: "cm-fault" }).range(fault.from, to)] : [];
  return Decoration.set([...underline, message.range(line.to)]);
}

export const fault = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { changes, effects, newDoc }) {
    const set = effects.find((effect) => effect.is(setFault));
    if (!set) return shown.map(changes);
    return set.value ? decorate(newDoc, set.value) : Decoration.none;
  },
  provide: (field) => [
    EditorView.decorations.from(field),
    gutterLineClass.compute([field], (state) => {
      const first = state.field(field).iter();
      return RangeSet.of(
        first.value ? new FaultyLine().range(state.doc.lineAt(first.from).from) : [],
      );
    }),
  ],
});
