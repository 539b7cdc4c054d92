// The page's style sheets do not reach into the editor's shadow root, but their variables do.

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const tint = (colour: string, percent: number) =>
  `color-mix(in srgb, var(${colour}) ${String(percent)}%, transparent)`;

const frame = EditorView.theme({
  "&": { height: "100%", fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    fontFamily: "ui-monospace, Menlo, Consolas, monospace",
    lineHeight: "1.55",
    scrollbarWidth: "thin",
  },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { border: "none", background: "var(--inset)", color: "var(--muted)" },
  ".cm-activeLine, .cm-activeLineGutter": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: tint("--focus", 7) },
  "&.cm-focused .cm-matchingBracket": { background: tint("--focus", 22) },
  ".cm-fault": { textDecoration: "underline wavy var(--fault-ink)", textDecorationSkipInk: "none" },
  ".cm-gutterElement.cm-fault-line": { background: "var(--fault-ink)", color: "var(--card)" },
  ".cm-fault-message": {
    padding: "3px 8px",
    borderLeft: "3px solid var(--fault-ink)",
    background: "var(--fault)",
    color: "var(--fault-ink)",
  },
});

const colours = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: tags.keyword, color: "var(--code-keyword)" },
  { tag: [tags.typeName, tags.propertyName], color: "var(--code-name)" },
  { tag: tags.string, color: "var(--code-text)" },
  { tag: tags.number, color: "var(--code-number)" },
  { tag: tags.atom, color: "var(--code-keyword)", fontWeight: "600" },
  { tag: tags.definition(tags.variableName), fontWeight: "600" },
]);

export const look = [frame, syntaxHighlighting(colours)];
