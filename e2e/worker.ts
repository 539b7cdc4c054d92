import type { BrowserContext, Page } from "@playwright/test";

/** Has each worker of the page run these first, to stand in for another browser or GPU. A page's scripts replace its context's. */
export async function beforeWorkers(
  page: Page | BrowserContext,
  ...scripts: (() => unknown)[]
): Promise<void> {
  const prelude = scripts.map((script) => `(${String(script)})();`).join("");
  await page.route(/\/worker\.js/, async (route) => {
    // A response from `route.fetch` is disposed of with its context, which a test may close meanwhile.
    const response = await fetch(route.request().url());
    const body = prelude + (await response.text());
    await route.fulfill({ status: response.status, contentType: "text/javascript", body });
  });
}

/** Runs in a worker: has the software adapter pass for a GPU, so that it gets a GPU's kernel shapes. */
export function passForGpu(): void {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
}

/**
 * Runs in a worker: hands the browser one pipeline at a time. The browser finishes all that it has been
 * handed, so a page that is closed or reloaded as it loads would otherwise cost as much as a whole load.
 */
export function compileInTurn(): void {
  if (!("GPUDevice" in self)) return;
  const device = GPUDevice.prototype;
  let last: Promise<unknown> = Promise.resolve();
  // eslint-disable-next-line @typescript-eslint/unbound-method -- The proxy passes `this` on.
  device.createComputePipelineAsync = new Proxy(device.createComputePipelineAsync, {
    apply(create, device, [descriptor]: [GPUComputePipelineDescriptor]) {
      const compile = () => create.call(device, descriptor);
      return (last = last.then(compile, compile));
    },
  });
}
