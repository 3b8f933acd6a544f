// The benchmark's report, with links that download it.

import { offer } from "./files.js";
import { hideNotice } from "./notice.js";

const report = document.querySelector("#report");

/** Takes the report as an .html or a .json file. */
export function showReport(name, bytes) {
  const format = name.split(".").at(-1);
  offer(report.querySelector(`#${format}`), name, bytes);
  if (format === "html") {
    const srcdoc = new TextDecoder().decode(bytes);
    report.append(Object.assign(document.createElement("iframe"), { title: "The report", sandbox: "", srcdoc }));
  }
  report.hidden = false;
  hideNotice();
}
