import { test as base, expect } from "@playwright/test";
import { fragment, small } from "./experiments";
import { Playground } from "./playground";
import { serve } from "./server";
import { beforeWorkers, compileInTurn } from "./worker";

interface TestFixtures {
  /** What `playground` opens with, as TOML. Empty leaves the page's default. */
  experiment: string;
  /** The page, freshly opened. */
  playground: Playground;
  /** Any entry that is left when the test ends fails it. */
  consoleErrors: string[];
  /** Every address that the page and its workers have asked for. */
  requested: string[];
}

interface WorkerFixtures {
  /** The address at which `dist/` is served. */
  site: string;
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads dependencies from this pattern.
    async ({}, use) => {
      const { site, stop } = await serve();
      await use(site);
      stop();
    },
    { scope: "worker" },
  ],

  context: async ({ context, serviceWorkers }, use, { project }) => {
    // Benchmarks time the page as it is, and a route would get between a service worker and the server.
    if (project.name === "test" && serviceWorkers === "block")
      await beforeWorkers(context, compileInTurn);
    await use(context);
  },

  consoleErrors: [
    async ({ context }, use) => {
      const errors: string[] = [];
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(message.text());
      });
      context.on("weberror", (thrown) => {
        errors.push(String(thrown.error()));
        // A page that has crashed would only be waited for.
        void thrown.page()?.close({ reason: errors.join("\n") });
      });
      await use(errors);
      expect(errors, "errors in the console").toEqual([]);
    },
    { auto: true },
  ],

  requested: [
    async ({ context }, use) => {
      const addresses: string[] = [];
      context.on("request", (request) => addresses.push(request.url()));
      await use(addresses);
    },
    { auto: true },
  ],

  experiment: [small("cartpole"), { option: true }],

  playground: async ({ page, site, experiment }, use) => {
    const playground = new Playground(page);
    await page.goto(experiment ? `${site}#${fragment(experiment)}` : site);
    await use(playground);
  },
});

/** For `test.use`. Without it, the stage holds still until Play is pressed. */
export const withMotion = { contextOptions: { reducedMotion: "no-preference" } } as const;

export { expect };
