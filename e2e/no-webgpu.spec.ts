import { chromium, noWebGpu } from "./browser";
import { expect, test, withMotion } from "./fixtures";

test.use({ ...withMotion, launchOptions: chromium(noWebGpu), experiment: "" });

test("without WebGPU the page says what to do, and shows a recording", async ({ playground }) => {
  const alert = playground.page.getByRole("alert");
  await expect(alert).toContainText("WebGPU is not available.");
  await expect(alert).toContainText("hardware acceleration");
  await expect(playground.button("Train")).toBeDisabled();

  const stage = playground.card("Agents");
  await expect(stage).toContainText("This is a recording.");
  await expect(stage).toContainText("cargo install");
  await expect(stage.getByRole("img")).toHaveJSProperty("naturalWidth", 608);
  await playground.button("Hold").click();
  await expect(stage.getByRole("img")).toHaveAttribute("src", /png$/);
});

test("a lesson can be read without WebGPU, and skipping does not finish it", async ({
  playground,
  site,
}) => {
  const { page } = playground;
  const lesson = playground.card("Lesson");
  // Progress may be stored as a bare count of steps.
  await page.evaluate(() => {
    localStorage.setItem("rollick.lesson.rewards", "1");
    localStorage.setItem("rollick.lesson.shaping", "9");
  });
  await page.goto(`${site}#lesson=rewards`);
  await expect(lesson).toContainText("Step 2 of 3");
  await playground.enter("Exact weight of alive", "3");
  await page.reload();
  await expect(playground.field("Exact weight of alive")).toHaveValue("3");
  await playground.button("Back").click();
  await lesson.getByLabel("They learn to balance").check();
  await page.reload();
  await expect(lesson.getByLabel("They learn to balance")).toBeChecked();
  await expect(playground.button("Train")).toBeDisabled();
  await expect(page.getByRole("button", { name: /for me|Pause/ })).toHaveCount(0);

  await playground.button("Skip").dblclick();
  await expect(lesson).toContainText("Step 2 of 3");
  await playground.button("Skip").click();
  await playground.button("Skip").click();
  await expect(playground.notice("You skipped 2 steps")).toBeVisible();
  const tiles = (await playground.go("Lessons")).locator(".tile");
  await expect(tiles.nth(0)).toContainText("2 of 3 steps skipped");
  await expect(tiles.nth(1)).toContainText("✓ Finished");

  // Another tab finishes the lesson while this one is at its first step.
  await page.goto(`${site}#lesson=rewards`);
  await page.reload();
  await expect(lesson).toContainText("Step 1 of 3");
  await page.evaluate(() => {
    localStorage.setItem("rollick.lesson.rewards", "3");
  });
  await lesson.getByLabel("They learn to balance").check();
  await playground.go("Lessons");
  await expect(tiles.nth(0)).toContainText("✓ Finished");
});
