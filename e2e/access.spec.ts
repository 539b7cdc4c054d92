import { seriousViolations } from "./axe";
import { expect, test } from "./fixtures";

const PANELS = ["World", "Learner", "TOML", "Reward"];
const STAGES = ["Replay", "Policy map", "Drive it yourself", "Live swarm"];

test("every view is accessible, fits a phone and is reached by keyboard", async ({
  playground,
}) => {
  const { page } = playground;
  await page.setViewportSize({ width: 360, height: 800 });
  await playground.loaded();

  const audit = async (view: string) => {
    expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBe(360);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      expect(await seriousViolations(page), `${view}, ${colorScheme}`).toEqual([]);
    }
  };
  const tabTo = async (name: string, target = playground.button(name)) => {
    const isFocused = () => target.evaluate((target) => target.matches(":focus"));
    for (let presses = 0; !(await isFocused()); presses++) {
      expect(presses, `presses of Tab to reach ${name}`).toBeLessThan(150);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Enter");
  };

  await tabTo("One update");
  await expect.poll(() => playground.steps()).toBeGreaterThan(0);
  for (const [at, stage] of STAGES.entries()) {
    await tabTo(stage);
    await tabTo(PANELS[at] ?? "");
    await expect(playground.button(stage)).toHaveAttribute("aria-pressed", "true");
    await audit(stage);
  }
  await tabTo("Share");
  await expect(page.getByRole("dialog", { name: "Share" })).toContainText("Copy");
  await audit("Share");
  await page.keyboard.press("Escape");
  await tabTo("More");
  await audit("The menu");
  await tabTo("Export");
  await expect(page.getByRole("dialog", { name: "Export" })).toContainText("ONNX");
  await audit("Export");
  await page.keyboard.press("Escape");
  await expect(playground.button("More")).toBeFocused();

  await tabTo("Study", playground.link("Study"));
  await expect(playground.rows).toHaveCount(1);
  await audit("Runs");
  await tabTo("Gallery: CartPole");
  await audit("Gallery");
  await tabTo("A tile", page.getByRole("button", { name: /^Gridworld/ }));
  await expect(page.getByRole("main"), "the keyboard starts at the new place").toBeFocused();
});
