import type { JSHandle, Worker } from "@playwright/test";

/** Gives a worker a hidden tab's timers and Firefox's readbacks, and counts those under way. */
export function slowDown(worker: Worker): Promise<JSHandle<{ mostAtOnce: number }>> {
  return worker.evaluateHandle(() => {
    const readbacks = { now: 0, mostAtOnce: 0 };
    const wait = self.setTimeout.bind(self);
    self.setTimeout = ((run: () => void) => wait(run, 1000)) as typeof self.setTimeout;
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
  });
}
