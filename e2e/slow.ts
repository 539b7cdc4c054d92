import type { JSHandle, Worker } from "@playwright/test";

/** Runs in a worker: adds 100 ms to each readback, as Firefox does, and counts those under way. */
export function delayReadbacks(): { mostAtOnce: number } {
  const readbacks = { now: 0, mostAtOnce: 0 };
  const wait = self.setTimeout.bind(self);
  // eslint-disable-next-line @typescript-eslint/unbound-method -- The proxy passes `this` on.
  GPUBuffer.prototype.mapAsync = new Proxy(GPUBuffer.prototype.mapAsync, {
    async apply(map, buffer, range) {
      readbacks.mostAtOnce = Math.max(readbacks.mostAtOnce, ++readbacks.now);
      await Reflect.apply(map, buffer, range);
      await new Promise((resolve) => wait(resolve, 100));
      readbacks.now--;
    },
  });
  return readbacks;
}

/** Gives a worker Firefox's readbacks and a hidden tab's timers. */
export async function slowDown(worker: Worker): Promise<JSHandle<{ mostAtOnce: number }>> {
  const readbacks = await worker.evaluateHandle(delayReadbacks);
  await worker.evaluate(() => {
    const wait = self.setTimeout.bind(self);
    self.setTimeout = ((run: () => void) => wait(run, 1000)) as typeof self.setTimeout;
  });
  return readbacks;
}
