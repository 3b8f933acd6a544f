// The benchmark, and a browser or a GPU that fails.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { DESKTOP, closeAll, desktop, downloaded, inFolder, open, play, until } from "./harness.js";

after(closeAll);

test("the page is at most 3 MB compressed", () => {
  const dist = join(import.meta.dirname, "../dist");
  const bytes = readdirSync(dist).reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length, 0);
  assert.ok(bytes <= 3e6, `${bytes}`);
});

test("a workload's report names the browser, and `compare` ranks its download", async (t) => {
  const page = await open(t, "?bench=quick&only=flight");
  const name = await downloaded(page, () => page.getByText("Download JSON").click());
  const { machine, results, warnings } = JSON.parse(readFileSync(inFolder(name)));
  assert.match(machine.browser, /^Chrome \d+$/);
  assert.deepEqual(results.map(({ workload, status }) => [workload, status]), [["flight", "ok"]]);
  assert.match(warnings.join(), /hides the GPU's model.*coarsens its timers/);
  assert.match(await page.locator("iframe").getAttribute("srcdoc"), /<td>Chrome \d+</);

  copyFileSync(join(import.meta.dirname, "../../references/lavapipe-epyc-quick.json"), inFolder("reference.json"));
  assert.match(desktop("compare", "reference.json", name), /swiftshader/i);
});

test("a browser that cannot run it is told what to do", async (t) => {
  for (const [cripple, remedy] of [
    [() => delete Navigator.prototype.gpu, /no WebGPU.*current Chrome/],
    [() => delete WebAssembly.Suspending, /JSPI.*current Chrome/],
    [() => (navigator.gpu.requestAdapter = async () => null), /no GPU.*hardware acceleration/],
  ]) {
    await until(await open(t, "", DESKTOP, cripple), "[role=alert]", remedy);
  }
});

/** Gives the program WebGPU's default limits and no features, and leaves its device in `device`. */
function plainDevice() {
  const request = GPUAdapter.prototype.requestDevice;
  GPUAdapter.prototype.requestDevice = async function () {
    return (globalThis.device = await request.call(this));
  };
}

test("it needs only the default limits, and a lost device ends it with the remedy", async (t) => {
  const page = await play(t, "?scene=platformer", DESKTOP, plainDevice);
  await page.evaluate(() => device.destroy());
  await until(page, "[role=alert]", /lost[^]*Reload the page/);
});
