import { expect, test } from "./fixtures";

test("CartPole trains to a score over 400", async ({ playground }) => {
  await playground.environment.selectOption({ label: "CartPole" });
  await expect.poll(() => playground.score("Evaluation")).toBeLessThan(400);
  expect(await playground.steps()).toBe(0);

  await playground.button("Train").click();
  await expect.poll(() => playground.score("Evaluation")).toBeGreaterThan(400);
  await playground.button("Pause").click();

  await expect(playground.button("Train")).toBeEnabled();
  expect(await playground.steps()).toBeGreaterThan(0);
  expect(await playground.score("Training")).toBeGreaterThan(0);
});

test("choosing another environment mid-run starts over with it", async ({ playground }) => {
  await playground.button("Train").click();
  await expect.poll(() => playground.steps()).toBeGreaterThan(0);

  await playground.environment.selectOption({ label: "Pendulum" });

  await expect(playground.card("Live swarm")).toContainText("Swing a pendulum up");
  await expect.poll(() => playground.score("Evaluation")).toBeLessThan(-500);
  await expect(playground.button("Train")).toBeEnabled();
  expect(await playground.steps()).toBe(0);
});

test("a software adapter is said to be slow", async ({ playground }) => {
  await expect(playground.page.getByText("Training will be slow.")).toBeVisible();
});
