// The ways in which files and text enter and leave the page.

import * as desktop from "./desktop";

/** Whether the user took it, as far as can be known. */
export async function download(name: string, bytes: Uint8Array<ArrayBuffer>): Promise<boolean> {
  if (desktop.isPresent) return desktop.saveAs(name, bytes);
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser may ask where to save before it reads.
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
  return true;
}

export async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

/** A file of the page's own site. The mode refuses redirects to other sites too. */
export async function fetchOwn(path: string): Promise<Blob> {
  const url = new URL(path, location.href);
  if (url.protocol !== location.protocol || url.host !== location.host)
    throw new Error("it is on another site");
  const response = await fetch(url, { mode: "same-origin" });
  if (!response.ok) throw new Error(`the site answered ${String(response.status)}`);
  return response.blob();
}
