import { small } from "./experiments";
import { expect, test } from "./fixtures";
import { picture } from "./playground";

test.use({ experiment: small("mountain-car", 'reward.place.expr = "position"'), hasTouch: true });

test("the policy is mapped, and driven against", async ({ playground }) => {
  const { page } = playground;
  const stage = playground.card("Agents");
  await playground.loaded();

  await test.step("the map shows actions, values and rewards, and follows training", async () => {
    await playground.button("Policy map").click();
    const [map, reading] = [stage.getByRole("img"), stage.getByText(/^At position/)];
    await map.hover({ position: { x: 2, y: 2 } });
    await expect(reading).toHaveText(/^At position = -1.18, velocity = 0.068\d: \w+, 3\d%$/);
    await playground.field("Map of").selectOption("Reward");
    await map.hover({ position: { x: 3, y: 3 } });
    await expect(reading).toHaveText(/: -1.11$/);

    await playground.field("Map of").selectOption("Value");
    for (const change of [
      () => playground.update(),
      () => playground.field("Dots where the agents go").uncheck(),
      () => playground.field("Across").selectOption("velocity"),
    ]) {
      const before = await picture(map);
      await change();
      await expect.poll(() => picture(map)).not.toBe(before);
    }
    await expect(playground.field("Up").getByRole("option", { selected: true })).toHaveText(
      "position",
    );
  });

  const tally = async (who: string) => {
    const cells = await stage.getByRole("row", { name: who }).getByRole("cell").allTextContents();
    const [reward = NaN, , steps = NaN] = cells.map(Number);
    return { steps, meanPosition: reward / steps };
  };
  const driven = async () => {
    await expect.poll(async () => (await tally("You")).steps).toBeGreaterThan(25);
    return (await tally("You")).meanPosition;
  };

  await test.step("a key or a finger drives, beside the ghost", async () => {
    await playground.button("Drive it yourself").click();
    await expect(stage).toContainText("Press a key to start");
    await page.keyboard.down("ArrowLeft");
    const left = await driven();
    await page.keyboard.up("ArrowLeft");
    expect((await tally("Policy")).steps).toBeGreaterThan(25);
    await expect.poll(() => playground.figure("Agents", "place")).toBeLessThan(0);

    await playground.button("New start").click();
    await expect.poll(async () => (await tally("You")).steps).toBe(0);
    const box = await page.getByRole("button", { name: "drive right" }).boundingBox();
    const touchPoints = box ? [{ x: box.x + 9, y: box.y + 9 }] : [];
    const touch = await page.context().newCDPSession(page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
    expect(await driven()).toBeGreaterThan(left + 0.1);
    await playground.field("Speed").selectOption("4×");
    await expect(stage).toContainText("The episode is over.");
    expect((await tally("You")).steps).toBe(200);
  });
});
