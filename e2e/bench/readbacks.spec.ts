// How lively the page stays where a readback takes 100 ms, as in Firefox.

import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "@playwright/test";
import { fragment } from "../experiments";
import { expect, test } from "../fixtures";
import { Playground } from "../playground";
import { delayReadbacks } from "../slow";
import { beforeWorkers, passForGpu } from "../worker";

const TURNS = 3;
const WATCHED_SECONDS = 4;

/** Counts only the repaints in which something has moved. */
function framesPerSecond(canvas: Locator): Promise<number> {
  return canvas.evaluate(async (canvas: HTMLCanvasElement, seconds) => {
    const copy = new OffscreenCanvas(256, 128).getContext("2d", { willReadFrequently: true });
    if (!copy) throw new Error("there is no 2D canvas");
    let [frames, last] = [0, 0];
    for (const end = performance.now() + 1000 * seconds; performance.now() < end;) {
      await new Promise(requestAnimationFrame);
      copy.clearRect(0, 0, 256, 128);
      copy.drawImage(canvas, 0, 0, 256, 128);
      const pixels = new Int32Array(copy.getImageData(0, 0, 256, 128).data.buffer);
      const hash = pixels.reduce((hash, pixel) => (Math.imul(hash, 31) + pixel) | 0, 0);
      if (hash !== last) frames++;
      last = hash;
    }
    return frames / seconds;
  }, WATCHED_SECONDS);
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

async function measure(page: Page, site: string): Promise<Record<string, number>> {
  const playground = new Playground(page);
  const stage = playground.card("Agents");
  const until = (ready: () => Promise<boolean>) =>
    expect.poll(ready, { intervals: [20] }).toBe(true);
  const isLoaded = () => playground.button("Replay").isEnabled();

  const startUp = await secondsOf(async () => {
    // With a name, the swarm plays the run's own policy.
    await page.goto(`${site}#${fragment(`name = "Timed"\nenv = "cartpole"`)}`);
    await until(isLoaded);
  });
  await sleep(4_000);
  const swarm = await framesPerSecond(playground.swarm);

  await playground.button("Preview").click();
  await expect(page.getByText(/^step \d\d/)).toBeVisible();
  const preview = await framesPerSecond(page.getByRole("img", { name: /^A planner/ }));

  await playground.button("Drive it yourself").click();
  await expect(stage).toContainText("Press a key to start");
  await page.keyboard.down("ArrowRight");
  await playground.button("Keep").click();
  await page.keyboard.up("ArrowRight");
  await playground.button("Start from them").click();
  const cloning = await secondsOf(async () => {
    await until(() => page.getByText("Compiling shaders").isVisible());
    await until(() => page.getByText("Compiling shaders").isHidden());
  });
  return {
    "start-up, seconds": startUp,
    "cloning, seconds": cloning,
    "swarm, frames a second": swarm,
    "preview, frames a second": preview,
  };
}

for (const [shapes, scripts] of [
  ["its own", []],
  ["a GPU's", [passForGpu]],
] as const) {
  test(`100 ms readbacks, with ${shapes} kernel shapes`, async ({ browser, site }) => {
    const turn = async (...more: (() => unknown)[]) => {
      const page = await browser.newPage({ serviceWorkers: "block" });
      await beforeWorkers(page, ...scripts, ...more);
      return measure(page, site).finally(() => page.close());
    };
    const [prompt, slow] = [[await turn()], [await turn(delayReadbacks)]];
    while (slow.length < TURNS) {
      prompt.push(await turn());
      slow.push(await turn(delayReadbacks));
    }
    for (const name of Object.keys(prompt[0] ?? {})) {
      const median = (turns: typeof slow) =>
        turns.map((turn) => turn[name] ?? NaN).sort((a, b) => a - b)[TURNS >> 1] ?? NaN;
      const [before, after] = [median(prompt), median(slow)];
      const ratio = (after / before).toFixed(2);
      console.log(`${name}: ${before.toFixed(1)}, and ${after.toFixed(1)} with 100 ms = ${ratio}x`);
      expect(after).toBeGreaterThan(0);
    }
  });
}
