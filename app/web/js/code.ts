// Fetches the code editor when it is first wanted.

import type * as editor from "./editor";
import { addressOf } from "./release";

export async function openEditor(
  ...options: ConstructorParameters<typeof editor.CodeEditor>
): Promise<editor.CodeEditor> {
  const { CodeEditor } = (await import(addressOf("editor"))) as typeof editor;
  return new CodeEditor(...options);
}
