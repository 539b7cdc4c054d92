import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fragment, RELEASED_RUN, small, STEPS_PER_UPDATE, tiny, TINY_UPDATE } from "./experiments";
import { expect, test } from "./fixtures";
import { Playground } from "./playground";
import { fillStorage, refuseReload } from "./storage";

test("runs are kept, resumed, renamed and deleted, and two tabs keep their own", async ({
  context,
  playground,
}) => {
  const { page } = playground;
  await playground.button("Hide").click();
  await playground.loaded();
  await playground.update(2);
  await playground.keptWeights();

  await page.reload();
  await expect(playground.notice("You have trained here before")).toContainText("4,096 steps");
  const other = new Playground(await context.newPage());
  await other.page.goto(page.url());
  for (const tab of [playground, other]) {
    await (await tab.go("Runs")).getByRole("button", { name: "Open", exact: true }).click();
    await expect.poll(() => tab.steps()).toBe(2 * STEPS_PER_UPDATE);
  }
  await playground.update();
  const weights = await playground.keptWeights();
  await other.update();
  await other.update();
  expect(await other.keptWeights()).not.toBe(weights);
  await other.page.close();

  const runs = await playground.go("Runs");
  const rows = playground.rows;
  await expect(rows).toContainText(["8,192 steps", "6,144 steps"]);
  await expect(runs).toContainText(/Storage used: [\d.]+\skB/);
  await rows.last().getByRole("textbox").fill("<b>Mine</b>");
  await rows.first().getByRole("textbox").fill("Other");
  await rows.first().getByRole("button", { name: "Delete" }).dblclick();
  await playground.button("Yes, delete").dblclick();
  await expect(runs.getByRole("status")).toContainText("“Other” was deleted.");
  await expect(rows).toContainText(["6,144 steps"]);
  await expect(playground.button("Yes, delete")).toBeHidden();
  await runs.getByRole("button", { name: "Undo" }).click();
  await expect(rows).toContainText(["8,192 steps", "6,144 steps"]);
  await expect(rows.first().getByRole("textbox")).toHaveValue("Other");
  await page.reload();
  await expect(playground.notice("You have trained here before")).toContainText(
    "“<b>Mine</b>” was saved at 6,144",
  );
});

test("with storage full, training goes on and no route discards a run", async ({
  page,
  site,
}, info) => {
  const playground = new Playground(page);
  await page.addInitScript(() => {
    navigator.storage.persist = () => Promise.resolve(Boolean((document.title = "Asked")));
  });
  await page.goto(`${site}#${fragment(tiny())}`);
  await playground.button("Hide").click();
  await playground.loaded();
  await fillStorage(page, true);
  await playground.update();
  await expect(playground.notice("not being saved")).toContainText("storage is full or blocked");
  await expect(page, "persistent storage is asked for").toHaveTitle("Asked");

  // Each of these leaves a run while it trains, with an update that no file holds yet.
  const stepsAre = (steps: number) => expect.poll(() => playground.steps()).toBe(steps);
  await playground.button("Train").click();
  await stepsAre(2 * TINY_UPDATE);
  await playground.button("Restart").click();
  await stepsAre(TINY_UPDATE);
  await page.goto(`${site}#${fragment(small("cartpole", "seeds = 4096"))}`);
  await expect(playground.notice("not being saved")).toContainText("and 1 more in Runs");
  await refuseReload(page);

  await playground.download(playground.button("Download it"));
  await expect(playground.notice("not being saved")).not.toContainText("more in Runs");
  const { buffer } = await playground.download(playground.button("Download it"));
  const [run, csv] = [info.outputPath("a.rollick"), info.outputPath("a.csv")];
  writeFileSync(run, buffer);
  execFileSync("target/debug/rollick", ["export", run, "--csv", csv]);
  expect(String(readFileSync(csv)), "the run before the restart").toContain("\ntraining,0,2,256,");
  await expect(playground.notice("not being saved")).toBeHidden();

  const rows = await playground.runs();
  await expect(rows).toContainText([/128 steps.*not saved/, /256 steps.*not saved/]);
  await fillStorage(page, false);
  await rows.first().getByRole("button", { name: "Delete" }).click();
  await playground.button("Yes, delete").click();
  await expect(rows, "room is used at once").toHaveText([/^(?!.*not saved).*256 steps/]);
});

