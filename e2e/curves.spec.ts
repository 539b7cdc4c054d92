import { small } from "./experiments";
import { expect, test } from "./fixtures";
import { countPixels, picture } from "./playground";

/** As in chart.ts. */
const BAND_OPACITY = 0x2e;

test.use({ experiment: small("cartpole", "seeds = 3\nsteps = 12288") });

test("curves are read, zoomed, smoothed and compared", async ({ playground }) => {
  const { page } = playground;
  const score = playground.card("Score");
  const [chart, canvas] = [score.getByRole("application"), score.locator("canvas")];
  await playground.loaded();
  const untrained = await playground.score("Evaluation");
  await playground.update(6);

  await test.step("several seeds give a band, and the stage shows any of them", async () => {
    await expect(page.getByText("Lines are means of 3 seeds")).toBeVisible();
    await expect.poll(() => countPixels(canvas, BAND_OPACITY)).toBeGreaterThan(200);
    await playground.field("Run shown").selectOption("Seed 2");
    await expect.poll(() => countPixels(playground.swarm, 255)).toBeGreaterThan(0);
  });

  await test.step("the pointer and the keyboard read earlier values", async () => {
    await chart.hover({ position: { x: 50, y: 40 } });
    await expect(score).toContainText("at 0");
    expect(await playground.score("Evaluation")).toBe(untrained);
    await page.mouse.move(0, 0);
    for (let press = 0; press < 6; press++) await chart.press("ArrowRight");
    await expect(score).toContainText("at 2.05k");
    await chart.blur();
  });

  await test.step("a drag or a key zooms every chart", async () => {
    const terms = playground.card("Reward by term").locator("canvas");
    const [whole, zoomOut] = [await picture(terms), page.getByRole("button", { name: "Zoom out" })];
    await playground.drag(chart, 0.4, 0.8);
    await expect.poll(() => picture(terms)).not.toBe(whole);
    await zoomOut.click();
    await chart.press("+");
    await expect(zoomOut).toBeVisible();
    await chart.press("-");
    await expect(zoomOut).toBeHidden();
    await chart.blur();
  });

  await test.step("smoothing pulls the latest entropy up towards earlier ones", async () => {
    await playground.field("Measure").selectOption("Entropy");
    const raw = await playground.figure("Diagnostics", "Training");
    await playground.field("Smooth").fill("0.95");
    await expect.poll(() => playground.figure("Diagnostics", "Training")).toBeGreaterThan(raw);
    await playground.field("Smooth").fill("0");
  });

  await test.step("the axis shows seconds", async () => {
    await playground.field("Axis").selectOption("By seconds");
    await chart.hover({ position: { x: 200, y: 40 } });
    await expect(score.getByText(/^at /)).toHaveText(/^at [\d.]+$/);
    await playground.field("Axis").selectOption("By steps");
    await page.mouse.move(0, 0);
  });

  await test.step("an edit is marked, and a pinned run outlasts a restart", async () => {
    const [unmarked, trained] = [await picture(canvas), await playground.score("Evaluation")];
    await playground.enter("Exact weight of alive", "2");
    await expect.poll(() => picture(canvas)).not.toBe(unmarked);
    await playground.button("Pin").click();
    await playground.button("Restart").click();
    await expect.poll(() => playground.score("Evaluation")).toBe(untrained);
    expect(await playground.figure("Score", "Pinned")).toBe(trained);
    await expect(playground.field("Exact weight of alive")).toHaveValue("2");
    await expect(playground.field("Repeat")).toBeDisabled();
  });
});
