import { readFileSync } from "node:fs";
import { RELEASED_RUN, tiny, TINY_UPDATE } from "./experiments";
import { expect, test } from "./fixtures";
import { Playground } from "./playground";

test.use({ experiment: tiny() });

const offer = (playground: Playground) => playground.notice("here before");

test("Resume offers the run that was open last, whatever the address", async ({
  consoleErrors,
  context,
  playground,
  site,
}) => {
  const { page } = playground;
  const stepsAre = (steps: number) => expect.poll(() => playground.steps()).toBe(steps);
  const reload = async (offered: string) => {
    await page.reload();
    await playground.button("Hide").click();
    await expect(offer(playground)).toContainText(offered);
  };
  await playground.button("Hide").click();
  await playground.loaded();
  await playground.update();
  await playground.keptWeights();

  await test.step("after setting up a sweep, and just after an edit", async () => {
    await playground.dialog("Study");
    await playground.field("Setting to add").selectOption("gamma");
    await playground.button("Add").click();
    await page.keyboard.press("Escape");
    await playground.enter("Exact weight of alive", "7");
    await reload("at 128 steps");
    await expect(playground.field("Exact weight of alive")).toHaveValue("7");
    await playground.button("Resume").click();
    await stepsAre(2 * TINY_UPDATE);
    await playground.button("Pause").click();
    await expect(offer(playground)).toBeHidden();
    await playground.dialog("Study");
    await expect(playground.field("gamma: values"), "the sweep is still set up").toBeVisible();
    await page.keyboard.press("Escape");
    await playground.keptWeights();
  });

  await test.step("when the address names a file that cannot be fetched", async () => {
    await page.route("**/gone.rollick", (route) => route.abort());
    await page.goto("about:blank");
    await page.goto(`${site}#run=gone.rollick`);
    await expect(playground.notice("could not be fetched")).toBeVisible();
    await expect(offer(playground)).toContainText("at 256 steps");
    expect(consoleErrors.splice(0)).toEqual([expect.stringContaining("Failed to load")]);
  });

  await test.step("each tab has its own, and an opened file is kept once", async () => {
    await playground.button("Hide").click();
    await playground.button("Resume").click();
    await stepsAre(3 * TINY_UPDATE);
    await playground.button("Pause").click();
    await playground.keptWeights();
    const other = new Playground(await context.newPage());
    await other.page.goto(`${site}#cut`);
    await expect(offer(other)).toContainText("at 384 steps");
    const file = { name: "a.rollick", mimeType: "", buffer: readFileSync(RELEASED_RUN) };
    for (const offered of ["at 384 steps", "at 768 steps"]) {
      await expect(offer(other)).toContainText(offered);
      await (await other.dialog("Runs")).locator("[type=file]").setInputFiles(file);
      await expect.poll(() => other.steps()).toBe(768);
      await other.keptWeights();
      await expect(offer(other)).toContainText("at 384 steps");
      await other.page.goto("about:blank");
      await other.page.goto(`${site}#cut`);
    }
    await other.page.close();
    await reload("at 384 steps");
  });

  await test.step("a deleted run gives way to the one before", async () => {
    const runs = await playground.dialog("Runs");
    const rows = runs.getByRole("listitem");
    await expect(rows).toContainText(["768 steps", "384 steps"]);
    await rows.last().getByRole("button", { name: "Delete" }).click();
    await playground.button("Yes, delete").click();
    await expect(offer(playground)).toContainText("at 768 steps");
    await runs.getByRole("button", { name: "Undo" }).click();
    await expect(offer(playground)).toContainText("at 384 steps");
  });
});

test("what a run starts from is offered after a reload", async ({ playground }) => {
  const { page } = playground;
  await playground.loaded();
  await playground.button("Drive it yourself").click();
  await playground.button("Add 10 by the policy").click();
  await expect(playground.card("Demonstrations")).toContainText("10 demonstrations");
  await playground.keptWeights();
  await playground.button("Start from them").click();
  await page.reload();
  await playground.button("Hide").click();
  await playground.button("Resume").click();
  await expect.poll(() => playground.steps()).toBe(TINY_UPDATE);
  await playground.button("Pause").click();
  await playground.keptWeights();

  await playground.button("Learner").click();
  await playground.field("Start from").selectOption("A saved policy");
  await playground.field("Kept run to start from").selectOption({ index: 1 });
  await expect.poll(() => playground.steps()).toBe(0);
  const rows = (await playground.dialog("Runs")).getByRole("listitem");
  await expect(rows).toContainText([/^\s*0 steps/, "128 steps"]);
  await page.reload();
  await expect(offer(playground)).toContainText("with what you taught it");
  await playground.button("Resume").click();
  await expect(playground.button("Pause")).toBeVisible();
  await expect(await playground.dialog("Share")).toContainText(
    "10 demonstrations and starting policy",
  );
});

test("a run that the last release stored is offered, and opens", async ({ page, site }) => {
  const playground = new Playground(page);
  await page.route("**/blank.html", (route) =>
    route.fulfill({ contentType: "text/html", body: `<link rel="icon" href="data:,">` }),
  );
  await page.goto(`${site}blank.html`);
  await page.evaluate(
    async (bytes) => {
      const request = indexedDB.open("rollick", 1);
      request.onupgradeneeded = () => {
        const label = { title: "Old", fragment: "", steps: 768, score: 9, weights_sha256: "ab" };
        const record = { id: "a", revision: 2, label, name: "Mine", bytes: 3, saved_at: 1 };
        request.result.createObjectStore("runs", { keyPath: "id" }).put(record);
        request.result.createObjectStore("files").put(new Uint8Array(bytes), "a");
      };
      await new Promise((resolve) => (request.onsuccess = resolve));
    },
    [...readFileSync(RELEASED_RUN)],
  );
  await page.goto(`${site}#cut`);
  await expect(offer(playground)).toContainText("“Mine” was saved at 768 steps");
  await playground.button("Hide").click();
  await (
    await playground.dialog("Runs")
  )
    .getByRole("button", { name: "Open", exact: true })
    .click();
  await expect.poll(() => playground.steps()).toBe(768);
});
