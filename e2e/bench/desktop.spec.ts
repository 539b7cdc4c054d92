// Both sides train the same experiment, and are timed by the clock with their evaluations counted in.

import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { test } from "../desktop";

const WORKLOAD = "app/cli/workloads/cartpole-ppo.toml";

test.use({ profile: "release" });

/** The difference of two lengths leaves out the start. */
function commandSpeed(): number {
  const [short, long] = ["steps=250k", "steps=2M"].map((steps) => {
    const report = execFileSync(
      "target/release/rollick",
      ["train", WORKLOAD, "--set", steps, "--json"],
      { stdio: "pipe" },
    );
    const { seconds, runs } = JSON.parse(String(report)) as {
      seconds: number;
      runs: { steps: number }[];
    };
    return { seconds, steps: runs[0]?.steps ?? NaN };
  });
  return long && short ? (long.steps - short.steps) / (long.seconds - short.seconds) : NaN;
}

test("desktop beside the command", async ({ launch }) => {
  for (let round = 0; round < 3; round++) {
    const app = await launch(WORKLOAD);
    // The layout moves until the experiment is loaded.
    await app.find("//button[text()='Replay'][not(@disabled)]");
    for (const name of ["Hide", "Full speed", "Train"]) await app.press(name);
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
      commandSpeed(),
    ];
    console.log(
      `desktop ${desktop.toFixed()}, command ${command.toFixed()} steps/s: ${(desktop / command).toFixed(2)}`,
    );
  }
});
