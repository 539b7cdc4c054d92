import { STEPS_PER_UPDATE } from "./experiments";
import { expect, test } from "./fixtures";
import { slowDown } from "./slow";
import { beforeWorkers } from "./worker";

test.describe(() => {
  test.use({ experiment: `env = "cartpole"` });

  test("CartPole trains to a score over 400", async ({ playground }) => {
    await playground.loaded();
    await playground.button("See them untrained").click();
    await expect.poll(() => playground.score("Evaluation")).toBeLessThan(400);
    expect(await playground.steps()).toBe(0);
    await expect(playground.page.getByRole("banner")).toContainText(/swiftshader/i);

    await playground.button("Train").dblclick();
    await expect(playground.page.getByRole("banner")).toContainText(/steps\/s · \d+ (s|min) left/);
    await expect.poll(() => playground.score("Evaluation")).toBeGreaterThan(400);
    await playground.button("Pause").click();

    await expect(playground.button("Train")).toBeEnabled();
    expect(await playground.steps()).toBeGreaterThan(0);
    expect(await playground.score("Training")).toBeGreaterThan(0);
  });
});

test("choosing from the gallery mid-run starts over", async ({ playground }) => {
  await playground.loaded();
  await playground.button("Play").click();
  await playground.button("Train").click();
  await expect.poll(() => playground.steps()).toBeGreaterThan(0);

  await playground.button("World").click();

  await playground.choose("Pendulum");

  await expect(playground.field("rod length")).toHaveValue("1");
  await expect(playground.card("Agents")).toContainText("Swing a pendulum up");
  await playground.button("See them untrained").click();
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
  const readbacks = await slowDown(playground.worker());

  await playground.button("Train").dispatchEvent("click");

  await expect.poll(() => playground.steps()).toBeGreaterThanOrEqual(20 * STEPS_PER_UPDATE);
  // Throughput holds because work goes on while results are on their way.
  await expect.poll(async () => (await readbacks.jsonValue()).mostAtOnce).toBeGreaterThan(4);
});

test("a GPU that computes wrongly is caught before it trains", async ({ page, site }) => {
  const sabotage = () => {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with `this`.
    const create = GPUDevice.prototype.createShaderModule;
    GPUDevice.prototype.createShaderModule = function ({ code }) {
      return create.call(this, { code: code.replace("if local < half", "if local + 1u < half") });
    };
  };
  await beforeWorkers(page, sabotage);

  await page.goto(site);

  await expect(page.getByRole("alert")).toContainText("wrong answer for a sum over a workgroup");
  await expect(page.getByRole("button", { name: "Train", exact: true })).toBeDisabled();
});
