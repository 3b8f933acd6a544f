// Serves web/dist to this machine alone: `node serve.js [PORT]`. With port 0, any free one is taken.

import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";

/** Starts a server with the page under `folder`, and returns it with the page's address. */
export async function serve(port, folder = "/") {
  const files = sirv(join(import.meta.dirname, "dist"), { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(folder)) return response.writeHead(404).end();
    request.url = request.url.slice(folder.length - 1);
    files(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, address: `http://127.0.0.1:${server.address().port}${folder}` };
}

if (import.meta.main) {
  try {
    const { address } = await serve(Number(process.argv[2] ?? 8080));
    console.log(`ballstorm is at ${address}; Ctrl+C stops it`);
  } catch (error) {
    console.error(`cannot serve the page: ${error.message}; name another port, as in scripts/web serve 8081`);
    process.exitCode = 1;
  }
}
