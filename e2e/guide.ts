import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { expect } from "@playwright/test";

const COMMAND = resolve(process.env.ROLLICK ?? "target/debug/rollick");

/** Does what a section of a guide says, in an empty folder. Returns what its last command printed. */
export function follow(guide: string, heading: string, folder: string): string {
  const sections = readFileSync(guide, "utf8").split(/^## /m);
  const section = sections.find((section) => section.startsWith(`${heading}\n`)) ?? "";
  const PATH = [dirname(COMMAND), process.env.PATH].join(delimiter);
  const env = { ...process.env, PATH, ROLLICK_DATA: resolve(folder, "data") };
  mkdirSync(folder, { recursive: true });
  let printed = "";
  for (const [, kind, block = ""] of section.matchAll(/^```(sh|diff)\n([^]*?)\n```/gm)) {
    const lines = block.split("\n");
    if (kind === "diff") edit(folder, lines);
    else
      for (const command of lines)
        printed = execSync(command, { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
  }
  return printed;
}

/** What the `-` lines say must be in the file exactly once. */
function edit(folder: string, [header = "", ...lines]: string[]): void {
  const file = join(folder, header.replace("--- ", ""));
  const [before = "", after = ""] = ["-", "+"].map((sign) =>
    lines.flatMap((line) => (line.startsWith(sign) ? [line.slice(1)] : [])).join("\n"),
  );
  const parts = readFileSync(file, "utf8").split(before);
  expect(parts.length - 1, `times that ${file} has “${before}”`).toBe(1);
  writeFileSync(file, parts.join(after));
}