test("what the engine refuses leaves a lesson, a sweep and edits as they were", async ({
  page,
  site,
}) => {
  const playground = new Playground(page);
  const buffer = readFileSync(RELEASED_RUN).subarray(0, 999);
  const refuse = async (name: string, buffer: Buffer, cause: string) => {
    const address = page.url();
    const picker = (await playground.go("Runs")).locator("[type=file]");
    await picker.setInputFiles({ name, mimeType: "", buffer });
    await expect(playground.notice("could not be done")).toContainText(cause);
    await expect(page).toHaveURL(address);
  };

  await page.goto(`${site}#${fragment(tiny(`lesson.step = [{ text = "Look." }]`))}`);
  await playground.button("Hide").click();
  await playground.loaded();
  await refuse("a.rollick", buffer, "cut short");
  await expect(playground.card("Lesson")).toContainText("Look.");
  const tooLarge = `env = "pendulum"
    seeds = 16
    learner = { kind = "sac", hidden = [4], replay_size = 16_000_000 }`;
  await refuse("a.toml", Buffer.from(tooLarge), "replay buffer");
  await expect(playground.card("Lesson")).toContainText("Look.");

  const planned = `sweep."learner.gamma" = [0.5, 0.9]
    edit = [{ update = 1, set = { "reward.alive.weight" = 5 } }]`;
  await page.goto(`${site}#${fragment(tiny(planned).replace("steps = 1", "steps = 256"))}`);
  await playground.button("Hide").click();
  await expect(playground.field("Repeat")).toBeEnabled();
  await refuse("a.rollick", buffer, "cut short");
  await expect(playground.notice("has a sweep")).toBeVisible();
  await playground.update(2);
  await expect(playground.field("Exact weight of alive")).toHaveValue("5");
});

test("exports, links and the list are of what the page shows", async ({ page, site }) => {
  const playground = new Playground(page);
  const download = async (name: string) => {
    await playground.dialog("Export");
    const file = await playground.download(playground.button(`Download: ${name}`));
    await page.keyboard.press("Escape");
    return file;
  };
  await page.goto(`${site}#${fragment(tiny("seeds = 3"))}`);
  await playground.button("Hide").click();
  await playground.loaded();
  await playground.update();
  const young = await download("Policy");
  await playground.update(2);

  await test.step("the list gives the mean over the seeds", async () => {
    await playground.keptWeights();
    const row = await playground.runs();
    await row.getByRole("textbox").fill("My best");
    const listed = Number(await row.getByRole("strong").innerText());
    await page.keyboard.press("Tab");
    await playground.go("Play");
    const rows = String((await download("Metrics")).buffer).matchAll(/^evaluation,\d,3,.*$/gm);
    const scores = [...rows].map(([row]) => Number(row.split(",")[5]));
    const mean = scores.reduce((a, b) => a + b) / 3;
    expect(scores[0], "the first seed's differs").not.toBeCloseTo(mean, 1);
    expect(listed).toBe(Number(mean.toPrecision(3)));
    await expect.poll(() => playground.score("Evaluation")).toBe(listed);
  });

  await test.step("the policy is the one on the stage, under the run's name", async () => {
    const latest = await download("Policy");
    expect(latest.name).toBe("my-best.onnx");
    expect(latest.buffer).not.toEqual(young.buffer);
    await playground.button("Replay").click();
    await playground.field("Age of the policy").fill("1");
    expect((await download("Policy")).buffer).toEqual(young.buffer);
  });

  await test.step("a run that trained past `steps` is repeated in full", async () => {
    expect(String((await download("Experiment")).buffer)).toContain("\nsteps = 384\n");
    await expect(await playground.dialog("Share")).toContainText("With its 384 steps");
    const link = await playground.field("Link").inputValue();
    expect(String(execFileSync("target/debug/rollick", ["check", link]))).toMatch(/^steps = 384$/m);
  });
});

