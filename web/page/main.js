// Loads the program, and starts what the address asks for.

import load, * as program from "./ballstorm.js";
import { checkSupport, describeBrowser } from "./browser.js";
import { acceptFiles } from "./files.js";
import { deliverTo } from "./host.js";
import { linkedScene } from "./link.js";
import { showFailure, showProgress } from "./notice.js";
import { showReport } from "./report.js";

const LONGEST_VALUE = 200;

/** The program's code. It is stored compressed, because not every host would compress it. */
async function fetchProgram() {
  const response = await fetch(new URL("ballstorm.bin", import.meta.url));
  if (!response.ok) throw new Error(`The program could not be loaded (status ${response.status}). Reload the page.`);
  const size = Number(response.headers.get("content-length"));
  let loaded = 0;
  const counted = new TransformStream({
    transform(piece, out) {
      showProgress((loaded += piece.length) / size, "Loading…");
      out.enqueue(piece);
    },
  });
  const code = response.body.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip"));
  return new Response(code, { headers: { "content-type": "application/wasm" } });
}

function parameter(name) {
  const value = new URLSearchParams(location.search).get(name) ?? undefined;
  if (value?.length > LONGEST_VALUE) throw new Error(`The address's "${name}" is too long.`);
  return value;
}

/** The program would take every key, so those for reloading, zooming and the address bar are kept from it. */
function spareBrowserKeys(event) {
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.key === "F5" || (isCommand && "rl0+=-".includes(event.key.toLowerCase()))) event.stopPropagation();
}

async function start() {
  const [bench, only, scene, balls] = ["bench", "only", "scene", "balls"].map(parameter);
  if (![undefined, "quick", "full"].includes(bench)) throw new Error(`The address's "bench" must be quick or full.`);
  await checkSupport();
  const linked = await linkedScene();
  await load({ module_or_path: await fetchProgram() });
  showProgress(undefined, "Compiling the shaders for your GPU…");
  if (bench) {
    deliverTo(showReport);
    return program.benchmark(bench === "quick", only, describeBrowser());
  }
  acceptFiles(program);
  addEventListener("keydown", spareBrowserKeys, { capture: true });
  return program.play(scene, linked, balls);
}

// A link that is pasted over another differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());
start().catch((error) => showFailure(error.message));
