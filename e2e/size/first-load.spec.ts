import { gzipSync } from "node:zlib";
import { expect, test } from "../fixtures";

const BUDGET = 1_500_000;

test.use({ experiment: "", contextOptions: { reducedMotion: "reduce" } });

test("all that the first screen needs to train is under 1.5 MB with gzip", async ({
  requested,
  playground,
}) => {
  await playground.loaded();
  await playground.update();

  let bytes = 0;
  for (const address of new Set(requested))
    bytes += gzipSync(await (await fetch(address)).arrayBuffer()).length;
  console.log(`The first load is ${(bytes / 1e6).toFixed(3)} MB with gzip.`);
  expect(requested.filter((address) => /\.wasm\b|\.film$/.test(address))).toHaveLength(2);
  expect(bytes).toBeLessThan(BUDGET);
});
