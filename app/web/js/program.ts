// The published site has its program packed with xz, which is a quarter smaller than a server's gzip makes it.

import { XzReadableStream } from "xz-decompress";

/** It is unpacked and compiled as it arrives. */
export async function fetchProgram(path: string): Promise<Response> {
  const { body, ok, status } = await fetch(path);
  if (!ok || !body) throw new Error(`${path} could not be fetched: ${String(status)}`);
  const headers = { "Content-Type": "application/wasm" };
  return new Response(new XzReadableStream(body), { headers });
}
