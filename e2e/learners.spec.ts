import { expect, test, withMotion } from "./fixtures";
import { countPixels } from "./playground";

// No pole falls in 8 steps, so every sum over an episode is known.
test.use({
  ...withMotion,
  experiment: `env = { id = "cartpole", count = 16, max_steps = 8 }
    reward = { alive.expr = "1", wear = { expr = "3", weight = -0.1 } }
    learner = { hidden = [4], horizon = 8, minibatches = 1 }
    evaluation = { every = 1, episodes = 100 }`,
});

test("a penalty becomes a constraint, a planner previews, and GRPO takes over", async ({
  playground,
}) => {
  const { page } = playground;
  const figure = (line: string) => playground.figure("Cost of wear", line);
  const showLastStep = () =>
    expect(async () => {
      await playground.field("Step").press("End");
      expect(await page.getByText("step 8, score so far 8").isVisible()).toBe(true);
    }).toPass({ intervals: [50] });
  await playground.button("Hide").click();
  await playground.loaded();

  await test.step("the limit starts at half of the present cost", async () => {
    await expect(playground.button("Make it a constraint: alive")).toBeHidden();
    await playground.button("Make it a constraint: wear").click();
    await expect(playground.field("limit of wear")).toHaveValue("12");
    await expect.poll(() => figure("Evaluation")).toBe(24);
  });

  await test.step("the preview plays before any training", async () => {
    await playground.button("Preview").click();
    await expect(page.getByText(/only 40 steps ahead/)).toBeVisible();
    await playground.button("Hold").click();
    await showLastStep();
    await expect.poll(() => playground.figure("Agents", "alive")).toBe(8);
    const stage = page.getByRole("img", { name: "A planner that seeks the reward" });
    await expect.poll(() => countPixels(stage, 255)).toBeGreaterThan(0);
  });

  await test.step("an edit or another start begins it again", async () => {
    await playground.enter("Exact weight of alive", "2");
    await expect(page.getByText("step 1, score so far 1")).toBeVisible();
    await showLastStep();
    await expect.poll(() => playground.figure("Agents", "alive")).toBe(16);
    await playground.button("Another start").click();
    await expect(page.getByText("step 1, score so far 1")).toBeVisible();
  });

  await test.step("a cost over its limit raises the multiplier", async () => {
    // The multiplier follows a running mean of the cost, which starts at 0.
    await playground.update(3);
    await expect.poll(() => figure("Multiplier")).toBeGreaterThan(0);
    expect([await figure("Training"), await figure("Limit")]).toEqual([24, 12]);
    await expect(playground.card("Constraints")).toContainText("over its limit of 12");
  });

  await test.step("the limit changes without a restart", async () => {
    await playground.enter("limit of wear", "30");
    await playground.update();
    await expect.poll(() => figure("Limit")).toBe(30);
    expect(await playground.steps()).toBe(4 * 16 * 8);
    await expect(playground.card("Constraints")).toContainText("within its limit of 30");
  });

  await test.step("it goes back to a penalty, and Undo and Remove work", async () => {
    await playground.button("Make it a penalty: wear").click();
    await expect(playground.field("Exact weight of wear")).toHaveValue(/^-/);
    await expect(playground.card("Cost of wear")).toBeHidden();
    await playground.button("Undo").click();
    await playground.button("Remove wear").click();
    await expect(playground.card("Constraints")).toBeHidden();
  });

  await test.step("a learner without a critic trains, and shows no values", async () => {
    const kind = playground.field("Kind of learner");
    await playground.button("Hide").click();
    await playground.button("Learner").click();
    await expect(kind.getByRole("option", { name: "SAC: needs continuous" })).toBeDisabled();
    await kind.selectOption("GRPO");
    await expect(playground.field("group size")).toBeVisible();
    await expect(playground.field("value coef")).toBeHidden();
    await playground.enter("pass score", "8");
    await playground.enter("hidden", "4");
    await expect.poll(() => playground.steps()).toBe(0);
    await playground.loaded();
    await playground.update();

    await playground.field("Measure").selectOption("Passes");
    await expect.poll(() => playground.figure("Diagnostics", "pass@k")).toBe(1);
    await expect(playground.field("Measure")).not.toContainText("Value error");

    await playground.button("Replay").click();
    await expect(page.getByText(/^step \d of 8/)).toBeVisible();
    await expect(playground.card("Agents")).not.toContainText(/Value estimate|NaN/);
    await playground.button("Policy map").click();
    await expect(playground.field("Map of").getByRole("option")).toHaveText(["Action", "Reward"]);
  });
});
