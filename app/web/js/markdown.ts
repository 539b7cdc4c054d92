// Fetches the reader of Markdown when a lesson first needs it.

import type * as prose from "./prose";
import { addressOf } from "./release";

export async function render(element: HTMLElement, markdown: string): Promise<void> {
  ((await import(addressOf("prose"))) as typeof prose).render(element, markdown);
}
