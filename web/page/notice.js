// The notice over the canvas, which shows progress or a failure. Its words are only ever set as text.

const notice = document.querySelector("#notice");
const [bar, words, wayOut] = ["progress", "#words", "#way-out"].map((part) => notice.querySelector(part));
let hasFailed = false;

/** Shows what is under way, and the share of it that is done, if that is known. */
export function showProgress(share, doing) {
  if (hasFailed) return;
  if (Number.isFinite(share)) bar.value = share;
  else bar.removeAttribute("value");
  words.textContent = doing;
}

/** Shows why the program cannot go on. Later failures only follow from the first, and are dropped. */
export function showFailure(message) {
  if (hasFailed) return;
  hasFailed = bar.hidden = true;
  notice.hidden = false;
  wayOut.hidden = !location.search && !location.hash;
  words.role = "alert";
  words.textContent = message;
}

export function hideNotice() {
  notice.hidden = !hasFailed;
}
