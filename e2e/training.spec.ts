import { expect, test } from "./fixtures";

test("CartPole trains to a score over 400", async ({ playground }) => {
  await playground.loaded();
  expect(await playground.score("Evaluation")).toBeLessThan(400);
  expect(await playground.steps()).toBe(0);

  await playground.button("Train").click();
  await expect.poll(() => playground.score("Evaluation")).toBeGreaterThan(400);
  await playground.button("Pause").click();

  await expect(playground.button("Train")).toBeEnabled();
  expect(await playground.steps()).toBeGreaterThan(0);
  expect(await playground.score("Training")).toBeGreaterThan(0);
});

test("choosing another environment mid-run starts over with it", async ({ playground }) => {
  await playground.loaded();
  await playground.button("Train").click();
  await expect.poll(() => playground.steps()).toBeGreaterThan(0);

  await playground.picker.selectOption({ label: "Pendulum" });

  await expect(playground.card("Agents")).toContainText("Swing a pendulum up");
  await expect.poll(() => playground.score("Evaluation")).toBeLessThan(-500);
  await expect(playground.button("Train")).toBeEnabled();
  expect(await playground.steps()).toBe(0);
});

test("training needs no animation frames, prompt timers or quick readbacks", async ({
  playground,
}) => {
  const { page } = playground;
  await playground.loaded();
  await page.evaluate(() => {
    window.requestAnimationFrame = () => 0;
  });
  const worker = page.workers()[0];
  if (!worker) throw new Error("the engine's worker is not running");
  await worker.evaluate(() => {
    const wait = self.setTimeout.bind(self);
    self.setTimeout = ((run: () => void) => wait(run, 1000)) as typeof self.setTimeout;
    // eslint-disable-next-line @typescript-eslint/unbound-method -- The proxy passes `this` on.
    GPUBuffer.prototype.mapAsync = new Proxy(GPUBuffer.prototype.mapAsync, {
      async apply(map, buffer, range) {
        await Reflect.apply(map, buffer, range);
        await new Promise((resolve) => wait(resolve, 100));
      },
    });
  });

  await playground.button("Train").dispatchEvent("click");

  await expect.poll(() => playground.steps()).toBeGreaterThanOrEqual(3 * 32_768);
});
