// Playwright drives only its own build of Firefox, so Puppeteer drives the one that people have.

import puppeteer from "puppeteer-core";
import which from "which";
import { expect, test } from "../fixtures";

test("Firefox trains CartPole to a score over 400", async ({ site }) => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: which.sync("firefox", { nothrow: true }) ?? which.sync("firefox-esr"),
    extraPrefsFirefox: { "dom.webgpu.enabled": true, "gfx.webgpu.ignore-blocklist": true },
    defaultViewport: { width: 1440, height: 900 },
  });
  try {
    const [page, errors] = [await browser.newPage(), [] as string[]];
    page.on("pageerror", (error) => errors.push(String(error)));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await page.goto(site);
    await page.locator("[aria-label^=Gallery]").click();
    await page.locator(".tile ::-p-text(CartPole)").click();
    await page.locator("header ::-p-text(Train)").click();

    const score = () =>
      page.$eval("[aria-label=Score] li strong", (figure) => Number(figure.textContent));
    await expect.poll(score).toBeGreaterThan(400);
    expect(errors).toEqual([]);
    console.log(
      await browser.version(),
      await page.$eval("p.status", (status) => status.innerText),
    );
  } finally {
    await browser.close();
  }
});
