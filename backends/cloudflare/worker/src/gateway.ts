import { WorkerEntrypoint } from "cloudflare:workers";
import type { Env } from "./env";
import { refusal } from "./refusal";

const PREFIX = "/v1/";

/** Sends a container's request to the gateway, whichever host it named. A redirect is passed back, not followed. */
export class Gateway extends WorkerEntrypoint<Env> {
  override async fetch(request: Request): Promise<Response> {
    const { pathname, search } = new URL(request.url);
    if (!this.env.RIVUMI_GATEWAY_URL || !pathname.startsWith(PREFIX) || /%(2f|5c)/i.test(pathname)) {
      return refusal(403, "not_allowed", `A sandbox may reach only the gateway, below ${PREFIX}.`);
    }
    const target = new URL(this.env.RIVUMI_GATEWAY_URL);
    target.pathname += pathname.slice(PREFIX.length - 1);
    target.search = search;
    const headers = new Headers(request.headers);
    headers.delete("Host");
    return fetch(target, { method: request.method, headers, body: request.body, redirect: "manual" });
  }
}
