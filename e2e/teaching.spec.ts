import { RELEASED_RUN } from "./experiments";
import { expect, test } from "./fixtures";
import { countPixels } from "./playground";

// With so few `steps`, paced training makes one update and then waits.
test.use({
  experiment: `steps = 1
    env = { id = "cartpole", count = 16, max_steps = 8 }
    reward.liked.learned = "preferences"
    preferences = { answers = 10, clip_steps = 4, minibatches = 1, pairs = 2 }
    start = { cloning_steps = 10, cloning_rate = 0.3 }
    learner = { hidden = [4], horizon = 8, epochs = 1, minibatches = 1 }
    evaluation = { every = 1, episodes = 100 }`,
  hasTouch: true,
});

test("a person teaches by choosing, and by showing", async ({ playground }) => {
  const { page } = playground;
  const stage = playground.card("Agents");
  const press = async (key: string, status: string) => {
    await expect(playground.button("Equal")).toBeEnabled();
    await page.keyboard.press(key);
    await expect(stage.getByRole("status")).toContainText(status);
  };
  const answersLearnedFrom = () => playground.figure("Held-out accuracy", "Your answers");

  await test.step("pairs are answered by key or tap, and an undone one comes back", async () => {
    await press("ArrowLeft", "1 answer so far");
    await press("s", "1 answer so far");
    await expect(playground.button("Equal")).toBeEnabled();
    for (const name of ["The left clip", "The right clip"]) {
      await expect.poll(() => countPixels(stage.getByRole("img", { name }), 255)).not.toBe(0);
    }
    const figures = () => stage.locator("table").textContent();
    const pair = await figures();
    await playground.button("Right is better").tap();
    await expect.poll(figures).not.toBe(pair);
    await press("u", "1 answer so far");
    await expect.poll(figures).toBe(pair);
  });

  await test.step("each update learns from the answers of its moment", async () => {
    await playground.update();
    await expect.poll(answersLearnedFrom).toBe(1);
    await press("ArrowRight", "2 answers so far");
    await press("e", "3 answers so far");
    await playground.update();
    await expect.poll(answersLearnedFrom).toBe(3);
    await press("u", "2 answers so far");
    await playground.update();
    await expect.poll(answersLearnedFrom).toBe(2);
  });

  await test.step("a repeat reaches the same weights", async () => {
    await playground.button("Hide").click();
    const weights = await playground.keptWeights();
    await playground.pick("Repeat");
    await expect.poll(() => playground.steps(), { intervals: [50] }).toBe(16 * 8);
    await playground.button("Pause").click();
    await playground.update(2);
    expect(await playground.keptWeights()).toBe(weights);
  });

  const demonstrations = playground.card("Demonstrations");
  const drive = async (key: string) => {
    await expect(stage).toContainText("Press a key to start");
    await page.keyboard.down(key);
    await expect(stage).toContainText("The episode is over");
    await page.keyboard.up(key);
  };

  await test.step("episodes are kept or discarded, and a clone copies the kept one", async () => {
    await playground.button("Drive it yourself").click();
    await drive("ArrowRight");
    await playground.button("Discard").click();
    await drive("ArrowRight");
    await playground.button("Keep").click();
    await drive("ArrowLeft");
    await playground.button("Keep").click();
    await playground.button("Remove demonstration 1").click();
    await expect(demonstrations.getByRole("listitem")).toHaveText([/^1. You: 8 steps, score 8/]);

    await playground.button("Start from them").click();
    await expect.poll(() => playground.steps(), { intervals: [50] }).toBe(0);
    await playground.button("Replay").click();
    await page.getByText("What the policy sees and does").click();
    await expect
      .poll(() => playground.figure("Agents", "chance of push_left"))
      .toBeGreaterThan(0.9);
  });

  await test.step("teaching outlasts the TOML view and Undo, but no link carries it", async () => {
    await playground.button("TOML").click();
    const text = playground.field("Experiment as TOML");
    await text.fill((await text.inputValue()).replace('name = ""', 'name = "Taught"'));
    await playground.button("Apply").click();
    await expect(playground.button("Gallery: Taught")).toBeVisible();
    await playground.button("Judge pairs").click();
    await press("ArrowLeft", "3 answers so far");
    await playground.button("Undo").click();
    await expect(playground.button("Gallery: CartPole")).toBeVisible();
    await expect(await playground.dialog("Share")).toContainText(
      "A link does not carry your 3 answers and 1 demonstration",
    );
  });

  await test.step("a policy that does not fit is refused, with the difference", async () => {
    await page.keyboard.press("Escape");
    await playground.button("Learner").click();
    await playground.field("Start from").selectOption("A saved policy");
    await playground.card("Start").locator("[type=file]").setInputFiles(RELEASED_RUN);
    await expect(playground.card("Start").getByRole("alert")).toContainText("5 observations");
  });
});
