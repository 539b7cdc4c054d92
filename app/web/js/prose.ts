// Markdown from anyone. micromark leaves HTML as text, and empties links that could run code.

import { micromark } from "micromark";

export function render(element: HTMLElement, markdown: string): void {
  // The page loads nothing from other sites.
  const withoutImages = { disable: { null: ["labelStartImage"] } };
  element.innerHTML = micromark(markdown, { extensions: [withoutImages] });
  for (const link of element.querySelectorAll("a"))
    Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
}
