// Enough of WGSL to colour and indent it.

import { clike } from "@codemirror/legacy-modes/mode/clike";

const words = (text: string) => Object.fromEntries(text.split(" ").map((word) => [word, true]));

const shaped = ["2", "3", "4"].flatMap((size) => [
  ...["", "f", "i", "u"].map((kind) => `vec${size}${kind}`),
  ...["2", "3", "4"].flatMap((rows) => [`mat${size}x${rows}`, `mat${size}x${rows}f`]),
]);

export const wgsl = clike({
  name: "wgsl",
  keywords: words(
    "alias break case const continue default else fn for if let return struct switch var",
  ),
  types: words(`array bool f32 i32 ptr u32 ${shaped.join(" ")}`),
  atoms: words("true false"),
  blockKeywords: words("else fn for if struct switch"),
  defKeywords: words("fn struct"),
  indentStatements: false,
  number: /^(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)[fiu]?/i,
} as Parameters<typeof clike>[0]);
