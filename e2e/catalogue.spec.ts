// Browsers refuse some WGSL that naga takes, so native tests cannot vouch for the shaders.
// Files start in the order of their names, and this one is the longest, so its name comes early.

import { execFileSync } from "node:child_process";
import { expect, test } from "./fixtures";

/**
 * Every shader becomes a module, which is where WGSL is refused. Pipelines take SwiftShader seconds
 * each, so they are made for one environment, and once for each kernel that only other learners and
 * teaching have. The forms that only SwiftShader takes are left to the tests that train. Of those
 * that differ only in the size of their workgroup, the first has the largest, and it alone is made.
 */
const PIPELINES = /^acrobot\/(gpu|software)\//;

test.beforeEach(async ({ page, site }) => {
  // WebGPU needs a secure origin, but not the playground, whose engine would compete for the CPU.
  await page.route(site, (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(site);
});

test("every kernel of the catalogue compiles", async ({ page }) => {
  const shaders = catalogue();
  expect(shaders.some((shader) => shader.withPipelines)).toBe(true);
  expect(await page.evaluate(compilationFaults, shaders)).toEqual([]);
});

test("the check finds WGSL that only browsers refuse", async ({ page }) => {
  const code = `
    @compute @workgroup_size(4)
    fn main(@builtin(local_invocation_index) index: u32) {
      if index == 0 { workgroupBarrier(); }
    }`;
  const faults = await page.evaluate(compilationFaults, [{ name: "divergent", code }]);
  expect(faults).toEqual([expect.stringContaining("uniform control flow")]);
});

interface Shader {
  name: string;
  code: string;
  withPipelines?: boolean;
}

function catalogue(): Shader[] {
  const json = execFileSync("target/debug/examples/shaders", {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
  const sources = Object.entries(JSON.parse(json) as Record<string, string>);
  const seen = new Set<string | undefined>();
  const forms = new Set<string>();
  // Names are in order, so `PIPELINES` comes first, and each kernel first in its form for GPUs.
  return sources.map(([name, code]) => {
    const kernel = name.split("/").at(-1);
    const form = code.replace(/^const GROUP = .*/m, "");
    const withPipelines = (PIPELINES.test(name) && !forms.has(form)) || !seen.has(kernel);
    seen.add(kernel);
    forms.add(form);
    return { name, code, withPipelines };
  });
}

/** Runs in the page: compiles each shader at default limits. */
async function compilationFaults(shaders: Shader[]): Promise<string[]> {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error("this browser has no WebGPU adapter");
  const device = await adapter.requestDevice();

  const compile = async ({ code, withPipelines }: Shader) => {
    device.pushErrorScope("validation");
    const module = device.createShaderModule({ code });
    const error = await device.popErrorScope();
    if (error) throw new Error(error.message);
    if (!withPipelines) return;

    const entryPoints = [...code.matchAll(/@compute\b[^{]*?\bfn\s+(\w+)/g)];
    if (entryPoints.length === 0) throw new Error("it has no entry point");
    for (const [, entryPoint] of entryPoints) {
      await device.createComputePipelineAsync({ layout: "auto", compute: { module, entryPoint } });
    }
  };

  const faults: string[] = [];
  for (const shader of shaders) {
    await compile(shader).catch((error: unknown) =>
      faults.push(`${shader.name}: ${String(error)}`),
    );
  }
  return faults;
}
