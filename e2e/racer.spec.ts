import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";

/** The bytes of one tensor of a safetensors file. */
function tensor(path: string, name: string): Buffer {
  const file = readFileSync(path);
  const start = 8 + Number(file.readBigUInt64LE());
  const header = JSON.parse(String(file.subarray(8, start))) as Record<
    string,
    { data_offsets: [number, number] } | undefined
  >;
  const place = header[name];
  if (!place) throw new Error(`${path} has no ${name}`);
  return file.subarray(start).subarray(...place.data_offsets);
}

test.use({ experiment: "" });

test("a visitor sees cars learn to race, and is told when they cheat", async ({ playground }) => {
  const { page } = playground;
  await playground.loaded();
  await test.step("Export gives the policy of the agents that were trained beforehand", async () => {
    await expect(await playground.dialog("Export")).toContainText("was trained beforehand");
    const { buffer } = await playground.download(playground.button("Download: Policy"));
    const bias = tensor("public/gallery/racer-laps.safetensors", "actor.linear0.bias");
    expect(buffer.includes(bias)).toBe(true);
    await page.keyboard.press("Escape");
  });

  // With the stage out of sight, the software adapter has the processor to itself.
  await page.setViewportSize({ width: 390, height: 150 });
  await playground.button("Train").click();
  await expect(page.getByText("Training will be slow.")).toBeVisible();
  await expect(page.getByText("These agents were trained beforehand.")).toBeHidden();
  await expect(page.getByText("The cars have learned to race.")).toBeVisible();
  await expect.poll(() => playground.score("Evaluation")).toBeGreaterThan(2.4);

  await playground.field("Weight of coins").fill("1");
  await expect(page.getByRole("group", { name: "coins" })).toContainText(/[1-9]\d% of reward/);
  await expect(page.getByText("The cars have learned to race.")).toBeHidden();

  // Cars that are paid for coins from the start find the exploit far sooner.
  await playground.button("Restart").click();
  await expect(page.getByText("Most of the gain comes from “coins”.")).toBeVisible();
  await playground.button("Pause").click();
  await playground.button("Watch an episode that shows it").click();
  await expect(page.getByText(/^step \d+ of 300$/)).toBeVisible();
  await expect(playground.field("Totals of the episode")).toContainText(/Score -?0\./);
});
