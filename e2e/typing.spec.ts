import { chromium, noWebGpu } from "./browser";
import { fragment, small } from "./experiments";
import { expect, test } from "./fixtures";

const TERMS = `reward = { alive.expr = "1", near.expr = "-abs(x)", calm.expr = "-abs(x_dot)" }`;

// The panels need no engine, and without one nothing is compiled.
test.use({ launchOptions: chromium(noWebGpu), experiment: small("cartpole", TERMS) });

test("a draft outlasts its panel and a reload, and Undo and Share know of it", async ({
  playground,
}) => {
  const { page } = playground;
  const expression = playground.field("Expression of near");
  const fault = playground.card("Reward").getByRole("alert");
  const [code, editor] = [playground.field("env.wgsl"), playground.card("World editor")];

  await test.step("Undo takes back the draft, and not the edit before it", async () => {
    await playground.enter("Exact weight of near", "3");
    await expression.fill("-abs(thetta)");
    await playground.button("Learner").click();
    await playground.button("Reward").click();
    await expect(expression).toHaveValue("-abs(thetta)");
    await playground.button("Undo").click();
    await expect(expression).toHaveValue("-abs(x)");
    await expect(playground.field("Exact weight of near")).toHaveValue("3");
    await playground.button("Redo").click();
    await expect(fault).toContainText("did you mean theta?");
  });

  await test.step("typing over several lines of code logs no error", async () => {
    await playground.button("World").click();
    await playground.button("Edit this world").click();
    await code.press("Control+Home");
    for (let line = 0; line < 9; line++) await code.press("Shift+ArrowDown");
    await page.keyboard.type("oops ");
    await expect(editor.getByRole("status")).toContainText("env.wgsl, line");
  });

  await test.step("each kind of field has its text after a reload", async () => {
    await playground.button("TOML").click();
    await playground.field("Experiment as TOML").fill('env = "cartpole"\nseed = = 1');
    await playground.button("Learner").click();
    await playground.field("gamma").fill("0.5");
    await page.reload();
    await playground.button("Reward").click();
    await expect(expression).toHaveValue("-abs(thetta)");
    await expect(fault).toContainText("did you mean theta?");
    await expect(await playground.dialog("Share")).toContainText(
      "leaves out your draft in “reward.near.expr” and the world's code and the TOML panel",
    );
    await page.keyboard.press("Escape");

    await playground.button("Learner").click();
    await expect(playground.field("gamma")).toHaveValue("0.5");
    await playground.button("TOML").click();
    await expect(playground.card("TOML").getByRole("alert")).toContainText("experiment:2:8");
    await playground.button("Discard the draft").click();
    await expect(playground.field("Experiment as TOML")).toHaveValue(/weight = 3/);
    await playground.button("World").click();
    await playground.button("Edit this world").click();
    await expect(editor.getByRole("status")).toContainText("env.wgsl, line");
    await playground.button("Go back to it").click();
    await expect(code).not.toContainText("oops");
    await playground.button("Undo").click();
    await expect(code).toContainText("oops");
  });

  await test.step("an edit of another experiment leaves it", async () => {
    await playground.button("Reward").click();
    await playground.choose("Pendulum");
    await playground.button("Add a term").click();
    await expect(playground.field("Expression of term 1")).toBeVisible();
    // The first leads to the gallery.
    await page.goBack();
    await page.goBack();
    await playground.button("Reward").click();
    await expect(expression).toHaveValue("-abs(thetta)");
  });

  await test.step("a draft follows its term's name, and mending it is one step", async () => {
    await playground.button("Reward").click();
    await playground.enter("Name of near", "close");
    await expect(playground.field("Expression of close")).toHaveValue("-abs(thetta)");
    await playground.enter("Expression of close", "-abs(theta)");
    await expect(fault).toHaveCount(0);
    await playground.button("Undo").click();
    await expect(playground.field("Expression of close")).toHaveValue("-abs(x)");
  });

  await test.step("Back leaves the starting game, also after a double click", async () => {
    await playground.button("Code").click();
    await playground.button("Start from a game").dblclick();
    await expect(playground.button("Gallery: Noughts and crosses")).toBeVisible();
    await page.goBack();
    await expect(playground.button("Gallery: CartPole")).toBeVisible();
  });
});

