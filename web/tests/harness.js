// Chromium with WebGPU on SwiftShader, and the built page on a server of the test's own.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { chromium } from "playwright-core";
import { serve } from "../serve.js";

const FLAGS = [
  "--enable-unsafe-webgpu",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-webgpu-adapter=swiftshader",
  "--use-angle=swiftshader",
];
/** A software GPU on a busy machine can take minutes to compile the shaders. */
const PATIENCE = 300_000;

export const DESKTOP = { viewport: { width: 1000, height: 600 } };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, hasTouch: true };

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: FLAGS });
// The page must work from any folder of a host.
const { server, address } = await serve(0, "/some/folder/");
const folder = mkdtempSync(join(tmpdir(), "ballstorm-"));

export async function closeAll() {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
}

/** Runs the desktop program in the folder that downloads go to, and returns what it prints. */
export function desktop(...args) {
  const program = process.env.BALLSTORM ?? join(import.meta.dirname, "../../target/debug/ballstorm");
  return execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

export const inFolder = (name) => join(folder, name);

/** Opens the page for one `test`, which fails if the page logs an error or asks for anything but its own files. */
export async function open(test, query, device = DESKTOP, before = undefined) {
  const context = await browser.newContext(device);
  context.setDefaultTimeout(PATIENCE);
  const [page, faults] = [await context.newPage(), []];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack));
  context.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  test.after(() => context.close().then(() => assert.deepEqual(faults, [])));
  if (before) await page.addInitScript(before);
  await page.goto(new URL(query, address).href);
  return page;
}

/** Waits until the text of the element matches, and returns the match. A failure on the page ends the wait. */
export async function until(page, selector, pattern) {
  const read = ([selector, source]) => {
    const [text, failure] = [selector, "[role=alert]"].map((part) => document.querySelector(part)?.textContent);
    return (text?.match(source) && text) || failure;
  };
  const text = await page.waitForFunction(read, [selector, pattern.source], { polling: 20 }).then(
    (found) => found.jsonValue(),
    // When the time is up, the assertion says what was there instead.
    () => page.locator(selector).textContent(),
  );
  assert.match(text, pattern);
  return text.match(pattern);
}

/** Does `act`, and returns the name of the file that it downloads into the folder. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  await download.saveAs(inFolder(download.suggestedFilename()));
  return download.suggestedFilename();
}

/** The end of a link to the scene with this text. */
export const linkTo = (toml) => `#toml=${deflateSync(toml).toString("base64url")}`;

/** Opens a scene, and waits until it runs. */
export async function play(test, query, ...rest) {
  const page = await open(test, query, ...rest);
  await until(page, "title", /ticks\/s/);
  return page;
}

/** The balls as the desktop program finds them in a snapshot from the page. */
export async function ballsOn(page) {
  const snapshot = await downloaded(page, () => page.keyboard.press("Control+s"));
  desktop("run", snapshot, "--ticks", "0", "--out", "balls.csv");
  const [names, ...rows] = readFileSync(inFolder("balls.csv"), "utf8").trim().split("\n").map((row) => row.split(","));
  return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, Number(row[at])])));
}

/** Drops files on the page. Each is given by its name and its bytes or text. */
export function drop(page, files) {
  const listed = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  return page.evaluate((listed) => {
    const dataTransfer = new DataTransfer();
    listed.forEach(([name, bytes]) => dataTransfer.items.add(new File([Uint8Array.fromBase64(bytes)], name)));
    document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, listed);
}
