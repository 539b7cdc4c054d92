import { expect, type Page } from "@playwright/test";

/** Makes every write to the database fail, or work again. A reload undoes it. */
export async function fillStorage(page: Page, isFull: boolean): Promise<void> {
  await page.evaluate((isFull) => {
    const store = IDBObjectStore.prototype as IDBObjectStore & { working?: IDBObjectStore["put"] };
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It goes back where it came from.
    store.working ??= store.put;
    const refuse = () => {
      throw new DOMException("the quota is used up", "QuotaExceededError");
    };
    store.put = isFull ? refuse : store.working;
  }, isFull);
}

/** Reloads, expects the page to ask first, and stays. */
export async function refuseReload(page: Page): Promise<void> {
  const asked = page.waitForEvent("dialog");
  const reloaded = page.evaluate(() => {
    location.reload();
  });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await reloaded;
}
