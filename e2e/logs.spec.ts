import type { Page } from "@playwright/test";
import { tiny } from "./experiments";
import { expect, test } from "./fixtures";
import { drop } from "./playground";

test.use({ experiment: tiny() });

/** Twelve batches of ten steps, in which a valve fills a tank. */
function plant(gain = 0.5): string {
  const rows = ["batch,<b>Level</b>,valve,profit,done"];
  for (let batch = 0; batch < 12; batch++) {
    let level = batch / 12;
    for (let step = 0; step < 10; step++) {
      const valve = Math.sin(7 * batch + 3 * step * step);
      rows.push([batch, level.toFixed(3), valve.toFixed(3), 2, Number(step === 9)].join());
      level += gain * valve;
    }
  }
  return rows.join("\n");
}

/** How many logs the browser keeps. */
function keptLogs(page: Page): Promise<number> {
  return page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => {
        request.onsuccess = () => {
          resolve(request.result);
        };
      });
    const database = await result(indexedDB.open("rollick-logs"));
    return result(database.transaction("files").objectStore("files").count());
  });
}

test("a dropped log is mapped, learned from, estimated and resumed", async ({ playground }) => {
  const { page } = playground;
  const [stage, estimate] = [playground.card("Agents"), playground.card("Estimate")];
  const dialog = page.getByRole("dialog", { name: "Learn from a log" });
  const paid = () => playground.figure("Logged reward", "Each step");

  await test.step("the user says which column is what", async () => {
    await playground.button("Reward").waitFor();
    await drop(page, { "plant.csv": plant() });
    await expect(dialog.getByRole("alert")).toContainText("say which columns were observed");
    await playground.field("Column batch").selectOption("episode");
    await playground.field("Column <b>Level</b>").selectOption("observation");
    await playground.field("Column valve").selectOption("action");
    await playground.field("Column profit").selectOption("reward");
    await expect(dialog.getByRole("alert")).toContainText("or only a time limit");
    await playground.field("Column done").selectOption("truncated");
    await expect(dialog).toContainText("120 steps in 12 episodes");
    await expect(playground.button("Learn in CartPole")).toBeDisabled();
    await playground.button("Learn from the log alone").click();
  });

  await test.step("the stage plots the log, and nothing has a score", async () => {
    await playground.button("Learner").click();
    await playground.enter("hidden", "4");
    await playground.enter("horizon", "1");
    await playground.enter("minibatch size", "16");
    await playground.enter("steps", "1");
    await playground.button("Next episode").click();
    await expect(stage).toContainText("of 12 · 10 steps · truncated");
    await expect.poll(paid).toBe(2);
    await expect(playground.card("Score")).toBeHidden();
    await expect(playground.button("Live swarm")).toBeHidden();
  });

  await test.step("it trains, and says that two held-out episodes support no estimate", async () => {
    await playground.update();
    await playground.field("Steps of the fit").fill("1");
    await playground.button("Estimate its value").click();
    await expect(estimate).toContainText("The log cannot support an estimate");
    await expect(estimate.getByRole("definition").first()).toHaveText("not supported");
    await expect(estimate).not.toContainText("Out of date");
  });

  await test.step("an edit of the reward applies to the log, and outdates the estimate", async () => {
    await playground.button("Reward").click();
    await playground.enter("Exact weight of logged", "3");
    await expect.poll(paid).toBe(6);
    await expect(estimate).toContainText("Out of date");
    expect(await playground.steps()).toBe(64);
  });

  await test.step("a reload resumes the run without the file", async () => {
    await playground.keptWeights();
    await expect.poll(() => keptLogs(page)).toBe(1);
    await page.reload();
    await playground.button("Resume").click();
    await expect.poll(() => playground.steps()).toBeGreaterThan(64);
    await playground.button("Pause").click();
    await expect.poll(paid).toBe(6);
  });

  await test.step("the log goes with its last run, and a link then asks for it", async () => {
    const link = page.url();
    await playground.choose("CartPole");
    await playground.runs();
    await playground.button("Delete").click();
    await playground.button("Yes, delete").click();
    await expect.poll(() => keptLogs(page)).toBe(0);
    await page.goto("about:blank");
    await page.goto(link);
    await expect(playground.notice("needs its log")).toContainText("plant.csv");
    await drop(page, { "plant.csv": plant(0.4) });
    await expect(dialog.getByRole("alert")).toContainText("plant.csv has changed");
    await page.keyboard.press("Escape");
    await drop(page, { "plant.csv": plant() });
    await expect(playground.notice("needs its log")).toBeHidden();
  });
});
