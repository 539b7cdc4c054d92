import { randomBytes } from "node:crypto";
import { fragment, RELEASED_RUN, small, STEPS_PER_UPDATE } from "./experiments";
import { expect, test } from "./fixtures";
import { Playground } from "./playground";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("a shared link trains to the sender's weights in a fresh profile", async ({
  browser,
  playground,
  site,
}) => {
  const { page } = playground;
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await playground.button("Hide").click();
  await playground.loaded();
  await playground.update(2);
  await playground.enter("Exact weight of alive", "3");
  await playground.update(2);

  const share = await playground.dialog("Share");
  await expect(share.getByRole("status").first()).toHaveText("Copied.");
  await expect(share).toContainText("works on this computer only");
  const link = await clipboard();
  await share.getByLabel("As it stands now").check();
  await expect.poll(clipboard).not.toBe(link);
  await expect(page).toHaveURL(await clipboard());
  await page.keyboard.press("Escape");

  const friend = new Playground(await browser.newPage());
  await friend.page.goto(`${link}.`);
  await friend.loaded();
  // Watching the agents must not change what they learn.
  await friend.button("Play").click();
  await expect(friend.field("Exact weight of alive")).toHaveValue("1");
  await expect(friend.notice("starting values")).toContainText("makes 1 edit by itself");
  await friend.update(4);
  await expect(friend.notice("starting values")).toBeHidden();
  await expect(friend.field("Exact weight of alive")).toHaveValue("3");
  expect(await friend.keptWeights()).toBe(await playground.keptWeights());
  await friend.page.close();

  await test.step("the address follows edits, and another link loses nothing", async () => {
    const entries = await page.evaluate(() => history.length);
    for (const weight of ["2", "4"]) {
      const before = page.url();
      await playground.enter("Exact weight of alive", weight);
      await expect(page).not.toHaveURL(before);
    }
    expect(await page.evaluate(() => history.length)).toBe(entries);
    await playground.button("Train").click();
    await expect.poll(() => playground.steps()).toBeGreaterThan(4 * STEPS_PER_UPDATE);
    const steps = await playground.steps();

    await page.goto(`${site}#${fragment(small("cartpole", "name = 'Vast'\nseeds = 4096"))}`);
    await expect(playground.card("Agents")).toContainText("waits until you press Train");
    await expect(playground.button("Gallery: Vast")).toBeVisible();

    await page.goBack();
    await expect(playground.field("Exact weight of alive")).toHaveValue("4");
    await playground.button("Resume").click();
    await expect.poll(() => playground.steps()).toBeGreaterThan(steps + STEPS_PER_UPDATE);
    await expect(playground.field("Repeat")).toBeEnabled();
  });
});

test("a bad link says what is wrong, and a long one offers a file", async ({ page, site }) => {
  const playground = new Playground(page);
  const whole = fragment(
    small("cartpole", `seeds = 4096\nnotes = "${randomBytes(1400).toString("base64")}"`),
  );
  for (const [link, cause] of [
    [whole.slice(0, -1), "cut short"],
    [whole.replace("=1.", "=2."), "newer version"],
    [`${whole.slice(0, -9)}!${whole.slice(-8)}`, "damaged"],
    ["run=//localhost:1/a.rollick", "another site"],
  ] as const) {
    await page.goto(`${site}#${link}`);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expect(playground.card("Agents")).toContainText("Nothing is loaded");
  }

  await page.goto(`${site}#${whole}`);
  await expect(page.getByRole("alert")).toBeHidden();
  await expect((await playground.dialog("Share")).getByRole("alert")).toContainText(
    "cut one at 2,000",
  );
  const file = await playground.download(playground.button("Download it as a file"));
  expect([file.name, String(file.buffer)]).toEqual([
    "cartpole.toml",
    expect.stringContaining("seeds = 4096"),
  ]);
});

test("a pasted link opens a run file of this site, and of no other", async ({ page, site }) => {
  const playground = new Playground(page);
  await page.route("**/class/start.rollick", (route) => route.fulfill({ path: RELEASED_RUN }));
  await page.goto(`${site}#cut`);
  await playground.go("Runs");
  await playground.enter("Link to open", "https://example.org/#run=class/start.rollick");
  await expect(playground.card("Study").getByRole("alert")).toContainText("it is on another site");
  await playground.enter("Link to open", ` ${site}#embed=stage&run=class/start.rollick`);
  await expect.poll(() => playground.steps()).toBe(768);
});

test("an embedded page shows the chosen panels of a run from its site", async ({ page, site }) => {
  await page.route("**/class/start.rollick", (route) => route.fulfill({ path: RELEASED_RUN }));
  await page.route("**/course.html", (route) =>
    route.fulfill({
      contentType: "text/html",
      body: `<iframe width="900" height="700" src="${site}#embed=stage,curves&amp;run=class/start.rollick"></iframe>`,
    }),
  );
  await page.goto(`${site}course.html`);

  const frame = page.frameLocator("iframe");
  await expect(frame.getByText(/step \d+ of \d+/)).toBeVisible();
  await expect(frame.getByText("after 768 steps")).toBeVisible();
  await expect(frame.getByRole("region", { name: "Score", exact: true })).toBeVisible();
  await expect(frame.getByRole("button", { name: /^(Train|Share|TOML)$/ })).toHaveCount(0);
  await expect(frame.getByRole("link")).toHaveAttribute("href", `${site}#run=class/start.rollick`);
});
