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
  const takeFailedFetch = async () => {
    await expect.poll(() => consoleErrors).toEqual([expect.stringContaining("Failed to load")]);
    consoleErrors.pop();
  };
  await playground.button("Hide").click();
  await playground.loaded();
  await playground.update();
  await playground.keptWeights();

  await test.step("after setting up a sweep, with an edit that no file has yet", async () => {
    await playground.go("Sweep");
    await playground.field("Setting to add").selectOption("gamma");
    await playground.button("Add").click();
    await playground.go("Play");
    await playground.worker().evaluate(() => {
      GPUDevice.prototype.createComputePipelineAsync = () => new Promise(() => undefined);
    });
    await playground.enter("Expression of alive", "2 + x");
    await playground.enter("Exact weight of alive", "7");
    await reload("at 128 steps");
    await expect(playground.field("Exact weight of alive")).toHaveValue("7");
    await playground.button("Resume").click();
    await expect(playground.notice("Opening the run")).toBeVisible();
    await stepsAre(2 * TINY_UPDATE);
    await playground.button("Pause").click();
    await expect(playground.field("Expression of alive")).toHaveValue("2 + x");
    await expect(playground.field("Exact weight of alive")).toHaveValue("7");
    await expect(offer(playground)).toBeHidden();
    await playground.go("Sweep");
    await expect(playground.field("gamma: values"), "the sweep is still set up").toBeVisible();
    await playground.go("Play");
    await playground.keptWeights();
  });

  await test.step("when the address names a file that cannot be fetched", async () => {
    await page.route("**/gone.rollick", (route) => route.abort());
    await page.goto("about:blank");
    await page.goto(`${site}#run=gone.rollick`);
    await expect(playground.notice("could not be fetched")).toBeVisible();
    await expect(offer(playground)).toContainText("at 256 steps");
    await takeFailedFetch();
  });

  await test.step("each tab has its own, and a file that is opened twice is kept once", async () => {
    const other = new Playground(await context.newPage());
    await other.page.goto(`${site}#cut`);
    await other.button("Hide").click();
    await expect(offer(other)).toContainText("at 256 steps");
    const file = { name: "a.rollick", mimeType: "", buffer: readFileSync(RELEASED_RUN) };
    for (let time = 0; time < 2; time++) {
      await (await other.go("Runs")).locator("[type=file]").setInputFiles(file);
      await expect(other.field("Age of the policy")).toBeVisible();
      await other.button("Hide").click();
      await other.keptWeights();
    }
    await other.page.reload();
    await expect(offer(other)).toContainText("at 768 steps");
    await other.page.close();
    await reload("at 256 steps");
    await expect(playground.notice("could not be fetched")).toBeVisible();
    await takeFailedFetch();
  });

  await test.step("a deleted run gives way to the one before", async () => {
    const runs = await playground.go("Runs");
    const rows = playground.rows;
    await expect(rows).toContainText(["768 steps", "256 steps"]);
    await rows.last().getByRole("button", { name: "Delete" }).click();
    await playground.button("Yes, delete").click();
    await expect(offer(playground)).toContainText("at 768 steps");
    await runs.getByRole("button", { name: "Undo" }).click();
    await expect(offer(playground)).toContainText("at 256 steps");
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
  await expect(offer(playground)).toContainText("with what you taught it");

  await playground.button("Hide").click();
  await playground.button("Learner").click();
  await playground.field("Start from").selectOption("A saved policy");
  await playground.field("Kept run to start from").selectOption({ index: 1 });
  const rows = await playground.runs();
  await expect(rows).toHaveCount(2);
  await rows.first().getByRole("textbox").fill("From a policy");
  await page.keyboard.press("Enter");
  await playground.go("Play");
  await playground.keptWeights();
  await page.reload();
  await expect(offer(playground)).toContainText("“From a policy” was saved");
});

test("a run that the last release stored is offered, and is whole", async ({ page, site }) => {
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
  await playground.go("Runs");
  const { buffer } = await playground.download(playground.button("Download"));
  expect(buffer).toEqual(readFileSync(RELEASED_RUN));
});
