/** Rivumi's Worker: the stock bridge, and the routes that it lacks. docs/backends/cloudflare.md lists them. */
import { bridge } from "@cloudflare/sandbox/bridge";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Env } from "./env";
import { refusal } from "./refusal";
import { type NewSandbox, registry } from "./registry";
import { MAX_PART_BYTES, receive, send } from "./stream";

export { ContainerProxy } from "@cloudflare/sandbox";
export { Registry } from "./registry";
export { Sandbox } from "./sandbox";

const KEY = ":key{[a-z2-7]+}";
const CONTAINER = ":container{[0-9a-f-]+}";

const stockBridge = bridge({}, { bindings: { warmPool: "Registry" } }) as unknown as Pick<Hono, "fetch">;
const app = new Hono<{ Bindings: Env }>();

// The stock bridge lets everyone in when it has no key.
app.use(async (c, next) => {
  const key = c.env.SANDBOX_API_KEY;
  if (!key) return refusal(503, "no_api_key", "SANDBOX_API_KEY is not set.");
  const allowed = await timingSafeEqual(`Bearer ${key}`, c.req.header("Authorization") ?? "");
  return allowed ? next() : refusal(401, "unauthorized", "Unauthorized");
});
app.use(
  bodyLimit({ maxSize: MAX_PART_BYTES, onError: () => refusal(413, "payload_too_large", "Send smaller parts.") }),
);

// The bridge's other routes stay closed: its tunnels and mounts would connect a container to the internet.
app.post(`/v1/sandbox/${KEY}/exec`, toBridge);
app.delete(`/v1/sandbox/${KEY}`, toBridge);

app.get("/rivumi/deployment", async (c) =>
  Response.json({ build: c.env.RIVUMI_BUILD, egress: await c.env.Sandbox.getByName("settings").egress() }),
);

app.get("/rivumi/sandboxes", async (c) => Response.json(await registry(c.env).list()));

app.put(`/rivumi/sandboxes/${KEY}`, async (c) => {
  const sandbox = parseNewSandbox(await c.req.json().catch(() => null));
  if (!sandbox) return refusal(400, "invalid_request", "Send an id, a container, labels and a positive lifetimeMs.");
  const recorded = await registry(c.env).record(c.req.param("key"), sandbox);
  return recorded ? new Response(null, { status: 204 }) : refusal(409, "id_in_use", "The id is in use.");
});

app.get(`/rivumi/sandboxes/${KEY}`, async (c) =>
  Response.json({ gone: await registry(c.env).isGone(c.req.param("key")) }),
);

app.put(`/rivumi/containers/${CONTAINER}/input/:index{[0-9]+}`, async (c) =>
  send(c.env, c.req.param("container"), Number(c.req.param("index")), await c.req.arrayBuffer()),
);

app.get(`/rivumi/containers/${CONTAINER}/output/:offset{[0-9]+}`, (c) =>
  receive(c.env, c.req.param("container"), Number(c.req.param("offset"))),
);

export default app;

function toBridge(c: Context<{ Bindings: Env }>): Response | Promise<Response> {
  return stockBridge.fetch(c.req.raw, c.env, c.executionCtx);
}

function parseNewSandbox(body: Partial<NewSandbox> | null): NewSandbox | null {
  const { id, container, labels, lifetimeMs } = body ?? {};
  const labelled = labels && Object.values(labels).every((value) => typeof value === "string");
  if (typeof id !== "string" || typeof container !== "string" || !labelled) return null;
  return typeof lifetimeMs === "number" && lifetimeMs > 0 ? { id, container, labels, lifetimeMs } : null;
}
