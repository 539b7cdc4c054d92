import type { Page } from "@playwright/test";

/** Has each worker of the page run these first, to stand in for another browser or GPU. */
export async function beforeWorkers(page: Page, ...scripts: (() => unknown)[]): Promise<void> {
  const prelude = scripts.map((script) => `(${String(script)})();`).join("");
  await page.route(/\/worker\.js/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: prelude + (await response.text()) });
  });
}

/** Runs in a worker: has the software adapter pass for a GPU, so that it gets a GPU's kernel shapes. */
export function passForGpu(): void {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
}
