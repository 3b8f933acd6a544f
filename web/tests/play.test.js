// Playing: the first scene, the mouse, touch and the panel.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { DESKTOP, PHONE, ballsOn, closeAll, desktop, drop, linkTo, play, until } from "./harness.js";

after(closeAll);

/** One ball in the middle of a square world. Walls change neither its speed nor its slope. */
const LONE_BALL = linkTo(`
world = { size = [1000, 1000], gravity = [0, 0], collisions = false }
ball = [{ position = [500, 500], radius = 100, retention = 1 }]`);

/** Checks that the ball flies along a swing that went twice as far sideways as up. */
async function assertThrown(page) {
  await until(page, "title", /^(?!.*holding)/);
  const [{ vx, vy }] = await ballsOn(page);
  assert.ok(Math.abs(vx) > 50 && Math.abs(Math.abs(vy / vx) - 0.5) < 0.01, `${vx}, ${vy}`);
}

test("it opens on the cascade, and the balls pour", async (t) => {
  const page = await play(t, "");
  await until(page, "title", /^ballstorm: cascade \| \d[\d,]+ balls/);
  assert.ok(await page.locator("#notice").isHidden());
});

test("a ball is grabbed and thrown by the mouse", async (t) => {
  const page = await play(t, LONE_BALL);
  await page.mouse.move(350, 300);
  await page.mouse.down();
  await until(page, "title", /holding ball 0/);
  // Neither waits for the page, so the release follows the move at once on any machine.
  await Promise.all([page.mouse.move(430, 260), page.mouse.up()]);
  await assertThrown(page);
});

test("on a phone it fills the screen at its pixel ratio, two fingers zoom, and one throws and taps", async (t) => {
  const page = await play(t, LONE_BALL, PHONE);
  assert.deepEqual(await page.locator("canvas").evaluate(({ width, height }) => [width, height]), [780, 1688]);
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });

  // The ball is 39 pixels in radius, so a finger 90 from its centre finds it only once the view has grown.
  await touch("touchStart", [175, 400], [215, 400]);
  await touch("touchMove", [115, 400], [275, 400]);
  await touch("touchEnd");
  await touch("touchStart", [285, 400]);
  await until(page, "title", /holding ball 0/);
  await Promise.all([touch("touchMove", [205, 360]), touch("touchEnd")]);
  await assertThrown(page);
  await page.touchscreen.tap(38, 815);
  await until(page, "title", /paused/);
});

test("the panel changes the scene, and the address names one", async (t) => {
  const page = await play(t, "?scene=storm&balls=2k");
  await until(page, "title", /storm \| 2,000 balls/);
  // The list of scenes opens a frame after the click, so its first entry is clicked until it is there.
  await page.mouse.click(760, 20);
  while (!(await page.title()).includes("swarm")) {
    await page.waitForTimeout(1000);
    await page.mouse.click(740, 47);
  }
  await until(page, "title", /swarm \| [\d,]+ balls \| .*ticks\/s/);
});

test("every built-in scene runs", async (t) => {
  const page = await play(t, "?scene=empty");
  const folder = join(import.meta.dirname, "../../scenes");
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".toml"))) {
    await drop(page, { [name]: desktop("scenes", name.replace(".toml", "")) });
    await until(page, "title", new RegExp(`: ${name} .*ticks/s`));
  }
});

test("every tool works among colliding balls, in each colouring", async (t) => {
  const page = await play(t, linkTo("world.size = [700, 600]\nswarm = [{ count = 200, radius = 8 }]"));
  const use = async (key, [x, y], outcome) => {
    await page.keyboard.press(key);
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 150, y, { steps: 5 });
    await until(page, "title", outcome);
    await page.mouse.up();
  };
  await page.mouse.click(828, 216);
  await use("2", [100, 50], /\| (?!200 )[2-9]\d\d balls.*pour/);
  await page.keyboard.press("r");
  await page.mouse.click(886, 216);
  await until(page, "title", /\| 200 balls/);
  await use("3", [100, 590], /\| 1\d\d balls.*erase/);
  await use("4", [400, 590], /blast/);
  await use("5", [100, 300], /wall/);
  await use("6", [150, 300], /unsaved.*select/);
  assert.equal(await page.locator("output").textContent(), "");
});

test("a hidden tab stands still", async (t) => {
  const page = await play(t, LONE_BALL, DESKTOP);
  const tickAfter = async (act) => {
    await act();
    await page.keyboard.press("p");
    return Number((await until(page, "title", /paused at tick (\d+)/))[1]);
  };
  const setHidden = (hidden) =>
    page.evaluate((hidden) => {
      Object.defineProperty(document, "visibilityState", { value: hidden ? "hidden" : "visible", configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  const before = await tickAfter(() => page.locator("canvas").focus());
  const after = await tickAfter(async () => {
    await setHidden(true);
    await page.keyboard.press("p");
    await until(page, "title", /^(?!.*paused)/);
    await page.waitForTimeout(1000);
  });
  assert.equal(after, before);
});
