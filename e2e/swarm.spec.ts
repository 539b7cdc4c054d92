import { small } from "./experiments";
import { expect, test, withMotion } from "./fixtures";
import { countPixels, picture } from "./playground";

test.use({ ...withMotion, experiment: small("mountain-car") });

test("the swarm moves, and is zoomed, followed and panned", async ({ playground }) => {
  const { page, swarm } = playground;
  const world = playground.card("Agents").locator("canvas").first();
  const pictures = new Set<string>();
  // Two could be a blank canvas and agents that stand still.
  await expect.poll(async () => pictures.add(await picture(swarm)).size).toBeGreaterThan(4);

  const moves = async (act: () => Promise<void>) => {
    const before = await picture(world);
    await act();
    await playground.animationFrames(30);
    return (await picture(world)) !== before;
  };
  const wait = () => playground.animationFrames(2);
  expect(await moves(wait)).toBe(false);
  expect(await moves(() => playground.field("Zoom").fill("3"))).toBe(true);
  await expect.poll(() => moves(wait), "the camera follows").toBe(true);
  await playground.drag(swarm, 0.5, 0.45);
  await expect(playground.field("Follow")).not.toBeChecked();
  await wait();
  expect(await moves(wait)).toBe(false);
  expect(await moves(() => swarm.press("ArrowLeft"))).toBe(true);

  await test.step("with reduced motion it waits to be played", async () => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await playground.button("Replay").click();
    await expect(page.getByText(/^step 1 of/)).toBeVisible();
    const playhead = playground.card("Agents").locator(".playhead");
    await expect(playhead, "it stands at the first step").toHaveAttribute("style", /left: 0\.\d+%/);
    await playground.button("Live swarm").click();
    await expect.poll(() => countPixels(swarm, 255)).toBeGreaterThan(0);
    const still = await picture(swarm);
    await playground.animationFrames(30);
    expect(await picture(swarm)).toBe(still);
    await playground.button("Play").click();
    await expect.poll(() => picture(swarm)).not.toBe(still);
  });

  await test.step("out of sight, it asks the engine for nothing", async () => {
    await page.emulateMedia({ reducedMotion: "no-preference" });
    await page.setViewportSize({ width: 390, height: 400 });
    await swarm.scrollIntoViewIfNeeded();
    await expect(swarm).toBeInViewport();
    await playground.card("Goal").scrollIntoViewIfNeeded();
    await expect(swarm).not.toBeInViewport();

    const sent = await page.evaluateHandle(() => {
      const sent = { messages: 0 };
      // eslint-disable-next-line @typescript-eslint/unbound-method -- The proxy passes `this` on.
      Worker.prototype.postMessage = new Proxy(Worker.prototype.postMessage, {
        apply(post, worker, message) {
          sent.messages++;
          Reflect.apply(post, worker, message);
        },
      });
      return sent;
    });
    await playground.animationFrames(120);
    expect(await sent.jsonValue()).toEqual({ messages: 0 });

    await swarm.scrollIntoViewIfNeeded();
    await expect.poll(async () => (await sent.jsonValue()).messages).toBeGreaterThan(0);
  });
});
