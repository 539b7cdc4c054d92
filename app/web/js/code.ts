// Fetches the code editor when it is first wanted.

import type * as editor from "./editor";
import { EDITOR } from "./release";

export async function openEditor(
  ...options: ConstructorParameters<typeof editor.CodeEditor>
): Promise<editor.CodeEditor> {
  const { CodeEditor } = (await import(new URL(EDITOR, location.href).href)) as typeof editor;
  return new CodeEditor(...options);
}
