// These print what they measure. Times and sizes are judged by people, in docs/performance.md.

import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "@playwright/test";
import { small } from "../experiments";
import { expect, test } from "../fixtures";
import { slowDown } from "../slow";

const MINUTE = 60_000;

test.describe(() => {
  test.use({ experiment: "" });

  test("the first picture that moves", async ({ browser, site }) => {
    const seconds = [];
    for (let turn = 0; turn < 5; turn++) {
      const page = await browser.newPage();
      await page.goto(site, { waitUntil: "commit" });
      seconds.push(await page.evaluate(secondsUntilMotion));
      await page.close();
    }
    console.log(seconds.map((each) => each.toFixed(2)).join(", "), "s from asking for the page");
  });

  test("main-thread tasks of the racer", async ({ browser, playground }) => {
    await playground.loaded();
    await playground.button("Train").click();
    for (const view of ["Live swarm", "Replay", "Policy map"]) {
      await playground.button(view).click();
      console.log(view, await longestTasks(browser, playground.page));
    }
  });
});

test.describe(() => {
  test.use({ experiment: `env = "cartpole"` });

  test("slow readbacks", async ({ playground }) => {
    await playground.loaded();
    await playground.fullSpeed();
    await playground.button("Train").click();
    await playground.page.setViewportSize({ width: 390, height: 100 });
    const speed = async () => {
      await sleep(5_000);
      const before = await playground.steps();
      await sleep(MINUTE / 2);
      return ((await playground.steps()) - before) / 30;
    };
    const prompt = await speed();
    await slowDown(playground.worker());
    console.log(`${prompt.toFixed()} steps/s, and ${(await speed()).toFixed()} with 100 ms added`);
    expect(prompt).toBeGreaterThan(0);
  });
});

test.describe(() => {
  // Small updates come quickly, so that curves and checkpoints fill up early.
  test.use({ experiment: small("cartpole") });

  test("ten minutes", async ({ browser, playground }) => {
    test.setTimeout(15 * MINUTE);
    await playground.loaded();
    await playground.fullSpeed();
    await playground.button("Train").click();
    for (let minute = 1; minute <= 10; minute++) {
      await sleep(MINUTE);
      await playground.page.requestGC();
      const megabytes = await residentMegabytes(browser);
      console.log(
        `minute ${String(minute)}: ${String(await playground.steps())} steps, ${megabytes}`,
      );
    }
    console.log("Live swarm", await longestTasks(browser, playground.page));
    expect(await playground.steps()).toBeGreaterThan(0);
  });
});

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds: by the clock, and on a processor. */
  dur?: number;
  tdur?: number;
  args: { name?: string };
}

/** A software adapter keeps the page waiting for a processor, so both times are given. */
async function longestTasks(browser: Browser, page: Page): Promise<string> {
  await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
  await sleep(MINUTE / 3);
  const { traceEvents } = JSON.parse(String(await browser.stopTracing())) as {
    traceEvents: TraceEvent[];
  };
  const thread = ({ pid, tid }: TraceEvent) => `${String(pid)}/${String(tid)}`;
  const main = traceEvents.filter((event) => event.args.name === "CrRendererMain").map(thread);
  const tasks = traceEvents.filter(
    (event) => event.name === "RunTask" && main.includes(thread(event)),
  );
  const longest = (time: "dur" | "tdur") =>
    (tasks.reduce((most, task) => Math.max(most, task[time] ?? 0), 0) / 1000).toFixed();
  const long = tasks.filter((task) => (task.dur ?? 0) > 50_000).length;
  return `${String(long)} of ${String(tasks.length)} over 50 ms; longest ${longest("dur")} ms, or ${longest("tdur")} ms of processor time`;
}

async function residentMegabytes(browser: Browser): Promise<string> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const of = (type: string) => {
    const ids = processInfo.filter((process) => process.type === type).map(({ id }) => id);
    const sizes = execFileSync("ps", ["-o", "rss=", "-p", ids.join()], { encoding: "utf8" });
    return (
      sizes
        .trim()
        .split(/\s+/)
        .reduce((sum, size) => sum + Number(size), 0) / 1024
    ).toFixed();
  };
  return `page and worker ${of("renderer")} MB, GPU process ${of("GPU")} MB`;
}

/** Runs in the page: waits until agents have been painted in two frames. */
async function secondsUntilMotion(): Promise<number> {
  let paintings = 0;
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called with `this`.
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    if (this.canvas.matches(".stage-agents")) paintings++;
    clear.apply(this, area);
  };
  while (paintings < 2) await new Promise(requestAnimationFrame);
  return performance.now() / 1000;
}
