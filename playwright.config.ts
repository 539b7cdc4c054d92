import { defineConfig } from "@playwright/test";
import { chromium, softwareWebGpu } from "./e2e/browser";

export default defineConfig({
  testDir: "e2e",
  projects: [
    {
      name: "test",
      testIgnore: ["verify/*", "bench/*", "size/*"],
      fullyParallel: true,
      // Painting a moving swarm in software takes a core, so a test asks for motion where it needs it.
      use: { contextOptions: { reducedMotion: "reduce" } },
    },
    // Only the published build can pass these.
    { name: "size", testDir: "e2e/size" },
    { name: "verify", testDir: "e2e/verify" },
    { name: "bench", testDir: "e2e/bench", workers: 1 },
  ],
  outputDir: "e2e/test-results",
  forbidOnly: process.env.CI !== undefined,
  reporter: "list",
  // A test compiles on one core and often waits, so it takes three to keep two cores busy.
  workers: 3,
  // These only end a test that hangs. No test asserts on time.
  timeout: 600_000,
  expect: { timeout: 240_000 },
  use: {
    channel: "chromium",
    launchOptions: chromium(softwareWebGpu),
    screenshot: "only-on-failure",
    // A service worker would get ahead of the routes that tests set.
    serviceWorkers: "block",
    viewport: { width: 1440, height: 900 },
  },
});
