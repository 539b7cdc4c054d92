// Both sides train the same experiment, and are timed by the clock with their evaluations counted in.

import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { test } from "../desktop";
import { commandSpeed } from "./command";

const WORKLOAD = "engine/core/workloads/cartpole-ppo.toml";

test.use({ profile: "release" });

test("desktop beside the command", async ({ launch }) => {
  for (let round = 0; round < 3; round++) {
    const app = await launch(WORKLOAD);
    // The layout moves until the experiment is loaded.
    await app.find("//button[text()='Replay'][not(@disabled)]");
    for (const name of ["Hide", "More", "Full speed", "Train"]) await app.press(name);
    await app.find("//p[starts-with(., 'The agents are hidden')]");
    const nextUpdate = async () => {
      await expect.poll(() => app.steps(), { intervals: [50] }).toBeGreaterThan(await app.steps());
      return { steps: await app.steps(), seconds: performance.now() / 1000 };
    };
    await nextUpdate();
    const start = await nextUpdate();
    await sleep(20_000);
    const end = await nextUpdate();
    await app.close();

    const [desktop, command] = [
      (end.steps - start.steps) / (end.seconds - start.seconds),
      commandSpeed(WORKLOAD, [start.steps, end.steps]),
    ];
    console.log(
      `desktop ${desktop.toFixed()}, command ${command.toFixed()} steps/s: ${(desktop / command).toFixed(2)}`,
    );
  }
});