test("a lost device resumes from a checkpoint, to the same weights", async ({ playground }) => {
  await playground.loaded();
  await playground.update(3);
  const undisturbed = await playground.keptWeights();
  await playground.button("Restart").click();
  await expect.poll(() => playground.steps()).toBe(0);
  await playground.update(2);
  await playground.keptWeights();
  // A moving swarm keeps the engine at work, and so it meets the loss while training is paused.
  await playground.button("Play").click();
  const loseDevice = () =>
    playground.worker().evaluate(() => {
      // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with `this`.
      const create = GPUDevice.prototype.createCommandEncoder;
      GPUDevice.prototype.createCommandEncoder = function () {
        GPUDevice.prototype.createCommandEncoder = create;
        this.destroy();
        return create.call(this);
      };
    });

  await loseDevice();
  await expect(playground.notice("The GPU was lost")).toContainText("at 4,096 steps");
  await expect(playground.page.getByText("Compiling shaders")).toBeHidden();
  await expect.poll(() => playground.steps()).toBe(2 * STEPS_PER_UPDATE);
  await playground.update();
  expect(await playground.keptWeights()).toBe(undisturbed);

  await playground.button("Train").click();
  await loseDevice();
  await expect(playground.notice("The GPU was lost")).not.toContainText("at 4,096 steps");
  await expect.poll(() => playground.steps()).toBeGreaterThan(20 * STEPS_PER_UPDATE);
});

test("files go both ways, and each export downloads", async ({ page, site }, info) => {
  const playground = new Playground(page);
  const released = readFileSync(RELEASED_RUN);
  await page.goto(`${site}#cut`);
  await playground.go("Runs");
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    playground.button("Open a file…").click(),
  ]);
  await chooser.setFiles({ name: "a.rollick", mimeType: "", buffer: released.subarray(0, 999) });
  await expect(page.getByRole("alert")).toContainText("this run file is cut short");

  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const data = new DataTransfer();
      data.items.add(new File([new Uint8Array(bytes)], "a.rollick"));
      return data;
    },
    [...released],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByText(/step \d+ of \d+/)).toBeVisible();
  expect(await playground.steps()).toBe(768);
  expect(await playground.score("Evaluation")).toBeGreaterThan(0);
  await playground.button("Hide").click();
  await playground.update();

  await playground.dialog("Export");
  const download = async (name: string) =>
    (await playground.download(playground.button(`Download: ${name}`))).buffer;
  const rollick = (...line: string[]) => execFileSync("target/debug/rollick", line);
  const [run, onnx, header, csv] = [
    info.outputPath("a.rollick"),
    info.outputPath("a.onnx"),
    info.outputPath("a.h"),
    info.outputPath("a.csv"),
  ];
  writeFileSync(run, await download("Run file"));
  rollick("export", run, "--onnx", onnx, "--c", header, "--csv", csv);
  expect(await download("Policy")).toEqual(readFileSync(onnx));
  expect(await download("C header")).toEqual(readFileSync(header));
  expect(await download("Metrics")).toEqual(readFileSync(csv));
  expect(String(readFileSync(csv))).toContain("\ntraining,8,7,896,");
  for (const [name, sign] of Object.entries({
    Experiment: "[[edit]]",
    TensorBoard: "seed-8/events",
    Chart: "PNG",
    Episode: "GIF89a",
    Steps: ",paid:=1+1,",
  }))
    expect((await download(name)).toString("latin1"), name).toContain(sign);
});
