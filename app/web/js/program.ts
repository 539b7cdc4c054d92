// The published site has its program packed with xz, which is a quarter smaller than a server's gzip makes it.

import { XzReadableStream } from "xz-decompress";
import { crcTable } from "./crc-table";

/** Writes `bytes` over the stream, from the offset `start`. */
function overwriting(start: number, bytes: Uint8Array): TransformStream<Uint8Array, Uint8Array> {
  let passed = 0;
  return new TransformStream({
    transform(chunk, next) {
      const within = (offset: number) => Math.max(offset - start, 0);
      const part = bytes.subarray(within(passed), within(passed + chunk.length));
      if (part.length > 0) chunk.set(part, Math.max(start - passed, 0));
      passed += chunk.length;
      next.enqueue(chunk);
    },
  });
}

/** It is unpacked and compiled as it arrives. `tableAt` is the offset of the table that was left out. */
export async function fetchProgram(path: string, tableAt: number): Promise<Response> {
  const { body, ok, status } = await fetch(path);
  if (!ok || !body) throw new Error(`${path} could not be fetched: ${String(status)}`);
  const headers = { "Content-Type": "application/wasm" };
  const program = new XzReadableStream(body).pipeThrough(overwriting(tableAt, crcTable()));
  return new Response(program, { headers });
}
