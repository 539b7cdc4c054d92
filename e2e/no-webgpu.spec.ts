import { chromium, noWebGpu } from "./browser";
import { expect, test } from "./fixtures";

test.use({ launchOptions: chromium(noWebGpu), experiment: "" });

test("without WebGPU the page says what to do, and shows a recording", async ({ playground }) => {
  const alert = playground.page.getByRole("alert");
  await expect(alert).toContainText("WebGPU is not available.");
  await expect(alert).toContainText("hardware acceleration");
  await expect(playground.button("Train")).toBeDisabled();

  const stage = playground.card("Agents");
  await expect(stage).toContainText("This is a recording.");
  await expect(stage).toContainText("cargo install");
  await expect(stage.getByRole("img")).toHaveJSProperty("naturalWidth", 608);
  await playground.button("Hold").click();
  await expect(stage.getByRole("img")).toHaveAttribute("src", /png$/);
});
