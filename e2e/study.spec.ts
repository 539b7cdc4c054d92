import { seriousViolations } from "./axe";
import { small } from "./experiments";
import { expect, test } from "./fixtures";

// Only live settings vary, so each job is one batch.
test.use({
  experiment: small(
    "cartpole",
    `steps = 4096
    seeds = 2
    sweep = { "learner.learning_rate" = [0.0001, 0.03] }`,
  ),
});

test("a sweep is run, sorted, compared, replayed and opened again", async ({ playground }) => {
  const { page } = playground;
  const study = playground.card("Study");
  const results = playground.card("Results");
  await playground.loaded();
  await playground.button("Hide").click();
  await playground.update();
  await playground.button("Open the study").click();
  await playground.field("Setting to add").selectOption("gamma");
  await playground.button("Add").click();
  await playground.enter("gamma: values", "0.9, 2");
  await expect(study.getByRole("alert")).toContainText("must be a number from 0 to 1");
  await playground.enter("gamma: values", "0.9, 0.99");
  await expect(study).toContainText(/8 runs, 32.8k steps in all. A rough guess/);
  await expect(results, "a link starts nothing").toBeHidden();

  await playground.button("Run the sweep").click();
  await expect(results).toContainText("too few seeds to tell");
  const variants = results.getByRole("table", { name: "Variants" });
  await playground.button("IQM").click();
  const cells = await variants.locator("tbody td:last-child").allTextContents();
  const scores = cells.map((cell) => parseFloat(cell));
  expect(new Set(scores).size).toBeGreaterThan(1);
  expect(scores).toEqual([...scores].sort((a, b) => b - a));
  expect(await seriousViolations(page, ".study")).toEqual([]);

  await playground.go("Compare");
  const others = study.getByRole("group", { name: "Runs" }).getByRole("checkbox");
  await playground.field("The present run").check();
  await expect(study.getByRole("rowheader")).toHaveCount(5);
  await expect(study).toContainText("different budgets");
  await expect(study, "the present run has steps left").toContainText("no verdict yet");
  await expect(others, "neither it nor the sweep is offered twice").toHaveCount(1);
  await playground.button("Download the comparison").click();
  const figure = await playground.download(playground.button("PNG"));
  expect(figure.buffer.subarray(1, 4).toString()).toBe("PNG");

  await playground.go("Sweep");
  await study.getByRole("button", { name: /replay learning_rate = 0.03, gamma = 0.9$/ }).click();
  await expect(playground.notice("learning_rate = 0.03, gamma = 0.9”")).toBeVisible();
  await expect(page.getByText(/^step \d+ of \d+/)).toBeVisible();
  expect(await playground.steps()).toBe(4096);
  await playground.button("Open the study").click();
  await expect(variants.getByRole("rowheader")).toHaveCount(4);

  await playground.go("Robustness");
  await playground.enter("Across: count", "3");
  await playground.field("Up: parameter").selectOption("nothing");
  await playground.button("Evaluate").click();
  await expect(results).toContainText("the worst tenth averages");
  await expect(results.getByRole("cell", { name: /trained here/ })).toHaveCount(1);

  await playground.go("Play");
  const kept = playground.rows;
  await page.reload();
  await expect(playground.notice("trained here before"), "the variant").toContainText("4,096");
  await playground.go("Runs");
  await kept.filter({ hasText: "32,768 steps" }).getByRole("button", { name: "Open" }).click();
  await expect(results).toContainText("too few seeds to tell");
  await expect(playground.field("gamma: values")).toHaveValue("0.9, 0.99");
  await expect.poll(() => playground.steps(), "the sweep's own settings are loaded").toBe(0);
});

test.describe(() => {
  // So poor a start that something else wins.
  const experiment = small("cartpole", "steps = 2048");
  test.use({ experiment: experiment.replace("epochs", "learning_rate = 0.03, epochs") });

  test("a search's winner is adopted, that can be undone, and it is kept", async ({
    playground,
  }) => {
    await playground.button("Hide").click();
    await playground.loaded();
    await playground.update();
    const study = await playground.go("Sweep");
    await playground.go("Search");
    await playground.field("Setting to add").selectOption("learning rate");
    await playground.button("Add").click();
    await playground.enter("learning rate: from", "0.0001");
    await playground.enter("learning rate: to", "0.001");
    await playground.enter("Population", "4");
    await playground.enter("Generations", "1");
    await playground.enter("Fresh seeds", "2");
    await expect(study).toContainText("8 runs");
    await playground.button("Run the search").click();
    await playground.button("Adopt the winner").click();
    await expect(study.getByRole("rowheader")).toHaveText(["start", "winner", "1"]);
    await expect(study).toContainText("These are now the page's settings.");
    const tables = await playground.card("Results").getByRole("table").allInnerTexts();

    await playground.go("Play");
    await expect(playground.field("Exact weight of alive")).not.toHaveValue("1");
    await playground.button("Undo").click();
    await expect(playground.field("Exact weight of alive")).toHaveValue("1");

    const row = (await playground.runs()).filter({ hasText: "16,384 steps" });
    await expect(row).toBeVisible();
    await playground.page.reload();
    await row.getByRole("button", { name: "Open" }).click();
    await expect(study.getByRole("rowheader")).toHaveText(["start", "winner", "1"]);
    await expect
      .poll(() => playground.card("Results").getByRole("table").allInnerTexts())
      .toEqual(tables);
    await expect(playground.button("Adopt the winner")).toBeEnabled();
  });
});
