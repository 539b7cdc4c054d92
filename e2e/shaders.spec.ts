// Browsers refuse some WGSL that naga takes, so native tests cannot vouch for the shaders.

import { execFileSync } from "node:child_process";
import { expect, test } from "./fixtures";

test.beforeEach(async ({ page, site }) => {
  // WebGPU needs a secure origin, but not the playground, whose engine would compete for the CPU.
  await page.route(site, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(site);
});

test("every composed shader compiles", async ({ page }) => {
  const shaders = composedShaders();
  expect(Object.keys(shaders)).not.toEqual([]);
  expect(await page.evaluate(compilationFaults, shaders)).toEqual([]);
});

test("the check finds WGSL that only browsers refuse", async ({ page }) => {
  const divergent = `
    @compute @workgroup_size(4)
    fn main(@builtin(local_invocation_index) index: u32) {
      if index == 0 { workgroupBarrier(); }
    }`;
  const faults = await page.evaluate(compilationFaults, { divergent });
  expect(faults).toEqual([expect.stringContaining("uniform control flow")]);
});

/** WGSL by name. */
function composedShaders(): Record<string, string> {
  const example = ["run", "--quiet", "--package", "rollick-engine", "--example", "shaders"];
  const json = execFileSync("cargo", example, { encoding: "utf8", maxBuffer: Infinity });
  return JSON.parse(json) as Record<string, string>;
}

/** Runs in the page: makes each module and a pipeline for each entry point, at default limits. */
async function compilationFaults(shaders: Record<string, string>): Promise<string[]> {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error("this browser has no WebGPU adapter");
  const device = await adapter.requestDevice();

  const compile = async (code: string) => {
    device.pushErrorScope("validation");
    const module = device.createShaderModule({ code });
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);

    const entryPoints = [...code.matchAll(/@compute\b[^{]*?\bfn\s+(\w+)/g)];
    if (entryPoints.length === 0) throw new Error("it has no entry point");
    for (const [, entryPoint] of entryPoints) {
      await device.createComputePipelineAsync({ layout: "auto", compute: { module, entryPoint } });
    }
  };

  const faults: string[] = [];
  for (const [name, code] of Object.entries(shaders)) {
    await compile(code).catch((error: unknown) => faults.push(`${name}: ${String(error)}`));
  }
  return faults;
}
