import { expect, test } from "./fixtures";

const UPDATE = 16 * 32;

test.use({
  experiment: `env = { id = "cartpole", count = 16, max_steps = 8 }
    learner = { hidden = [4], horizon = 32, minibatches = 1 }
    evaluation = { every = 1, episodes = 100 }`,
});

test("a run goes on after a refusal and after a stop, and its world can be edited", async ({
  playground,
}) => {
  const { page } = playground;
  await playground.button("Hide").click();
  await playground.loaded();
  await playground.update();

  await test.step("a refused setting takes no later one with it", async () => {
    await playground.button("World").click();
    // In one task, so that the engine cannot answer in between.
    await playground.card("World").evaluate((card) => {
      for (const [label, value] of Object.entries({ count: "1M", gravity: "5", force: "7" })) {
        const field = card.querySelector(`input[aria-label="${label}"]`);
        Object.assign(field ?? {}, { value });
        field?.dispatchEvent(new Event("input", { bubbles: true }));
        field?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
      }
    });
    await expect(playground.notice("would need a buffer of")).toBeVisible();
    await playground.update();
    expect(await playground.steps()).toBe(2 * UPDATE);
    const force = playground.field("force");
    await expect(playground.field("count")).toHaveValue("16");
    await expect(force).toHaveValue("7");
    await playground.button("Undo").click();
    await expect(force).toHaveValue("10");
    await expect(playground.field("gravity")).toHaveValue("5");
    await playground.button("Undo").click();
    await expect(playground.button("Undo")).toBeDisabled();
  });

  await test.step("Undo revives a run that an edit stopped", async () => {
    await playground.button("Reward").click();
    await playground.enter("Expression of alive", "log(x)");
    await playground.button("Train").click();
    await expect(playground.notice("Training stopped")).toContainText(/log .* Undo/);
    await expect(playground.button("Train")).toBeVisible();
    await playground.button("Undo").click();
    await expect(playground.notice("Training stopped")).toBeHidden();
    await playground.update();
    expect(await playground.steps()).toBe(3 * UPDATE);
    await expect(playground.field("Expression of alive")).toHaveValue("1");
  });

  await test.step("so does an edit after a reload, even one typed while it compiles", async () => {
    await playground.enter("Expression of alive", "log(x)");
    await playground.button("Train").click();
    await expect(playground.notice("Training stopped")).toBeVisible();
    await expect(playground.button("Train")).toBeVisible();
    await playground.keptWeights();
    await page.reload();
    await playground.button("Hide").click();
    await playground.button("Resume").click();
    await playground.enter("Expression of alive", "2");
    await expect.poll(() => playground.steps()).toBeGreaterThan(3 * UPDATE);
    await playground.button("Pause").click();
    await expect(playground.field("Expression of alive")).toHaveValue("2");
  });

  await test.step("an edit just after a branch is what the panels show", async () => {
    await playground.button("Replay").click();
    await playground.field("Age of the policy").fill("0");
    await playground.button("Branch from here").click();
    await playground.enter("Exact weight of alive", "9");
    await playground.button("Hide").click();
    await expect.poll(() => playground.steps()).toBe(3 * UPDATE);
    await playground.enter("Expression of alive", "2");
    await playground.update();
    await expect(playground.field("Exact weight of alive")).toHaveValue("9");
  });

  await test.step("demonstrations serve an edited copy of their world", async () => {
    await playground.button("Drive it yourself").click();
    await playground.button("Add 10 by the policy").click();
    await expect(playground.card("Demonstrations")).toContainText("10 demonstrations");
    await playground.button("Remove demonstration 1").dblclick();
    await expect(playground.card("Demonstrations")).toContainText("9 demonstrations");
    await playground.button("Start from them").click();
    await expect.poll(() => playground.steps()).toBe(0);
    await playground.button("Hide").click();
    await playground.button("World").click();
    await playground.button("Edit this world").click();
    await playground.field("env.wgsl").press("Control+End");
    await page.keyboard.insertText("// Mine.");
    await expect(playground.card("World editor").getByRole("status")).toContainText("own world");
    await playground.update();
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
});
