import { expect, test } from "./fixtures";

test("the swarm moves", async ({ playground }) => {
  const pictures = new Set<string>();
  const countPictures = async () => {
    const picture = playground.swarm.evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    return pictures.add(await picture).size;
  };

  // Two could be a blank canvas and a world without agents.
  await expect.poll(countPictures).toBeGreaterThan(4);
});

test("a swarm that is out of sight asks the engine for nothing", async ({ playground }) => {
  const { page } = playground;
  await page.setViewportSize({ width: 390, height: 400 });
  await expect(playground.swarm).toBeVisible();
  await playground.card("Goal").scrollIntoViewIfNeeded();
  await expect(playground.swarm).not.toBeInViewport();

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

  await playground.swarm.scrollIntoViewIfNeeded();
  await expect.poll(async () => (await sent.jsonValue()).messages).toBeGreaterThan(0);
});
