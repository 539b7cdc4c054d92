import { crc32, deflateRawSync } from "node:zlib";

/** A link's, made as docs/reference/formats.md says. */
export function fragment(toml: string): string {
  const data = deflateRawSync(toml).toString("base64url");
  return `experiment=1.${String(data.length)}.${data}${crc32(data).toString(16).padStart(8, "0")}`;
}
