// What other browsers and devices do differently, acted out in Chromium.

import { readFileSync } from "node:fs";
import { fragment, small } from "./experiments";
import { expect, test } from "./fixtures";
import { Playground } from "./playground";
import { delayReadbacks } from "./slow";
import { beforeWorkers, passForGpu } from "./worker";

/* eslint-disable @typescript-eslint/unbound-method -- Each proxy passes `this` on. */

interface Seen {
  invocations?: number;
  blockingCompiles: number;
  compiling: number;
  mostCompiling: number;
}

function offerOnlyCompatibility() {
  const seen: Seen = { blockingCompiles: 0, compiling: 0, mostCompiling: 0 };
  Object.assign(self, { seen });
  GPU.prototype.requestAdapter = new Proxy(GPU.prototype.requestAdapter, {
    apply: (request, gpu, [options]: [GPURequestAdapterOptions?]) =>
      options?.featureLevel === "compatibility"
        ? request.call(gpu, options)
        : Promise.resolve(null),
  });
  const device = GPUDevice.prototype;
  device.createComputePipeline = new Proxy(device.createComputePipeline, {
    apply(create, device, descriptor) {
      seen.blockingCompiles++;
      return Reflect.apply(create, device, descriptor) as unknown;
    },
  });
  device.createComputePipelineAsync = new Proxy(device.createComputePipelineAsync, {
    apply(create, device: GPUDevice, [descriptor]: [GPUComputePipelineDescriptor]) {
      seen.invocations = device.limits.maxComputeInvocationsPerWorkgroup;
      seen.mostCompiling = Math.max(seen.mostCompiling, ++seen.compiling);
      return create.call(device, descriptor).finally(() => seen.compiling--);
    },
  });
}

test("an old phone's GPU trains, with its kernels compiled side by side", async ({
  page,
  site,
}) => {
  const playground = new Playground(page);
  await beforeWorkers(page, offerOnlyCompatibility, passForGpu, delayReadbacks);
  await page.goto(`${site}#${fragment(small("cartpole"))}`);
  await playground.loaded();
  await playground.update();

  const seen = await playground.worker().evaluate(() => Reflect.get(self, "seen") as Seen);
  expect(seen).toMatchObject({ invocations: 128, blockingCompiles: 0 });
  expect(seen.mostCompiling).toBeGreaterThanOrEqual(10);
});

function refuseWideFunctions() {
  const [device, wide] = [GPUDevice.prototype, new Set<GPUShaderModule>()];
  device.createShaderModule = new Proxy(device.createShaderModule, {
    apply(create, device, [descriptor]: [GPUShaderModuleDescriptor]) {
      const module = create.call(device, descriptor);
      if (descriptor.code.includes("array<vec4f, 600>")) wide.add(module);
      return module;
    },
  });
  device.createComputePipelineAsync = new Proxy(device.createComputePipelineAsync, {
    apply: (create, device, [descriptor]: [GPUComputePipelineDescriptor]) =>
      wide.has(descriptor.compute.module)
        ? Promise.reject(new Error("too many bytes"))
        : create.call(device, descriptor),
  });
}

test("a world that is too wide for Safari is refused there with the cause", async ({
  page,
  site,
}) => {
  const file = (name: string) => readFileSync(`shaders/template/${name}`, "utf8");
  const wgsl = file("env.wgsl").replace("let x =", "var wide: array<vec4f, 600>; let x =");
  const source = `toml = ${JSON.stringify(file("env.toml"))}\nwgsl = ${JSON.stringify(wgsl)}`;
  await beforeWorkers(page, refuseWideFunctions);
  await page.goto(`${site}#${fragment(`[env.source]\n${source}`)}`);

  await expect(page.getByRole("alert")).toContainText(
    "step has 9,600 bytes of variables, and Safari allows a function 8,192",
  );
});
