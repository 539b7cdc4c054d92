import { STEPS_PER_UPDATE as UPDATE } from "./experiments";
import { expect, test } from "./fixtures";

test("the reward and the settings are edited, checked and undone", async ({ playground }) => {
  const { page } = playground;
  const name = "<b>near";
  await playground.loaded();
  await playground.button("One update").click();
  await expect.poll(() => playground.steps()).toBe(UPDATE);

  await test.step("a term is added, renamed, and shown as text", async () => {
    await playground.button("Add a term").click();
    await playground.enter("Name of term 1", "alive");
    await expect(page.getByRole("alert")).toHaveText(/already a term named alive/);
    await playground.enter("Name of term 1", name);
    await expect(playground.card("Reward by term")).toContainText(name);
    await expect(page.locator("b")).toHaveCount(0);
  });

  await test.step("an expression is checked and completed as it is typed", async () => {
    const field = playground.field(`Expression of ${name}`);
    await field.fill("-abs(thetta)");
    await expect(page.getByRole("alert")).toContainText("did you mean theta?");
    await field.fill("-abs(tip_");
    await expect(page.getByText("Horizontal position of the pole's tip").first()).toBeVisible();
    await field.press("Tab");
    await field.pressSequentially(")");
    await expect(field).toHaveValue("-abs(tip_x)");
    await field.press("Enter");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });

  await test.step("training goes on under the new reward", async () => {
    await playground.button("One update").click();
    await expect.poll(() => playground.figure("Reward by term", name)).toBeLessThan(0);
    await expect.poll(() => playground.steps()).toBe(2 * UPDATE);
    await playground.field(`Payment of ${name}`).uncheck();
    await expect(page.getByRole("group", { name: "alive" })).toContainText("100% of reward");
  });

  await test.step("a drag of a slider is one edit", async () => {
    await playground.drag(playground.field("Weight of alive"), 0.5, 0.9);
    const weight = async () => Number(await playground.field("Exact weight of alive").inputValue());
    await expect.poll(weight).toBeGreaterThan(1.5);
    await playground.button("Undo").click();
    await expect(playground.field("Exact weight of alive")).toHaveValue("1");
  });

  await test.step("a deleted term comes back with undo", async () => {
    await playground.button(`Delete ${name}`).click();
    await expect(page.getByRole("group", { name })).toHaveCount(0);
    await playground.button("Undo").click();
    await expect(playground.field(`Expression of ${name}`)).toHaveValue("-abs(tip_x)");
    await playground.button("Redo").click();
    await expect(page.getByRole("group", { name })).toHaveCount(0);
  });

  await test.step("a baseline is scored, edited, swept and watched, and the run goes on", async () => {
    const row = playground.page.getByRole("group", { name: "Baseline lean" });
    const level = () => playground.figure("Score", "Baseline lean");
    await expect(playground.card("Score")).toContainText(/Evaluation [\d.]+ ± [\d.]+/);
    await playground.button("Add this world's: lean").click();
    await expect(row).toContainText("score 500 ± 0");
    await expect.poll(level).toBe(500);
    await playground.enter("Constants of baseline lean", "damping = 0, centring = 0");
    await expect.poll(level).toBeLessThan(60);
    await playground.button("Sweep damping").click();
    await row.getByRole("button", { name: /^damping = 0.4 / }).click();
    await expect.poll(level).toBeGreaterThan(400);
    await playground.button("Sweep damping").click();

    await playground.field("Action of baseline lean").fill("tip_x > 0");
    await expect(page.getByRole("alert")).toContainText("only what the policy sees");
    await page.keyboard.press("Escape");
    await playground.button("Watch baseline lean").click();
    await expect(page.getByText(/^step \d+ of \d{3}/)).toBeVisible();
    await expect(playground.field("The rule, and what it does at this step")).toContainText(
      "push_",
    );
    await playground.button("Delete baseline lean").click();
    await expect(playground.card("Network")).toBeVisible();
    await expect(playground.card("Score")).not.toContainText("Baseline");
    await playground.button("Live swarm").click();
    expect(await playground.steps()).toBe(2 * UPDATE);
  });

  await test.step("a wrong or too large setting leaves the run as it was", async () => {
    await playground.button("World").click();
    await playground.enter("gravity", "9,8");
    await expect(page.getByRole("alert")).toContainText("9,8 could be one number or two");
    await playground.enter("gravity", "5, 15");
    await playground.enter("count", "1M");
    await expect(page.getByRole("alert")).toContainText("would need a buffer of");
    await expect(playground.field("count")).toHaveValue("128");
    expect(await playground.steps()).toBe(2 * UPDATE);
  });

  await test.step("the TOML view is the same experiment, and a new seed restarts", async () => {
    await playground.button("TOML").click();
    const file = playground.field("Experiment as TOML");
    await expect(file).toHaveValue(/gravity = \[5.0, 15.0\]/);
    await file.fill((await file.inputValue()).replace("seed = 0", "seed = 7"));
    await playground.button("Apply").click();
    await expect.poll(() => playground.steps()).toBe(0);
    await playground.button("Learner").click();
    await expect(playground.field("seed")).toHaveValue("7");
  });

  await test.step("hidden observations, noise and delay are typed as in a file", async () => {
    await playground.button("World").click();
    await playground.enter("hide", "x_dott");
    await expect(page.getByRole("alert")).toContainText("did you mean x_dot?");
    await playground.enter("hide", "x_dot, theta_dot");
    await playground.enter("observation noise", "x = 0.1, theta = [0, 0.02]");
    await playground.enter("observation noise", "theta = [0, 0.02]");
    await playground.enter("action delay", "1, 5");
    await expect(playground.field("observation noise")).toHaveValue("theta = [0, 0.02]");
    await playground.button("TOML").click();
    const file = playground.field("Experiment as TOML");
    await expect(file).toHaveValue(/hide = \["theta_dot", "x_dot"\][^]*action_delay = \[1, 5\]/);
    await expect(file).toHaveValue(/\[env.observation_noise\]\ntheta = \[0.0, 0.02\]\n\n/);
  });
});

