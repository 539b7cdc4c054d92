import type { RequestListener } from "node:http";
import { fragment, small } from "./experiments";
import { expect, test } from "./fixtures";
import { Playground } from "./playground";
import { serve } from "./server";

test.use({ serviceWorkers: "allow" });

test("after one visit the site trains and exports offline", async ({
  context,
  page,
  requested,
}) => {
  const [{ site, stop }, playground] = [await serve(), new Playground(page)];
  await page.goto(`${site}#${fragment(small("cartpole"))}`);
  await page.evaluate(async () => (await navigator.serviceWorker.ready).scope);

  stop();
  await context.setOffline(true);
  await page.reload();

  await playground.button("Hide").click();
  await playground.loaded();
  await playground.update(2);
  await playground.dialog("Export");
  expect((await playground.download(playground.button("Download: Policy"))).name).toBe(
    "cartpole.onnx",
  );
  expect(
    requested.filter((url) => !url.replace("blob:", "").startsWith(new URL(site).origin)),
  ).toEqual([]);
  // Code is asked for by its hash, so that no cache can mix two releases.
  const code = [...new Set(requested)].filter((url) => /\.(js|wasm|xz|css)$/.test(url));
  expect(code.filter((url) => !/-[0-9a-f]{12,}/.test(url) && url !== `${site}offline.js`)).toEqual(
    [],
  );
  expect(code.filter((url) => url.includes(".wasm"))).toHaveLength(2);
  expect(code.filter((url) => url.includes("editor"))).toEqual([]);
});

test("the offline copy is used when the server answers 503, or hangs", async ({ page }) => {
  let failure: RequestListener | undefined = undefined;
  const { site, stop } = await serve(() => failure);
  await page.goto(`${site}#cut`);
  await page.evaluate(async () => (await navigator.serviceWorker.ready).scope);

  const failures: RequestListener[] = [
    (_, response) => response.writeHead(503).end("Down for repairs"),
    () => undefined,
  ];
  for (failure of failures) {
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("cut short");
  }
  stop();
});

test("the page runs no script but its own", async ({ consoleErrors, page, site }) => {
  await page.goto(`${site}#cut`);
  await page.evaluate(() => {
    document.body.append(
      Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }),
    );
  });
  await expect.poll(() => consoleErrors.pop()).toContain("Content Security Policy");
  await expect(page).toHaveTitle("Rollick");
});
