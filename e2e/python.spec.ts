import { expect, test } from "./fixtures";

/** `rollick.train` made it of Gymnasium's `CartPole-v1`. */
const RUN = "e2e/gymnasium.rollick";

test.use({ experiment: "" });

test("a run of a Gymnasium environment shows its curves, and exports", async ({ playground }) => {
  await (await playground.go("Runs")).locator("[type=file]").setInputFiles(RUN);
  await expect.poll(() => playground.steps()).toBe(16_384);
  await playground.go("Play");
  await expect.poll(() => playground.score("Evaluation")).toBe(500);
  await expect(playground.card("Agents")).toContainText("Python steps this world");
  await expect(playground.button("Train")).toBeDisabled();

  const dialog = await playground.dialog("Export");
  await expect(dialog).not.toContainText("GIF");
  const { buffer } = await playground.download(playground.button("Download: Policy"));
  expect(String(buffer)).toContain("CartPole-v1");
});