test("clicks and keys do what they were meant for", async ({ playground }) => {
  const { page } = playground;
  const terms = playground.card("Reward").locator(".term");

  await test.step("the click after typing a name is not lost, nor is the focus", async () => {
    await playground.field("Name of near").fill("close");
    await playground.field("Payment of near").click();
    await expect(playground.field("Payment of close")).not.toBeChecked();
    await playground.field("Name of close").fill("near");
    await page.keyboard.press("Tab");
    await expect(playground.button("Delete near")).toBeFocused();
    // The message moves the button down.
    await playground.field("Name of near").fill("alive");
    await playground.button("Add a term").click({ delay: 50 });
    await expect(terms).toHaveCount(4);
  });

  await test.step("Escape takes back what was typed", async () => {
    for (const [label, text, applied] of [
      ["Name of near", "far", "near"],
      ["Exact weight of near", "7", "1"],
      ["Expression of near", "x", "-abs(x)"],
    ] as const) {
      await playground.field(label).fill(text);
      await page.keyboard.press("Escape");
      await playground.field(label).blur();
      await expect(playground.field(label)).toHaveValue(applied);
    }
  });

  await test.step("a double click removes one term", async () => {
    await playground.enter("Exact weight of alive", "10");
    await playground.button("Delete alive").dblclick();
    await expect(terms).toHaveCount(3);
    await expect(playground.field("Weight of near")).toHaveAttribute("max", "2");
  });

  await test.step("the slider keeps to the weights that there can be", async () => {
    await playground.enter("Exact weight of near", "1e9");
    await playground.field("Weight of near").press("ArrowLeft");
    await expect(playground.field("Exact weight of near")).toHaveValue("990000000");
    await playground.field("Weight of near").press("End");
    await expect(playground.field("Exact weight of near")).toHaveValue("1000000000");
    await playground.enter("Exact weight of near", "1");
    await expect(playground.field("Weight of near")).toHaveAttribute("max", "2");
  });

  await test.step("another learner keeps the steps and lanes that were chosen", async () => {
    await playground.button("Learner").click();
    await playground.enter("steps", "7777");
    await playground.field("Kind of learner").selectOption("PQN");
    await expect(playground.field("activation")).toHaveValue("relu");
    await expect(playground.field("steps")).toHaveValue("7777");
    await playground.button("World").click();
    await expect(playground.field("count")).toHaveValue("128");
  });

  await test.step("a comma that may be a decimal one gets a word", async () => {
    const world = playground.card("World");
    await playground.enter("gravity", "0,5");
    await expect(world.getByRole("alert")).toContainText("write 0.5 for one, or 0, 5 for two");
    await playground.enter("gravity", "8,12");
    await expect(playground.field("gravity")).toHaveValue("8, 12");
    await expect(world.getByRole("status")).toContainText("8,12 is read as 8 and 12");
  });

  await test.step("a sweep's form does the same", async () => {
    const study = playground.card("Study");
    await playground.go("Sweep");
    for (const setting of ["weight of calm", "gamma"]) {
      await playground.field("Setting to add").selectOption(setting);
      await playground.button("Add").click();
    }
    await playground.enter("weight of calm: values", "0,5");
    await expect(study.getByRole("alert")).toContainText("0,5 could be one number or two");
    await playground.enter("weight of calm: values", "8,12");
    await expect(study).toContainText("8,12 is read as 8 and 12");
    await playground.field("weight of calm: values").fill("1, 2");
    await page.keyboard.press("Escape");
    await playground.field("gamma: values").focus();
    await expect(playground.field("weight of calm: values")).toHaveValue("8,12");
    await playground.button("Remove weight of calm").dblclick();
    await expect(playground.field("gamma: values")).toBeVisible();
    await playground.enter("gamma: values", "0,9");
    await playground.go("Play");
    await expect(await playground.dialog("Share")).toContainText("leaves out your sweep");
    await page.keyboard.press("Escape");
  });

  await test.step("a file that is no TOML is refused with its line", async () => {
    const buffer = Buffer.from('env = "cartpole"\n\nseed = = 1');
    const file = { name: "mine.toml", mimeType: "text/plain", buffer };
    await (await playground.go("Runs")).locator("[type=file]").setInputFiles(file);
    await expect(page.getByText("mine.toml is not valid TOML, at line 3")).toBeVisible();
  });
});

test("an embedded view shows only the panels that it names", async ({ page, site }) => {
  const source = fragment(small("cartpole"));
  await page.goto(`${site}#embed=&${source}`);
  await expect(page.getByRole("link", { name: "Open in full" })).toBeVisible();
  await expect(page.getByRole("region")).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Train" })).toHaveCount(0);
  await page.goto(`${site}#embed=Setup,curve&${source}`);
  await expect(page.getByText("no panel curve to embed (did you mean curves?)")).toBeVisible();
  await expect(page.getByRole("region", { name: "Reward", exact: true })).toBeVisible();
});
