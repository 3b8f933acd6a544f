// A scene in an address: its text, deflated, in base64url. It goes in the fragment, which no server is sent.

const PREFIX = "#toml=";
const BASE64 = { alphabet: "base64url", omitPadding: true };
/** Browsers take longer addresses, but many programs that carry them do not. */
const MOST_LETTERS = 32_000;
const MOST_BYTES = 2 ** 20;
const DAMAGED = "The scene in this link is damaged, or was cut short. Ask for the link again.";

const through = (transform, data) => new Blob([data]).stream().pipeThrough(transform);

/** The address of this page with the scene in it. */
export async function linkTo(toml) {
  const packed = await new Response(through(new CompressionStream("deflate"), toml)).bytes();
  const letters = packed.toBase64(BASE64);
  if (letters.length > MOST_LETTERS || new Blob([toml]).size > MOST_BYTES) {
    throw new Error("this scene is too long for a link; save it as a file");
  }
  return new URL(location.pathname + PREFIX + letters, location.origin + "/").href;
}

/** The text of the scene in this page's address, if it has one. */
export async function linkedScene() {
  if (!location.hash.startsWith(PREFIX)) return undefined;
  const letters = location.hash.slice(PREFIX.length);
  const tooLong = new RangeError("The scene in this link is too long. Ask for it as a file.");
  if (letters.length > MOST_LETTERS) throw tooLong;
  let size = 0;
  const bounded = new TransformStream({
    transform: (piece, out) => ((size += piece.length) > MOST_BYTES ? out.error(tooLong) : out.enqueue(piece)),
  });
  try {
    const unpacked = through(new DecompressionStream("deflate"), Uint8Array.fromBase64(letters, BASE64));
    return await new Response(unpacked.pipeThrough(bounded)).text();
  } catch {
    throw size > MOST_BYTES ? tooLong : new Error(DAMAGED);
  }
}
