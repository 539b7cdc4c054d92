import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./desktop";
import { fragment, RELEASED_RUN } from "./experiments";

test.skip(process.platform !== "linux", "It needs Xvfb and WebKitGTK.");

test("the desktop app trains on the native adapter, saves as it closes, and finds the run again", async ({
  launch,
}, info) => {
  const link = `<https://example.org/#${fragment(`env = "cartpole"`)}>.`;
  const first = await launch(link, "--base", "https://example.org/play/");
  await first.press("Train");
  await expect.poll(() => first.score()).toBeGreaterThan(400);
  expect(
    await first.find("//select[@aria-label='Adapter']/option[2]").getAttribute("value"),
  ).toContain("(vulkan)");
  expect(first.ports()).toEqual([]);
  writeFileSync(info.outputPath("desktop.png"), await first.driver.takeScreenshot(), "base64");
  const underline = first.find("//*[@data-meaning]").getCssValue("text-decoration-style");
  expect(await underline).toBe("dotted");
  await first.press("Share");
  expect(await first.find("//input[@aria-label='Link']").getAttribute("value")).toContain(
    "https://example.org/play/#experiment=1.",
  );
  const steps = await first.steps();
  await first.close();

  const [file = "", ...others] = readdirSync(info.outputPath("data/runs")).filter((name) =>
    name.endsWith(".rollick"),
  );
  expect(others).toEqual([]);
  const report = execFileSync(
    "target/debug/rollick",
    ["eval", info.outputPath("data/runs", file), "--json"],
    { stdio: "pipe" },
  );
  const [saved] = (JSON.parse(String(report)) as { runs: { steps: number }[] }).runs;
  expect(saved?.steps).toBeGreaterThanOrEqual(steps);

  const second = await launch(RELEASED_RUN);
  await second.find("//*[text()='after 768 steps']");
  await second.press("Study");
  const count = `${(saved?.steps ?? NaN).toLocaleString("en")} steps`;
  await second.find(`//tr[contains(., "${count}")]//button[.="Open"]`).click();
  await expect.poll(() => second.steps()).toBe(saved?.steps);
  await expect.poll(() => second.driver.getCurrentUrl()).toContain("experiment");

  await second.press("More");
  await second.find("//select[@aria-label='Adapter']/option[2]").click();
  await second.press("Resume");
  await expect.poll(() => second.steps()).toBeGreaterThan(saved?.steps ?? NaN);
  expect(await second.find("//select[@aria-label='Adapter']").getAttribute("value")).toContain(
    "(vulkan)",
  );

  await second.press("Pause");
  await second.press("World");
  await second.press("Edit this world");
  await second.type("let mistake = ;");
  await second.find("//button[normalize-space()='env.wgsl, line 1']");
});
