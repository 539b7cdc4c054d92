// The page's half of the desktop app. The other is `app/desktop/src/bridge.rs`.

import type { Line, OnBroken, OnMessage } from "./line";
import type * as browserShelf from "./shelf";

declare global {
  interface Window {
    rollickDesktop?: { key: string; base: string };
  }
}

export const isPresent = window.rollickDesktop !== undefined;

export function base(): string | undefined {
  return window.rollickDesktop?.base;
}

async function call(
  call: string,
  fields: object = {},
  bytes: Uint8Array = new Uint8Array(),
): Promise<Response> {
  const line = new TextEncoder().encode(`${JSON.stringify({ call, ...fields })}\n`);
  const body = new Uint8Array(line.length + bytes.length);
  body.set(line);
  body.set(bytes, line.length);
  const headers = { "rollick-key": window.rollickDesktop?.key ?? "" };
  const response = await fetch("call", { method: "POST", headers, body });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function json<T>(response: Promise<Response>): Promise<T> {
  return (await (await response).json()) as T;
}

async function bytes(response: Promise<Response>): Promise<Uint8Array> {
  return new Uint8Array(await (await response).arrayBuffer());
}

export function startEngine(onMessage: OnMessage, onBroken: OnBroken): Line {
  let isOpen = true;
  // A page that is being left has its requests cut off.
  addEventListener("pagehide", () => (isOpen = false));
  const broken = (error: unknown) => {
    if (isOpen) onBroken(String(error));
  };
  const listen = async () => {
    await call("start");
    for (;;) {
      const events = await bytes(call("events"));
      if (events.length === 0) throw new Error("it has ended");
      for (let at = 0; isOpen && at < events.length;) {
        const end = at + 4 + new DataView(events.buffer).getUint32(at, true);
        onMessage(events.subarray(at + 4, end));
        at = end;
      }
    }
  };
  listen().catch(broken);
  // Requests could overtake each other, so each command waits for the one before.
  let sent: Promise<unknown> = Promise.resolve();
  return {
    send: (command) => void (sent = sent.then(() => call("send", {}, command)).catch(broken)),
    close: () => void (isOpen = false),
  };
}

export const shelf: typeof browserShelf = {
  list: () => json(call("list")),
  read: (id) => bytes(call("read", { id })),
  write: (place, label, file) => json(call("write", { place, label }, file)),
  rename: async (id, name) => {
    await call("rename", { id, name });
  },
  remove: async (id) => {
    await call("remove", { id });
  },
};

/** Whether the user chose a place. */
export function saveAs(name: string, file: Uint8Array): Promise<boolean> {
  return json(call("save_as", { name }, file));
}

export function adapters(): Promise<unknown> {
  return json(call("adapters"));
}

export async function chooseAdapter(name: string): Promise<void> {
  await call("choose_adapter", { name });
  location.reload();
}

export function quit(): void {
  void call("quit");
}
