// What the program asks of its page. src/platform/page.rs declares each function.

import { download } from "./files.js";
import { linkTo } from "./link.js";
import { hideNotice } from "./notice.js";

export { adapterName, deviceMemory, expectsTouch } from "./browser.js";
export { chooseFiles } from "./files.js";
export { showFailure, showProgress } from "./notice.js";

/** In ms. */
const LONGEST_FRAME = 500;

let endNap;
let hasUnsavedWork = false;
let receiver = download;

/** Resolves after `ms`, or at the next `wake`. */
export function nap(ms) {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, ms);
    endNap = () => {
      clearTimeout(timer);
      resolve();
    };
  });
}

export function wake() {
  endNap?.();
}

/** Resolves once what has changed on the page has been drawn. A hidden tab draws nothing, so there it times out. */
export function drawn() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    setTimeout(resolve, LONGEST_FRAME);
  });
}

export function canvas() {
  return document.querySelector("canvas");
}

/** The first status comes once the scene runs. */
export function showStatus(title, isUnsaved) {
  document.title = title;
  hasUnsavedWork = isUnsaved;
  hideNotice();
}

/** Repeats a message from the canvas for screen readers. */
export function announce(message) {
  document.querySelector("output").textContent = message;
}

addEventListener("beforeunload", (event) => hasUnsavedWork && event.preventDefault());

/** Takes a file that the program has written. The `bytes` are valid only during the call. */
export function deliver(name, bytes) {
  receiver(name, bytes);
}

/** Sends those files to `receive` instead of downloading them. */
export function deliverTo(receive) {
  receiver = receive;
}

/** Puts the scene into the address and onto the clipboard. It settles with a sentence for the user either way. */
export async function copyLink(toml) {
  const link = await linkTo(toml).catch((error) => Promise.reject(error.message));
  history.replaceState(null, "", link);
  return navigator.clipboard.writeText(link).then(
    () => "Copied a link to this scene.",
    () => "The link is in the address bar; copy it from there.",
  );
}

export function openBenchmark() {
  location.assign("?bench=quick");
}
