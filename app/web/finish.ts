// Trunk runs this last, on the site that it has staged.

import { createHash } from "node:crypto";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { buffer } from "node:stream/consumers";
import { transformSync } from "esbuild";
import { createStream, type LzmaOptions } from "lzma-native";
import { crcTable } from "./js/crc-table";

const site = process.env.TRUNK_STAGING_DIR ?? "";
const read = (file: string) => readFileSync(join(site, file));

function digest(files: string[]): string {
  const hash = files.reduce((hash, file) => hash.update(read(file)), createHash("sha256"));
  return hash.digest("hex").slice(0, 16);
}

/** Trunk puts no hash in a worker's file names, so a cache could pair a page with another release's. */
function moveWorkers(): string {
  const files = readdirSync(site)
    .filter((file) => file.includes("worker"))
    .sort();
  const folder = `workers-${digest(files)}`;
  mkdirSync(join(site, folder));
  for (const file of files) renameSync(join(site, file), join(site, folder, file));
  return folder;
}

function moveBundle(name: string): string {
  const file = `${name}-${digest([`${name}.js`])}.js`;
  renameSync(join(site, `${name}.js`), join(site, file));
  return file;
}

/**
 * The program and its bindings call each other by long names that end in hashes, which do not compress.
 * Each gives way to a count of the same length, so that no offset in the program moves.
 */
function withCountedNames(program: Buffer, bindings: string): [Buffer, string] {
  const hashed = /(?:__wb|wasm_bindgen)\w*?[_h][0-9a-f]{16}\b/g;
  const names = [...new Set(bindings.match(hashed))];
  const counted = (name: string) => {
    const count = names.indexOf(name);
    return count < 0 ? name : count.toString(36).padStart(name.length, "_");
  };
  const renamed = program.toString("latin1").replace(hashed, counted);
  return [Buffer.from(renamed, "latin1"), bindings.replace(hashed, counted)];
}

/** Blanks the folders in which libraries' panics say that they arose, and keeps the files' names. */
function withoutLibraryFolders(program: Buffer): Buffer {
  const folder = /\/(?:rustc|registry\/src)\/[\w./+-]*?(?=\/\w+\.rs)/g;
  const blanked = program.toString("latin1").replace(folder, (path) => " ".repeat(path.length));
  return Buffer.from(blanked, "latin1");
}

function xz(bytes: Buffer): Promise<Buffer> {
  // WebAssembly has no alignment, so the bits that xz would spend on that go to the byte before.
  // The mode and the match finder are those of xz's higher presets.
  const options = { lc: 4, pb: 0, niceLen: 273, mode: 2, mf: 20, depth: 1000 };
  const filters = [{ id: "LZMA_FILTER_LZMA2", options }];
  const encoder = createStream("streamEncoder", { filters } as LzmaOptions) as unknown as Duplex;
  return buffer(encoder.end(bytes));
}

/** Returns the page, which then loads the program through `js/program.ts`. */
async function packProgram(page: string): Promise<string> {
  const [, file = ""] = /module_or_path: '\.\/(.*?)'/.exec(page) ?? [];
  const script = file.replace("_bg.wasm", ".js");
  const [program, bindings] = withCountedNames(read(file), String(read(script)));
  const table = crcTable();
  const tableAt = program.indexOf(table);
  if (tableAt < 0) throw new Error("the program no longer holds the table of js/crc-table.ts");
  program.fill(0, tableAt, tableAt + table.length);
  writeFileSync(join(site, `${file}.xz`), await xz(withoutLibraryFolders(program)));
  writeFileSync(join(site, script), transformSync(bindings, { minify: true }).code);
  rmSync(join(site, file));
  return page
    .replace(`'./${file}'`, `widgets.fetchProgram('./${file}.xz', ${String(tableAt)})`)
    .replace(`"./${file}"`, `"./${file}.xz"`);
}

/** Nothing but the site's own files, and the inline scripts that Trunk wrote. */
function securityPolicy(page: string): string {
  const inline = [...page.matchAll(/<script[^>]*>([^]*?)<\/script>/g)].flatMap(([, code]) =>
    code ? [`'sha256-${createHash("sha256").update(code).digest("base64")}'`] : [],
  );
  return [
    "default-src 'none'",
    `script-src 'self' 'wasm-unsafe-eval' ${inline.join(" ")}`,
    ...["style", "img", "connect", "worker"].map((kind) => `${kind}-src 'self'`),
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

function writeServiceWorker(): void {
  const all = readdirSync(site, { recursive: true, encoding: "utf8" })
    .filter((file) => statSync(join(site, file)).isFile())
    .map((file) => file.replaceAll("\\", "/"))
    // The manual is large, and a change of it alone is no new release of the page.
    .filter((file) => !file.startsWith("manual/"))
    .sort();
  // The recording is large, and only for browsers that cannot train.
  const files = all.filter((file) => file !== "index.html" && !file.endsWith(".gif"));
  // These are only for those who edit a world, or open somebody's own.
  const later = files.filter((file) => /^editor-|-inspector-/.test(file));
  const first = files.filter((file) => !later.includes(file));
  const definitions = `const RELEASE = "${digest(all)}", FIRST = ${JSON.stringify(first)}, LATER = ${JSON.stringify(later)};\n`;
  writeFileSync(join(site, "offline.js"), definitions + readFileSync("public/offline.js", "utf8"));
}

async function finish(): Promise<void> {
  const staged = String(read("index.html"));
  const page = process.env.TRUNK_PROFILE === "release" ? await packProgram(staged) : staged;
  const tags = [
    `<meta name="rollick-workers" content="${moveWorkers()}" />`,
    ...["editor", "prose"].map(
      (name) => `<meta name="rollick-${name}" content="${moveBundle(name)}" />`,
    ),
  ];
  // `trunk serve` adds a script that reloads on changes. It has no fixed hash, and wants no cache.
  const isPublished = !page.includes("WebSocket");
  if (isPublished)
    tags.unshift(
      `<meta http-equiv="Content-Security-Policy" content="${securityPolicy(page)}" />`,
      `<meta name="rollick-offline" content="offline.js" />`,
    );
  writeFileSync(join(site, "index.html"), page.replace("<title>", `${tags.join("")}<title>`));
  if (isPublished) writeServiceWorker();
}

void finish();
