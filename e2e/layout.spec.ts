import type { Locator } from "@playwright/test";
import { seriousViolations } from "./axe";
import { expect, test } from "./fixtures";
import { picture, Playground } from "./playground";
import { beforeWorkers } from "./worker";

const LAPTOPS = [
  { width: 1366, height: 657 },
  { width: 1280, height: 720 },
];
const PHONE = { width: 375, height: 667 };

/** Whole, with nothing scrolled and nothing over its middle. */
async function expectInView(element: Locator, where: string): Promise<void> {
  await expect(element, where).toBeInViewport({ ratio: 0.99, timeout: 20_000 });
  const isOnTop = (element: Element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    const top = document.elementFromPoint(x + width / 2, y + height / 2);
    return element.contains(top);
  };
  const message = `${where}: ${String(element)} is covered`;
  await expect.poll(() => element.evaluate(isOnTop), { message, timeout: 20_000 }).toBe(true);
}

async function expectEssentials(playground: Playground, state: string): Promise<void> {
  const { page } = playground;
  const stage = playground.card("Agents").locator(".stage");
  const train = page.getByRole("button", { name: /^(Train|Pause)$/ });
  for (const size of [...LAPTOPS, PHONE]) {
    await page.setViewportSize(size);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      const where = `${state}, ${String(size.width)} wide, ${colorScheme}`;
      const essentials = [train, stage, playground.card("Score")];
      const rows = playground.card("Reward").locator(".term");
      await expect(rows).toHaveCount(3);
      const terms = await rows.all();
      if (size !== PHONE) essentials.push(...terms, ...(await page.locator(".notice").all()));
      for (const element of essentials) await expectInView(element, where);
      await expect(page.locator("button.primary:visible"), where).toHaveCount(1);
      expect((await stage.boundingBox())?.height, where).toBeGreaterThan(
        size === PHONE ? 180 : 380,
      );
      expect(await page.evaluate(() => [scrollY, document.documentElement.scrollWidth])).toEqual([
        0,
        size.width,
      ]);
      if (size !== PHONE)
        expect((await page.getByRole("banner").boundingBox())?.height, where).toBeLessThan(60);
    }
  }
}

test.use({ experiment: "" });

test("the reward, the stage and the score are in view, before and in training", async ({
  playground,
}) => {
  const { page } = playground;
  await expectEssentials(playground, "at first");
  await playground.loaded();
  expect(await playground.score("Evaluation"), "no figure stands beside the recording").toBeNaN();
  await expect(playground.card("Reward")).not.toContainText("of reward");

  await playground.button("See them untrained").click();
  await expect(playground.swarm).toBeVisible();
  await expect.poll(() => playground.score("Evaluation")).toBeLessThan(1);
  await playground.update();
  await expect(playground.notice("Training will be slow")).toBeVisible();
  await expectEssentials(playground, "with a notice");
  await expect(page.getByRole("main")).not.toContainText("`");
});

test("the first screen and the gallery move while no shader has compiled", async ({
  page,
  site,
}) => {
  const playground = new Playground(page);
  await beforeWorkers(page, () => {
    GPUDevice.prototype.createComputePipelineAsync = () => new Promise(() => undefined);
  });
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.goto(site);
  const moves = async (canvas: Locator) => {
    const pictures = new Set<string>();
    await expect.poll(async () => pictures.add(await picture(canvas)).size).toBeGreaterThan(3);
  };
  const recording = page.getByRole("img", { name: "A recording of trained agents" });
  await moves(recording);
  await playground.button("Train").click();
  await expect(playground.card("Agents")).toContainText("Yours take over");
  await moves(recording);
  await expect(playground.button("Replay")).toBeDisabled();

  await playground.go("Gallery");
  const tiles = playground.card("Gallery").getByRole("listitem");
  await expect(tiles.first()).toContainText(/Racing laps.*Teaches: /);
  await tiles.last().scrollIntoViewIfNeeded();
  await moves(tiles.last().locator("canvas").last());
  await playground.button("Hold").click();

  for (const place of ["Gallery", "Lessons", "Runs", "Sweep", "Compare", "Robustness", "Search"]) {
    await page.setViewportSize({ width: 1280, height: 720 });
    await page.emulateMedia({ reducedMotion: "reduce" });
    await playground.go(place);
    expect(await page.locator("button.primary:visible").count(), place).toBeLessThan(2);
    await expect(page.locator(".page:visible"), place).not.toContainText("`");
    expect(await seriousViolations(page), place).toEqual([]);
    await page.setViewportSize(PHONE);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), place).toBe(375);
  }
});
