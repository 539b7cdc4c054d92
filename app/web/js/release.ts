// What `finish.ts` has written into the page.

import * as desktop from "./desktop";

const meta = (name: string) =>
  document.querySelector<HTMLMetaElement>(`meta[name=rollick-${name}]`)?.content;

export const WORKERS = meta("workers") ?? ".";

/** The address of a bundle that loads on demand. */
export const addressOf = (bundle: "editor" | "prose") =>
  new URL(meta(bundle) ?? `${bundle}.js`, location.href).href;

/** The address of the script that wasm-bindgen wrote for the page's program. */
export const bindings = () =>
  document.querySelector<HTMLLinkElement>("link[rel=modulepreload]")?.href;

/** Where the browser forbids it, the page only lacks working offline. */
export function keepForOffline(): void {
  const script = meta("offline");
  if (!script || desktop.isPresent) return;
  const register = async () => navigator.serviceWorker.register(script);
  addEventListener("TrunkApplicationStarted", () => void register().catch(() => undefined));
}
