import { expect, test } from "../fixtures";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

test("the benchmark gives a report to copy, and leaves the run as it was", async ({
  playground,
}) => {
  await playground.loaded();
  await playground.update();
  const weights = await playground.keptWeights();

  const dialog = await playground.dialog("Benchmark");
  await playground.button("Time this GPU").click();
  await expect(dialog.getByRole("status")).toContainText("Timing");
  await playground.button("Copy").click();
  await expect(dialog.getByRole("status")).toHaveText("Copied.");
  const report = await playground.page.evaluate(() => navigator.clipboard.readText());
  expect(report).toMatch(/cartpole-ppo\n[1-9][\d,]* steps\/s, [\d.]+ GFLOP\/s/);
  expect(report).toMatch(/Adapter: .+\nBrowser: .*Chrome/);
  await expect(dialog).toContainText(report);

  await playground.page.keyboard.press("Escape");
  expect(await playground.keptWeights()).toBe(weights);
  await playground.update();
});
