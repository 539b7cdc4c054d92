import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

/** The site must work under any sub-path, so every test loads it from one. */
const SUB_PATH = "/some/folder";

/** Serves `dist/`, and returns its address. `failure` may give what answers in its place. */
export async function serve(
  failure: () => RequestListener | undefined = () => undefined,
): Promise<{ site: string; stop: () => void }> {
  const serveDist = sirv("dist");
  const server = createServer((request, response) => {
    if (!request.url?.startsWith(`${SUB_PATH}/`)) return void response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length);
    (failure() ?? serveDist)(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    site: `http://127.0.0.1:${String(port)}${SUB_PATH}/`,
    stop: () => {
      server.close().closeAllConnections();
    },
  };
}
