import { chromium, noWebGpu } from "./browser";
import { expect, test } from "./fixtures";

test.use({ launchOptions: chromium(noWebGpu) });

test("without WebGPU the page says so, and what to do", async ({ playground }) => {
  const alert = playground.page.getByRole("alert");
  await expect(alert).toContainText("WebGPU is not available.");
  await expect(alert).toContainText("hardware acceleration");
  await expect(playground.button("Train")).toBeDisabled();
});
