import { seriousViolations } from "./axe";
import { small } from "./experiments";
import { expect, test } from "./fixtures";
import { follow } from "./guide";
import { Playground } from "./playground";

/** The light theme's colours of two roles, as 0xAABBGGRR. */
const [HAZARD, GOAL] = [0xff4a53d9, 0xff739e00];

/** Runs in the page: whether a canvas has a pixel of this colour. */
function hasColour(canvas: HTMLCanvasElement, colour: number): boolean {
  const pixels = canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data;
  return pixels !== undefined && new Uint32Array(pixels.buffer).includes(colour);
}

test("a world made as the guide says trains from its link, and can be edited there", async ({
  page,
  site,
}, info) => {
  const link = follow(
    "docs/guides/own-world.md",
    "Start from a template",
    info.outputPath("empty"),
  );
  const playground = new Playground(page);
  await page.goto(site + new URL(link.trim()).hash);
  await playground.loaded();
  await expect(page.getByRole("button", { name: /^Gallery: \w/ })).toBeVisible();
  await playground.update();

  await playground.button("World").click();
  await expect(playground.field("wind")).toHaveValue("0.5");
  await playground.button("Edit this world").click();
  const [editor, code] = [playground.card("World editor"), playground.field("env.wgsl")];
  const scenery = page.locator(".stage canvas").first();
  const steps = await playground.steps();
  expect(await scenery.evaluate(hasColour, HAZARD)).toBe(false);
  await code.getByText("fn draw_world").click();
  await page.keyboard.press("End");
  await page.keyboard.insertText("\n/* 🚀 */ circle(vec2f(1.0, 0.6), 0.2, HAZRD);");
  const typed = await playground.download(playground.button("Download env.wgsl"));
  const line = String(typed.buffer).split("HAZRD")[0]?.split("\n").length;
  await expect(editor.getByRole("status")).toContainText(`env.wgsl, line ${String(line)}:`);
  await expect(editor.locator(".cm-fault")).toHaveText("HAZRD");
  await expect(editor.locator(".cm-fault-line")).toHaveText(String(line));
  expect(await playground.steps()).toBe(steps);
  expect(await seriousViolations(page, ".columns")).toEqual([]);

  await playground.go("Play");
  await playground.go("Make a world");
  await playground.button(`env.wgsl, line ${String(line)}`).click();
  await expect(code).toBeFocused();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "A"]) await page.keyboard.press(key);
  await expect(editor.getByRole("status")).toContainText("your own world");
  await expect.poll(() => playground.steps()).toBe(0);
  await expect.poll(() => scenery.evaluate(hasColour, HAZARD)).toBe(true);

  // Only the browser refuses this, so it gets as far as the engine.
  await code.press("End");
  await page.keyboard.insertText(" let mixed = true && true || true;");
  await expect(editor.getByRole("status")).toContainText(`env.wgsl, line ${String(line)}:`);
  await expect(code).toContainText("mixed");
  await playground.button("Go back to it").click();
  await expect(code).not.toContainText("mixed");

  // The first two bring back what was refused, and take it back again.
  await playground.button("Undo").click({ clickCount: 3 });
  await expect(code).not.toContainText("HAZARD");
});

test.describe(() => {
  test.use({ experiment: small("gridworld") });

  test("a painted map is solved exactly, and needs neither the editor nor naga", async ({
    playground,
    requested,
  }) => {
    const { page } = playground;
    await playground.button("Policy map").click();
    await playground.button("World").click();
    await page.getByText("As text").click();
    const stage = playground.card("Agents");
    await playground.field("Map as text").fill("S....\n.....\n.....");
    await playground.field("Map as text").blur();
    await expect(stage).toContainText("every action is as good as any other");
    await playground.field("Map as text").fill("S...G\n.....\n.....");
    await playground.field("Map as text").blur();
    await expect(stage).toContainText(/optimal in \d+ of 14 states/);

    const cells = playground.field("Cells of the map");
    await playground.button("wall").click();
    await playground.drag(cells, 0.3, 0.7);
    await expect(playground.field("Map as text")).toHaveValue("S...G\n.###.\n.....\n");
    await expect(stage).toContainText("of 11 states");
    await playground.button("Undo").click();
    await playground.button("start").click();
    for (const key of ["ArrowDown", "Space"]) await cells.press(key);
    await expect(playground.field("Map as text")).toHaveValue("....G\n.....\n...S.\n");
    await playground.button("Remove a row").click();
    await expect(playground.card("Map").getByRole("alert")).toContainText("needs one start");

    // The goal is three steps from the middle, by either way.
    await expect(stage).toContainText("of 14 states");
    await playground.field("The optimal policy, state by state").hover();
    const gamma = 0.95;
    await expect(stage).toContainText(`Optimal: right or up, value ${(gamma ** 2).toFixed(2)}`);
    expect(await seriousViolations(page, ".columns")).toEqual([]);

    await playground.field("Add a parameter to the curriculum").selectOption("slip");
    await playground.enter("threshold", "-1");
    await playground.button("Tell the policy: slip").click();
    await expect(playground.button("Tell the policy: slip")).toHaveAttribute(
      "aria-pressed",
      "true",
    );
    await playground.update(3);
    await expect.poll(() => playground.figure("Difficulty", "Training")).toBeGreaterThan(0);

    await playground.enter("slip", "0, 0.5");
    await expect(stage).toContainText("There are no exact values, since slip is drawn afresh");
    await expect(playground.field("The learned policy, state by state")).toBeVisible();
    expect(requested.filter((url) => /editor|inspector/.test(url))).toEqual([]);
  });
});

test.describe(() => {
  test.use({
    experiment: `learner = { hidden = [4], horizon = 8, minibatches = 1 }
      env.count = 16
      env.source.toml = """interface = 1
        name = "Pile"
        action_mask = true
        state.stones.range = [0, 5]
        choices = { take_1 = {}, take_3 = {} }
        defaults = { env.max_steps = 9, reward.quick.expr = "-1", score.expr = "-delta(stones)" }"""
      env.source.wgsl = """
        fn reset(p: Params, rng: ptr<function, Rng>) -> State { return State(5.0); }
        fn allowed(s: State, choice: Action, p: Params) -> bool { return choice == 0u || s.stones >= 3.0; }
        fn step(s: State, choice: Action, p: Params, rng: ptr<function, Rng>) -> Outcome {
          let left = s.stones - f32(1u + 2u * choice);
          return Outcome(State(left), left == 0.0);
        }"""`,
  });

  test("a world that draws nothing is plotted, and driven only by its allowed choices", async ({
    playground,
  }) => {
    const { page } = playground;
    await playground.button("Drive it yourself").click();
    const [large, you] = [playground.button("2 take 3"), page.getByRole("row", { name: /^You/ })];
    await expect(large).toBeEnabled();
    await page.keyboard.press("2");
    await expect(you.getByRole("cell")).toHaveText(["-1", "3", "1"]);
    await expect(large).toBeDisabled();
    for (const key of ["2", "1"]) await page.keyboard.press(key);
    await expect(you.getByRole("cell")).toHaveText(["-2", "4", "2"]);
    const agents = playground.field("Your agent, and the policy as a ghost");
    await expect.poll(() => agents.evaluate(hasColour, GOAL)).toBe(true);
  });
});
