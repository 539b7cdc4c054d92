import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { RELEASED_RUN, STEPS_PER_UPDATE } from "./experiments";
import { expect, test } from "./fixtures";
import { Playground } from "./playground";

test("runs are kept, resumed, renamed and deleted, and two tabs keep their own", async ({
  context,
  playground,
}) => {
  const { page } = playground;
  await playground.loaded();
  await playground.update(2);
  await playground.keptWeights();

  await page.reload();
  await expect(playground.notice("You have trained here before")).toContainText("4,096 steps");
  const other = new Playground(await context.newPage());
  await other.page.goto(page.url());
  for (const tab of [playground, other]) {
    await (await tab.dialog("Runs")).getByRole("button", { name: "Open", exact: true }).click();
    await expect.poll(() => tab.steps()).toBe(2 * STEPS_PER_UPDATE);
  }
  await playground.update();
  const weights = await playground.keptWeights();
  await other.update();
  await other.update();
  expect(await other.keptWeights()).not.toBe(weights);
  await other.page.close();

  const runs = await playground.dialog("Runs");
  const rows = runs.getByRole("listitem");
  await expect(rows).toContainText(["8,192 steps", "6,144 steps"]);
  await expect(runs).toContainText(/Storage used: [\d.]+\skB/);
  await rows.last().getByRole("textbox").fill("<b>Mine</b>");
  await rows.first().getByRole("button", { name: "Delete" }).click();
  await playground.button("Delete for good").click();
  await expect(rows).toHaveCount(1);
  await page.reload();
  await expect(playground.notice("You have trained here before")).toContainText(
    "“<b>Mine</b>” was saved at 6,144",
  );
});

test("with storage full, training goes on and the run can be downloaded", async ({
  playground,
}) => {
  const { page } = playground;
  await playground.loaded();
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("the quota is used up", "QuotaExceededError");
    };
  });
  await playground.button("Train").click();
  await expect(playground.notice("not being saved")).toContainText("storage is full or blocked");
  const steps = await playground.steps();
  await expect.poll(() => playground.steps()).toBeGreaterThan(steps);

  await playground.choose("Pendulum");
  await expect(playground.notice("would be lost")).toContainText("Go on without it");
  await expect(playground.button("Gallery: CartPole")).toBeVisible();
  expect((await playground.download(playground.button("Download it"))).name).toBe(
    "cartpole.rollick",
  );
  await expect(playground.button("Gallery: Pendulum")).toBeVisible();
});

test("a lost device resumes from a checkpoint, to the same weights", async ({ playground }) => {
  await playground.loaded();
  await playground.update(3);
  const undisturbed = await playground.keptWeights();
  await playground.button("Restart").click();
  await expect.poll(() => playground.steps()).toBe(0);
  await playground.update(2);
  await playground.keptWeights();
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
  await playground.dialog("Runs");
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
  await playground.update();

  await playground.dialog("Export");
  const download = async (name: string) =>
    (await playground.download(playground.button(`Download: ${name}`))).buffer;
  const rollick = (...line: string[]) => execFileSync("target/debug/rollick", line);
  const [run, onnx, csv] = [
    info.outputPath("a.rollick"),
    info.outputPath("a.onnx"),
    info.outputPath("a.csv"),
  ];
  writeFileSync(run, await download("Run file"));
  rollick("export", run, "--onnx", onnx, "--csv", csv);
  expect(await download("Policy")).toEqual(readFileSync(onnx));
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
