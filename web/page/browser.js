// What this browser can do, and what it tells about itself and its GPU.

const BROWSERS = "Open this page in a current Chrome, Edge, Firefox or Safari, or use the desktop program.";
/** A clock with steps from this size on, in ms, has been coarsened on purpose. */
const COARSE_STEP = 0.05;

let adapterInfo;

/** Throws the reason, with its remedy, if the program cannot run here. */
export async function checkSupport() {
  if (!isSecureContext) {
    throw new Error("A browser gives WebGPU only to pages from https or localhost. Open this one from there.");
  }
  if (!navigator.gpu) throw new Error(`This browser has no WebGPU. ${BROWSERS}`);
  if (!WebAssembly.Suspending) throw new Error(`This browser cannot suspend WebAssembly (JSPI). ${BROWSERS}`);
  adapterInfo = (await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }))?.info;
  if (!adapterInfo) {
    throw new Error(
      "This browser has WebGPU, but offers no GPU for it. " +
        "Turn on hardware acceleration in its settings, update the graphics driver, or use the desktop program.",
    );
  }
}

/** A name for an adapter whose model is hidden. */
export function adapterName() {
  return [adapterInfo.vendor, adapterInfo.architecture, adapterInfo.device].join(" ").trim() || "an unnamed GPU";
}

/** The machine's memory in bytes, roughly, where the browser tells it. */
export function deviceMemory() {
  return navigator.deviceMemory && navigator.deviceMemory * 2 ** 30;
}

export function expectsTouch() {
  return matchMedia("(pointer: coarse)").matches;
}

/** The smallest step of the page's clock, in ms. */
function clockStep() {
  const step = () => {
    const start = performance.now();
    let now = start;
    while (now === start) now = performance.now();
    return now - start;
  };
  return Math.min(...Array.from({ length: 5 }, step));
}

function browserName() {
  // Each browser also claims to be those after it in this list.
  const marks = { Edge: "Edg", Opera: "OPR", Firefox: "Firefox", Chrome: "Chrome", Safari: "Version" };
  const found = Object.entries(marks).map(([name, mark]) => [name, navigator.userAgent.match(`${mark}/(\\d+)`)?.[1]]);
  return found.find(([, version]) => version)?.join(" ") ?? "an unknown browser";
}

/** What a benchmark's report says of the browser. */
export function describeBrowser() {
  let wasHidden = document.hidden;
  document.addEventListener("visibilitychange", () => (wasHidden = true));
  const warnings = () => {
    const step = clockStep();
    return [
      !adapterInfo.description && `The browser hides the GPU's model, and says only "${adapterName()}".`,
      step >= COARSE_STEP &&
        `The browser coarsens its timers to ${Number(step.toPrecision(2))} ms, so short stages' times are rough.`,
      wasHidden && "The tab was hidden during the run, and a browser may then slow it. Run it again in view.",
    ].filter(Boolean);
  };
  const system = navigator.userAgentData?.platform || navigator.platform;
  return { name: browserName(), system, threads: navigator.hardwareConcurrency, warnings };
}
