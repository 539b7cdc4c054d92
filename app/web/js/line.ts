// Reaches the engine, the exporter or the inspector, wherever it runs.

import * as desktop from "./desktop";
import { bindings, WORKERS } from "./release";

export interface Line {
  send(bytes: Uint8Array): void;
  close(): void;
}

export type OnMessage = (bytes: Uint8Array) => void;
export type OnBroken = (cause: string) => void;

/** `module` is the page's program, which holds the engine too. */
export function connect(
  name: string,
  module: WebAssembly.Module,
  onMessage: OnMessage,
  onBroken: OnBroken,
): Line {
  if (name === "engine" && desktop.isPresent) return desktop.startEngine(onMessage, onBroken);
  const worker = new Worker(`${WORKERS}/worker.js`, { name });
  if (name === "engine") worker.postMessage({ bindings: bindings(), module });
  worker.onmessage = ({ data }: MessageEvent<Uint8Array>) => {
    onMessage(data);
  };
  worker.onerror = (error: Event) => {
    onBroken(error instanceof ErrorEvent ? error.message : "its script could not be loaded");
  };
  return {
    send: (bytes) => {
      worker.postMessage(bytes);
    },
    // What a worker has already said may still arrive, when Rust's callbacks are gone.
    close: () => {
      worker.onmessage = worker.onerror = null;
      worker.terminate();
    },
  };
}
