import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fragment } from "./experiments";
import { expect, test } from "./fixtures";
import { picture, Playground } from "./playground";

const WIDTHS = [5, 3];
const STEP = 4;

// PQN's network has a LayerNorm. Large steps take each far from the weights that it began with.
for (const learner of ['kind = "ppo"', 'kind = "pqn", activation = "relu"']) {
  test(`the units on the page hold what onnxruntime computes, with ${learner}`, async ({
    page,
    site,
  }, info) => {
    const experiment = `seeds = 2
      env = { id = "cartpole", count = 16, max_steps = 20 }
      learner = { ${learner}, hidden = [${String(WIDTHS)}], horizon = 8, epochs = 1, minibatches = 2, learning_rate = 0.05 }
      evaluation = { every = 1, episodes = 100 }`;
    const playground = new Playground(page);
    await page.goto(`${site}#${fragment(experiment)}`);
    await playground.button("Hide").click();
    await playground.loaded();
    await playground.update(3);
    await playground.field("Run shown").selectOption("Seed 1");
    await playground.button("Replay").click();
    await playground.field("Age of the policy").fill("2");
    await expect(page.getByText("after 256 steps")).toBeVisible();

    await playground.dialog("Export");
    const policy = info.outputPath("policy.onnx");
    writeFileSync(
      policy,
      (await playground.download(playground.button("Download: Policy"))).buffer,
    );
    const steps = await playground.download(playground.button("Download: Steps"));
    await page.keyboard.press("Escape");
    const rows = String(steps.buffer).split("\n");
    const observation = rows[1 + STEP]?.split(",").slice(1, 5) ?? [];
    const script = ["-B", "interop/activations.py", policy, ...observation];
    const printed = execFileSync(process.env.PYTHON ?? "python3", script);
    const expected = JSON.parse(String(printed)) as number[][];
    expect(expected.map((layer) => layer.length)).toEqual(WIDTHS);
    expect(expected.every((layer) => layer.some((unit) => Math.abs(unit) > 0.01))).toBe(true);

    const network = playground.card("Network");
    const [units, reading] = [network.getByRole("application"), network.getByRole("status")];
    await playground.field("Step").fill(String(STEP));
    await expect(playground.field("Inputs").getByRole("listitem")).toContainText([
      "x",
      "x_dot",
      "theta",
      "theta_dot",
    ]);
    await expect(playground.field("Inputs").locator(".marked")).not.toHaveCount(0);
    await expect(playground.field("Outputs").getByRole("listitem")).toHaveText([/\d+%$/, /\d+%$/]);
    for (const [layer, values] of expected.entries()) {
      await units.press("ArrowRight");
      for (let press = 0; press < values.length; press++) await units.press("ArrowUp");
      for (const [unit, value] of values.entries()) {
        await expect(reading).toContainText(
          `Layer ${String(layer + 1)}, unit ${String(unit + 1)}:`,
        );
        const error = async () =>
          Math.abs(Number((await reading.innerText()).split(": ")[1]) - value);
        // The page gives four significant digits.
        await expect.poll(error).toBeLessThan(1e-5 + 1e-3 * Math.abs(value));
        await units.press("ArrowDown");
      }
    }

    await test.step("pointing at a unit maps it, and another unit has another map", async () => {
      await expect(network).toContainText("theta");
      await expect(network.locator(".map-ring")).toBeVisible();
      const map = network.getByRole("img");
      const last = await picture(map);
      await units.hover({ position: { x: 5, y: 5 } });
      await expect(reading).toContainText("Layer 1, unit 1:");
      await expect.poll(() => picture(map)).not.toBe(last);
    });
  });
}
