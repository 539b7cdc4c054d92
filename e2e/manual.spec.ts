import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "./fixtures";
import { Playground } from "./playground";

const htmlOf = (source: string) => source.replace("README.md", "index.md").replace(".md", ".html");

test("no link or picture of the manual, the README or the changelog is broken", async ({
  page,
  site,
}) => {
  const sources = readdirSync("docs", { recursive: true, encoding: "utf8" });
  const chapters = sources.filter((file) => file.endsWith(".md") && file !== "SUMMARY.md");
  const outside = ["README.md", "CHANGELOG.md"].flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/\]\((?!https:)(.*?)\)/g)].map(([, link = ""]) => link),
  );
  expect(outside.filter((link) => !existsSync(link.replace(/#.*/, "")))).toEqual([]);
  const inward = outside.flatMap((link) => /^docs\/(.*\.md.*)/.exec(link)?.[1] ?? []);

  await page.goto(`${site}manual/`);
  const { checked, broken } = await page.evaluate(
    async ({ chapters, inward }) => {
      const fetched = new Map<string, Promise<Document | undefined>>();
      const parse = async (response: Response) =>
        response.ok
          ? new DOMParser().parseFromString(await response.text(), "text/html")
          : undefined;
      const read = ({ pathname }: URL) => {
        if (!fetched.has(pathname)) fetched.set(pathname, fetch(pathname).then(parse));
        return fetched.get(pathname);
      };
      const links = [...chapters, ...inward].map((link) => new URL(link, location.href));
      for (const chapter of links.slice(0, chapters.length))
        for (const element of (await read(chapter))?.querySelectorAll("main :is(a, img)") ?? [])
          links.push(
            new URL(element.getAttribute("href") ?? element.getAttribute("src") ?? "", chapter),
          );
      const broken: string[] = [];
      for (const link of links.filter(({ origin }) => origin === location.origin)) {
        const [target, id] = [await read(link), decodeURIComponent(link.hash.slice(1))];
        const hasPlace = id === "" || id.startsWith("experiment=") || target?.getElementById(id);
        if (!target || !hasPlace) broken.push(link.href);
      }
      return { checked: links.length, broken };
    },
    { chapters: chapters.map(htmlOf), inward: inward.map(htmlOf) },
  );
  expect(broken).toEqual([]);
  expect(checked).toBeGreaterThan(10 * chapters.length);
});

test("the page leads to the manual, which is searched, and whose examples open on the page", async ({
  context,
  page,
  requested,
  site,
}) => {
  await page.goto(`${site}#cut`);
  await new Playground(page).button("More").click();
  const [manual] = await Promise.all([
    context.waitForEvent("page"),
    page.getByRole("link", { name: "Manual" }).click(),
  ]);
  await page.close();

  await manual.getByRole("button", { name: "Toggle Searchbar" }).click();
  await manual.getByRole("searchbox").pressSequentially("reward shaping");
  await manual.getByRole("link", { name: "Guide without changing the goal" }).first().click();
  const [opened] = await Promise.all([
    context.waitForEvent("page"),
    manual.getByRole("link", { name: "Open in the playground" }).first().click(),
  ]);
  await expect(new Playground(opened).field("Exact weight of parked")).toHaveValue("1");
  const { origin } = new URL(site);
  expect(requested.filter((url) => !url.replace("blob:", "").startsWith(origin))).toEqual([]);
});
