import { expect, test } from "./fixtures";

test.use({ experiment: "" });

test("a visitor sees cars learn to race, and is told when they cheat", async ({ playground }) => {
  const { page } = playground;
  await expect(page.getByText("Training will be slow.")).toBeVisible();
  // With the stage out of sight, the software adapter has the processor to itself.
  await page.setViewportSize({ width: 390, height: 150 });
  await playground.button("Train").click();
  await expect(page.getByText("These agents were trained beforehand.")).toBeHidden();
  await expect(page.getByText("The cars have learned to race.")).toBeVisible();
  await expect.poll(() => playground.score("Evaluation")).toBeGreaterThan(2.4);

  await playground.field("Weight of coins").fill("1");
  await expect(page.getByRole("group", { name: "coins" })).toContainText(/[1-9]\d% of reward/);
  await expect(page.getByText("The cars have learned to race.")).toBeHidden();

  // Cars that are paid for coins from the start find the exploit far sooner.
  await playground.button("Restart").click();
  await expect(page.getByText("Most of the gain comes from “coins”.")).toBeVisible();
  await playground.button("Pause").click();
  await playground.button("Watch an episode that shows it").click();
  await expect(page.getByText(/^step \d+ of 300$/)).toBeVisible();
  await expect(playground.field("Totals of the episode")).toContainText(/Score -?0\./);
});
