// Files and links, into the page and out of it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { ballsOn, closeAll, desktop, downloaded, drop, inFolder, linkTo, open, play, until } from "./harness.js";

after(closeAll);

const STILL = "world = { size = [700, 600], gravity = [0, 0], collisions = false }\n";

test("a bad file is refused by name, and the scene runs on", async (t) => {
  const page = await play(t, "?scene=classic");
  for (const [name, bytes, cause] of [
    ["typo.toml", "[world]\ngravty = [0, 9]", /typo\.toml.*gravty/],
    ["cut.snap", "\x89ball", /cut\.snap: it is not a ballstorm snapshot/],
    ["<img src=x>", "", /<img src=x>: a scene is/],
    ["lonely.toml", "[[import]]\nfile = 'gone.csv'", /gone\.csv.*along with the scene/],
  ]) {
    await drop(page, { [name]: bytes });
    await until(page, "output", cause);
  }
  await until(page, "title", /classic .*ticks\/s/);
});

test("a scene with its CSV file, and a snapshot from the desktop, open with their balls", async (t) => {
  const page = await play(t, "?scene=classic");
  const files = { "two.csv": "x,y,radius\n100,200,5\n300,400,7\n", "two.toml": `${STILL}import = [{ file = "two.csv" }]` };
  const places = async () => (await ballsOn(page)).map(({ x, y, radius }) => [x, y, radius].map(Math.round).join());
  await drop(page, files);
  await until(page, "title", /two\.toml \| 2 balls/);
  assert.deepEqual(await places(), ["100,200,5", "300,400,7"]);

  writeFileSync(inFolder("one.toml"), `${STILL}ball = [{ position = [50, 60], radius = 9 }]`);
  desktop("run", "one.toml", "--ticks", "3", "--out", "one.snap");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.keyboard.press("Control+o")]);
  await chooser.setFiles(inFolder("one.snap"));
  await until(page, "title", /one\.snap \| 1 ball/);
  assert.deepEqual(await places(), ["50,60,9"]);
});

test("what is built goes into a link, a scene file and a picture", async (t) => {
  const page = await play(t, linkTo(`${STILL}swarm = [{ count = 30 }]`));
  await page.keyboard.press("5");
  await page.mouse.move(100, 100);
  await page.mouse.down();
  await page.mouse.move(300, 100);
  await page.mouse.up();
  await until(page, "title", /unsaved/);

  await page.mouse.click(740, 44);
  await until(page, "output", /link/);
  const saved = await downloaded(page, () => page.keyboard.press("Control+Shift+S"));
  const text = readFileSync(inFolder(saved), "utf8");
  assert.match(text, /\[\[obstacle\]\]/);
  assert.equal(JSON.parse(desktop("run", saved, "--ticks", "1", "--json")).balls, 30);

  const other = await play(t, page.url());
  const again = await downloaded(other, () => other.keyboard.press("Control+Shift+S"));
  assert.equal(readFileSync(inFolder(again), "utf8").match(/\[\[obstacle[^]*/)[0], text.match(/\[\[obstacle[^]*/)[0]);

  const picture = readFileSync(inFolder(await downloaded(other, () => other.keyboard.press("F12"))));
  assert.deepEqual([picture.toString("latin1", 1, 4), picture.readUInt32BE(20)], ["PNG", 600]);
});

test("a bad address gets its cause as text, and fetches nothing", async (t) => {
  for (const [query, cause] of [
    ["?scene=<img src=x>", /<img src=x>/],
    ["?scene=../secret.toml", /secret/],
    ["?balls=many", /many/],
    [`?scene=${"a".repeat(300)}`, /too long/],
    ["?scene=storm&balls=3000M", /do not fit.*the largest count that would/],
    [linkTo("[world]").slice(0, -4), /damaged/],
    [linkTo("#".repeat(2 ** 21)), /too long/],
    [linkTo('world.backdrop = "/elsewhere/a.png"'), /a\.png.*along with the scene/],
  ]) {
    await t.test(query.slice(0, 40), async (t) => until(await open(t, query), "[role=alert]", cause));
  }
});
