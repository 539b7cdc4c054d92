// A preprocessor for mdBook, which puts a link to the playground under each experiment, and in place of
// `<!-- playground -->`. The Markdown cannot hold those links, since they lead nowhere outside the site.

import { readFileSync } from "node:fs";
import { fragment } from "./link";

interface Chapter {
  content: string;
  path: string;
}

/** A link cannot bring a CSV file with it, and an `env.toml` is no experiment. */
const standsAlone = (toml: string) => !/\.csv"|^interface = /m.test(toml);

function withLinks({ content, path }: Chapter): string {
  const page = `${"../".repeat(path.split(/[/\\]/).length)}index.html`;
  const front = `<a href="${page}" target="_blank">Open the playground</a>`;
  return content
    .replace("<!-- playground -->", front)
    .replace(/^```toml\n([^]*?)^```\n/gm, (block, toml: string) => {
      const link = `<a href="${page}#${fragment(toml)}" target="_blank">Open in the playground</a>`;
      return standsAlone(toml) ? `${block}\n<p class="open-example">${link}</p>\n` : block;
    });
}

// mdBook first asks whether its renderer is supported, and takes a clean exit for yes.
if (process.argv[2] !== "supports") {
  const linked = (key: string, value: Chapter) =>
    key === "Chapter" ? { ...value, content: withLinks(value) } : value;
  const [, book] = JSON.parse(readFileSync(0, "utf8"), linked) as unknown[];
  console.log(JSON.stringify(book));
}
