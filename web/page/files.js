// Files into the program, from a dialog or by dropping, and out of it as downloads.

/** The program holds a file twice while it takes it in, and has 4 GiB in all. */
const MOST_BYTES = 2 ** 30;
/** Of several files, the first of these kinds is opened. The others are there for it to read. */
const KINDS = [".toml", ".snap", ".csv", ".tsv"];
/** How long a download may take to start, in ms. */
const DOWNLOAD_TIME = 60_000;

const input = document.querySelector("input[type=file]");

export function chooseFiles() {
  input.click();
}

/** Gives the `program` every file that is chosen or dropped from now on. */
export function acceptFiles(program) {
  const take = async (files) => {
    if (files.length === 0) return;
    for (const file of files) {
      try {
        if (file.size > MOST_BYTES) throw new Error("it is larger than 1 GiB; use the desktop program");
        program.addFile(file.name, await file.bytes());
      } catch (error) {
        return alert(`${file.name}: ${error.message}`);
      }
    }
    const ofKind = (kind) => files.find((file) => file.name.toLowerCase().endsWith(kind));
    program.openFile((KINDS.map(ofKind).find(Boolean) ?? files[0]).name);
  };
  input.addEventListener("change", () => {
    take([...input.files]);
    // Otherwise choosing the same file again would be no change.
    input.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    take([...event.dataTransfer.files]);
  });
}

/** Makes `anchor` a link that downloads the `bytes`. */
export function offer(anchor, name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  return Object.assign(anchor, { download: name, href });
}

export function download(name, bytes) {
  const anchor = offer(document.createElement("a"), name, bytes);
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), DOWNLOAD_TIME);
}
