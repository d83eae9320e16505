import { once } from "node:events";
import {
  Agent,
  createServer,
  type IncomingMessage,
  type RequestOptions,
  request,
  type ServerResponse,
} from "node:http";
import type { AddressInfo, ListenOptions, Server } from "node:net";
import { pipeline } from "node:stream";

/** A server that closed after each answer could reset a request that is still being ended. */
const agent = new Agent({ keepAlive: true });

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void> | void;

export async function serve(address: ListenOptions, handler: Handler): Promise<Server> {
  const server = createServer({ keepAliveTimeout: 0, requireHostHeader: false }, (incoming, response) => {
    (async () => handler(incoming, response))().catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else reply(response, 500, { code: "INTERNAL_ERROR", message: String(error) });
    });
  });
  await once(server.listen(address), "listening");
  return server;
}

export function portOf(server: Server): number {
  return (server.address() as AddressInfo).port;
}

export function reply(response: ServerResponse, status: number, body: unknown = {}): void {
  response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
}

/** Passes a request on and streams its answer back. Answers 502 if the other side is not there. */
export function forward(incoming: IncomingMessage, response: ServerResponse, to: RequestOptions): void {
  const headers = { ...incoming.headers, connection: "keep-alive", ...to.headers };
  const outgoing = request({ method: incoming.method, path: incoming.url, agent, ...to, headers }, (answer) => {
    const { connection: _, ...kept } = answer.headers;
    response.writeHead(answer.statusCode ?? 502, kept).flushHeaders();
    pipeline(answer, response, () => {});
  });
  outgoing.on("error", () => (response.headersSent ? response.destroy() : reply(response, 502)));
  response.on("close", () => response.writableFinished || outgoing.destroy());
  incoming.pipe(outgoing);
}
