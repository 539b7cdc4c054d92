import { expect, test } from "./fixtures";

// Whatever the policy, about one episode in ten ends after 2 steps, and the rest after 20.
test.use({
  experiment: `env = { id = "pendulum", count = 128, max_steps = 20 }
    learner = { hidden = [8], horizon = 16, epochs = 1, minibatches = 4 }
    evaluation = { every = 1, episodes = 100 }
    end.terminate = "t == 2 and theta > 2.5"
    score.expr = "1"
    reward = { one.expr = "1", three = { expr = "1", weight = 3 } }
    sweep = { "reward.three.weight" = [1, 2] }`,
});

test("figures and hints stay true through renames and edits", async ({ playground }) => {
  const { page } = playground;
  const term = (name: string) => page.getByRole("group", { name, exact: true });
  await playground.loaded();
  await playground.button("Hide").click();
  await playground.update(3);

  await test.step("a new name changes nothing else", async () => {
    await expect.poll(() => playground.score("Training")).toBeGreaterThan(15);
    await expect(term("three")).toContainText("75% of reward");
    await playground.enter("Name of three", "most");
    await expect(term("most")).toContainText("75% of reward");
    await expect(term("one")).toContainText("25% of reward");
    await expect.poll(() => playground.figure("Reward by term", "most")).toBeGreaterThan(40);
    await expect(playground.field("Repeat"), "no edit is recorded").toBeDisabled();
  });

  await test.step("a replay has its totals, and none of its texts covers another", async () => {
    await playground.button("Replay").click();
    await expect(playground.card("Agents")).toContainText("By score");
    await playground.button("Best").click();
    await expect(playground.field("Totals of the episode")).toHaveText(
      /Score 20\s*Return 80\s*one 20\s*most 60/,
    );
    await page.getByText("What the policy sees and does").click();
    await playground.card("Agents").getByRole("application").hover();
    expect(await playground.card("Agents").evaluate(overlappingTexts)).toEqual([]);
    await playground.button("Hide").click();
  });

  await test.step("a hint goes when it no longer holds, and so does a share", async () => {
    await playground.button("Add a term").click();
    await expect(playground.notice("always zero")).toBeVisible();
    await playground.enter("Expression of term 1", "4");
    await expect(playground.notice("always zero")).toBeHidden();
    await expect(term("most")).not.toContainText("of reward");
  });

  await test.step("the few episodes that end at once do not pull the curve down", async () => {
    await playground.update();
    await expect(term("term 1")).toContainText("50% of reward");
    expect(await playground.score("Training")).toBeGreaterThan(15);
  });

  await test.step("a sweep's row follows its term", async () => {
    const rows = async (count: number) => {
      const study = await playground.go("Sweep");
      await expect(study.getByLabel(/^weight of .*: values/)).toHaveCount(count);
      await expect(playground.field("weight of most: values")).toHaveCount(count);
      await playground.go("Play");
    };
    await rows(1);
    await playground.button("Delete most").click();
    await rows(0);
    await playground.button("Undo").click();
    await rows(1);
  });
});

/** Each pair of texts within an element whose boxes cross. */
function overlappingTexts(element: Element): string[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const boxes: [string, DOMRect][] = [];
  while (walker.nextNode()) {
    const [range, text] = [new Range(), walker.currentNode.textContent?.trim()];
    range.selectNodeContents(walker.currentNode);
    if (text && walker.currentNode.parentElement?.checkVisibility()) {
      for (const box of range.getClientRects()) boxes.push([text, box]);
    }
  }
  const cross = (a: DOMRect, b: DOMRect) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return boxes.flatMap(([text, box], at) =>
    boxes
      .slice(0, at)
      .filter(([, other]) => cross(box, other))
      .map(([other]) => `${other} / ${text}`),
  );
}
