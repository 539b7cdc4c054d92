import { readFileSync } from "node:fs";
import { violations } from "./axe";
import { small } from "./experiments";
import { expect, test } from "./fixtures";
import { Playground } from "./playground";

test("a visitor meets trained agents, finishes a lesson and lands in the playground", async ({
  page,
  site,
}) => {
  const playground = new Playground(page);
  const lesson = playground.card("Lesson");
  await page.goto(site);
  await expect(page.getByText("These agents were trained beforehand.")).toBeVisible();
  await playground.button("take the first lesson").click();
  await expect(page).toHaveURL(/#lesson=rewards$/);
  await expect(playground.button("Learner")).toBeHidden();
  await expect(lesson).not.toContainText("Press Train");
  await lesson.getByLabel("They learn to balance").check();
  await playground.button("Hide").click();
  await playground.loaded();
  await expect(lesson.getByRole("img", { name: "Not met" }), "by doing nothing").toHaveCount(2);
  await playground.button("Train").click();
  await expect(lesson.getByRole("status")).toContainText("The answer: They learn nothing");
  await playground.button("Next").click();

  await page.reload();
  await expect(lesson).toContainText("Step 2 of 3");
  await lesson.getByLabel("Yes, they will balance").check();
  await playground.button("Hide").click();
  await playground.enter("Exact weight of alive", "1");
  await playground.button("Train").click();
  await expect(lesson.getByRole("status")).toContainText("As you predicted.");
  await playground.button("Next").click();

  await expect(lesson.getByLabel("They ignore it")).not.toBeChecked();
  await lesson.getByLabel("They ignore it").check();
  await playground.button("Do it for me").click();
  await expect(playground.button("Finish")).toBeVisible();

  await page.reload();
  await expect(lesson.getByLabel("They ignore it")).toBeChecked();
  await expect(lesson.getByRole("img", { name: "Not met" })).toHaveCount(0);
  await playground.button("Finish").click();
  await expect(lesson).toBeHidden();
  await expect(playground.button("Learner")).toBeVisible();
  await expect(playground.field("Exact weight of right")).toHaveValue("2");
  await expect(page).toHaveURL(/#experiment=/);
  await expect(playground.button("Take the next lesson")).toBeVisible();
  await expect(await playground.go("Lessons")).toContainText("✓ Finished");
});

test("the manual's lesson opens from a file, and travels as a link", async ({ playground }) => {
  const { page } = playground;
  const [, text = ""] =
    /```toml\n([^]*?)```/.exec(readFileSync("docs/guides/lessons.md", "utf8")) ?? [];
  const file = { name: "patience.toml", mimeType: "text/plain", buffer: Buffer.from(text) };
  await (await playground.go("Runs")).locator("[type=file]").setInputFiles(file);
  await expect(playground.card("Lesson")).toContainText("Looking ahead");
  await expect(playground.card("Reward")).toBeHidden();
  await playground.dialog("Share");
  const link = await playground.field("Link").inputValue();

  const reader = new Playground(await page.context().newPage());
  await page.close();
  await reader.page.goto(link);
  await reader.field("No").check();
  await reader.button("Hide").click();
  await reader.button("Train").click();
  await reader.button("Next").click();
  await reader.enter("gamma", "0.99");
  await reader.button("Train").click();
  await expect(reader.card("Lesson").getByRole("status")).toContainText("the hundred steps");
});

test.describe(() => {
  const text = `<b>bold</b> <script>document.title = 1</script> ![a](b.png) [run](javascript:f())
    [read](https://example.org/) about a *policy*`;
  const steps = `[[lesson.step]]
    text = """${text}"""
    choices = ["<i>one</i>", "two"]
    goal = "score > 1000"
    solution = { reward.alive.weight = 3 }
    [[lesson.step]]
    text = "The end."`;
  test.use({ experiment: small("cartpole", steps) });

  test("a lesson's HTML stays text, its words are explained, and it fits a phone", async ({
    playground,
  }) => {
    const { page } = playground;
    const lesson = playground.card("Lesson");
    await page.setViewportSize({ width: 360, height: 800 });
    await expect(lesson).toContainText("<b>bold</b> <script>document.title = 1</script>");
    await playground.field("<i>one</i>").check();
    await expect(lesson.locator("b, i, script, img, [href^=javascript]")).toHaveCount(0);
    await expect(lesson.getByRole("link", { name: "read" })).toHaveAttribute("target", "_blank");

    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(await violations(page, ".lesson")).toEqual([]);

    const word = lesson.getByText("policy", { exact: true });
    await word.hover();
    const meaning = await word.evaluate((word) => getComputedStyle(word, "::after").content);
    expect(meaning).toContain("chooses an agent's action");
    await expect(await playground.dialog("Glossary")).toContainText("chooses an agent's action");
    await page.keyboard.press("Escape");

    await playground.button("Skip").click();
    await expect(playground.field("Exact weight of alive")).toHaveValue("3");
    await playground.button("Back").click();
    await expect(playground.field("Exact weight of alive")).toHaveValue("1");
    await playground.button("Leave the lesson").click();
    await expect(lesson).toBeHidden();
  });
});
