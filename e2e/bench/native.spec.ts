// Chromium's own SwiftShader is also a Vulkan driver, so both sides can train on it.

import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../fixtures";
import { commandSpeed } from "./command";

const DRIVER = process.env.SWIFTSHADER ?? "/usr/lib/chromium/vk_swiftshader_icd.json";

test.use({ experiment: `env = "cartpole"` });

test("the page beside the command", async ({ playground }) => {
  expect(existsSync(DRIVER), "set SWIFTSHADER to Chromium's vk_swiftshader_icd.json").toBe(true);
  await playground.loaded();
  await playground.button("Hide").click();
  await playground.fullSpeed();
  const nextUpdate = async () => {
    const steps = () => playground.steps();
    await expect.poll(steps, { intervals: [50] }).toBeGreaterThan(await steps());
    return { steps: await steps(), seconds: performance.now() / 1000 };
  };

  for (let round = 0; round < 5; round++) {
    await playground.button("Restart").click();
    await playground.button("Train").click();
    await nextUpdate();
    const start = await nextUpdate();
    await sleep(15_000);
    const end = await nextUpdate();
    await playground.button("Pause").click();
    await sleep(3_000);

    const page = (end.steps - start.steps) / (end.seconds - start.seconds);
    const command = commandSpeed("cartpole", [start.steps, end.steps], { VK_DRIVER_FILES: DRIVER });
    console.log(
      `page ${page.toFixed()}, command ${command.toFixed()} steps/s: ${(page / command).toFixed(2)}`,
    );
  }
});
