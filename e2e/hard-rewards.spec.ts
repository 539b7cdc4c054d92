import { small } from "./experiments";
import { expect, test } from "./fixtures";
import { picture } from "./playground";

test.use({
  experiment: small("point-maze", 'reward = { goal.expr = "reached", time.expr = "-1" }').replace(
    "hidden = [8]",
    "hidden = [4], values_by_term = true",
  ),
});

test("visits, values by term, the tail and a clicked goal are all shown", async ({
  page,
  playground,
}) => {
  const stage = playground.card("Agents");
  await playground.button("Add novelty").dblclick();
  await expect(playground.field("Expression of novelty 1")).toHaveValue("x / 0.6, y / 0.4");
  await expect(playground.field("Exact weight of novelty 1")).toHaveValue("0.03");
  await expect(playground.button("Add novelty")).toBeHidden();
  await expect(page.getByRole("group", { name: /^(novelty|term) / })).toHaveCount(1);
  await playground.loaded();
  await playground.update();
  await expect(playground.card("Spread of returns")).toContainText(
    /worst 10% of episodes, has a mean of -\d/,
  );

  await test.step("a click sets the swarm's goal, and a drag does not", async () => {
    const before = await picture(playground.swarm);
    await playground.swarm.click();
    await expect(stage).toContainText(/The goal is at \(-?0(\.0\d*)?, -?0(\.0\d*)?\)/);
    await expect.poll(() => picture(playground.swarm)).not.toBe(before);
    await playground.button("Let it vary").click();
    await playground.drag(playground.swarm, 0.2, 0.4);
    await expect(stage).toContainText("Click to set their goal");
  });

  await test.step("a replay and the map have each term's value", async () => {
    await playground.button("Replay").click();
    await expect(stage.getByRole("application", { name: /value of each term/ })).toBeVisible();
    await playground.button("Policy map").click();
    await playground.field("Map of").selectOption("Value of time");
    await stage.getByRole("img").hover();
    await expect(stage.getByText(/^At x = /)).toHaveText(/: -?\d/);
  });

  await test.step("the map has the counts of visits", async () => {
    await playground.field("Map of").selectOption("Visits");
    await expect(stage).toContainText("Training has not been where the map is empty");
    await expect(stage.locator(".map-scale")).toHaveText(/^1\s*\d+$/);
  });
});
