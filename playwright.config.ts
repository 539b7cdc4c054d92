import { defineConfig } from "@playwright/test";
import { chromium, softwareWebGpu } from "./e2e/browser";

export default defineConfig({
  testDir: "e2e",
  projects: [
    { name: "test", testIgnore: ["verify/*", "bench/*"] },
    { name: "verify", testDir: "e2e/verify" },
    { name: "bench", testDir: "e2e/bench" },
  ],
  outputDir: "e2e/test-results",
  forbidOnly: process.env.CI !== undefined,
  reporter: "list",
  // A software adapter takes every core.
  workers: 1,
  // These only end a test that hangs. No test asserts on time.
  timeout: 600_000,
  expect: { timeout: 240_000 },
  use: {
    channel: "chromium",
    launchOptions: chromium(softwareWebGpu),
    screenshot: "only-on-failure",
    viewport: { width: 1440, height: 900 },
  },
});
