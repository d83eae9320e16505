import { refusal } from "./refusal";

const PREFIX = "/v1/";

/** Sends a container's request to the gateway, whichever host it named. A redirect is passed back, not followed. */
export async function forwardToGateway(request: Request, gatewayUrl: string): Promise<Response> {
  const { pathname, search } = new URL(request.url);
  if (!pathname.startsWith(PREFIX) || /%(2f|5c)/i.test(pathname)) {
    return refusal(403, "not_allowed", `A sandbox may reach only the gateway, below ${PREFIX}.`);
  }
  const headers = new Headers(request.headers);
  headers.delete("Host");
  const target = `${gatewayUrl}/${pathname.slice(PREFIX.length)}${search}`;
  return fetch(target, { method: request.method, headers, body: request.body, redirect: "manual" });
}