test("a replay is scrubbed, aged and branched from, and edits are repeated", async ({
  playground,
}) => {
  const { page } = playground;
  const place = page.getByText(/^step \d+ of \d+/);
  const update = async (count: number) => {
    await playground.button("One update").click();
    await expect.poll(() => playground.steps()).toBe(count * UPDATE);
    await expect(playground.field("Age of the policy")).toHaveAttribute("max", String(count));
  };
  await playground.loaded();
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await playground.button("Replay").click();
  await update(1);
  await playground.enter("Exact weight of alive", "2");
  await update(2);

  // An update's evaluation comes after its count of steps.
  await expect(async () => {
    await playground.button("Worst").click();
    await expect(page.getByText("after 4.1k steps")).toBeVisible({ timeout: 1000 });
  }).toPass();
  await playground.field("Age of the policy").fill("1");
  await expect(page.getByText("after 2.05k steps")).toBeVisible();
  await expect(async () => {
    await playground.field("Step").fill("4");
    await playground.animationFrames(30);
    await expect(place).toContainText("step 5 of", { timeout: 1 });
  }).toPass();
  await playground.button("Step forward").click();
  await expect(place).toContainText("step 6 of");
  await playground.button("Step back").click();
  await expect(place).toContainText("step 5 of");
  await expect.poll(() => playground.figure("Agents", "alive")).toBe(2);
  expect(await playground.figure("Agents", "Value estimate")).not.toBeNaN();
  await page.getByText("What the policy sees and does").click();
  const chance = (choice: string) => playground.figure("Agents", `chance of ${choice}`);
  const either = async () => (await chance("push_left")) + (await chance("push_right"));
  await expect.poll(either).toBeCloseTo(1, 1);

  // Leaving a replay that is playing must not touch what it has disposed of.
  await playground.field("Speed").selectOption("4×");
  await playground.button("Play").click();
  await expect(place).not.toContainText("step 5 of");
  await playground.button("Live swarm").click();
  await playground.button("Replay").click();

  // The repeat has its first weight for one update only, so the branch below is what shows it.
  await playground.pick("Repeat");
  await expect.poll(() => playground.steps()).toBeGreaterThan(2 * UPDATE);
  await playground.button("Pause").click();
  await expect(playground.field("Exact weight of alive")).toHaveValue("2");

  await playground.button("Replay").click();
  await playground.field("Age of the policy").fill("0");
  await playground.button("Branch from here").click();
  await expect(playground.field("Exact weight of alive")).toHaveValue("1");
  await expect.poll(() => playground.steps()).toBe(0);
  await expect.poll(() => playground.figure("Score", "Pinned")).toBeGreaterThan(0);
});
