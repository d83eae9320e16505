/** Rivumi's Worker. docs/backends/cloudflare.md lists its routes, each of which is safe to call twice. */
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { timingSafeEqual } from "hono/utils/buffer";
import type { Env } from "./env";
import { MAX_PART_BYTES } from "./guest-stream";
import { refusal } from "./refusal";
import { type NewSandbox, registry } from "./registry";
import { ENABLE_INTERNET } from "./sandbox-container";

export { Gateway } from "./gateway";
export { Registry } from "./registry";
export { SandboxContainer } from "./sandbox-container";

const app = new Hono<{ Bindings: Env }>();

app.use(async (c, next) => {
  const key = c.env.SANDBOX_API_KEY;
  if (!key) return refusal(503, "no_api_key", "SANDBOX_API_KEY is not set.");
  const allowed = await timingSafeEqual(`Bearer ${key}`, c.req.header("Authorization") ?? "");
  return allowed ? next() : refusal(401, "unauthorized", "Unauthorized");
});
app.use(
  bodyLimit({ maxSize: MAX_PART_BYTES, onError: () => refusal(413, "payload_too_large", "Send smaller parts.") }),
);
app.onError((error) => refusal(502, "platform_error", String(error)));

app.get("/rivumi/deployment", (c) =>
  Response.json({ build: c.env.RIVUMI_BUILD, internet: ENABLE_INTERNET, gatewayUrl: c.env.RIVUMI_GATEWAY_URL }),
);

app.get("/rivumi/sandboxes", async (c) => Response.json(await registry(c.env).list()));

app.put("/rivumi/sandboxes/:id", async (c) => {
  const sandbox = parseNewSandbox(c.req.param("id"), await c.req.json().catch(() => null));
  if (!sandbox) return refusal(400, "invalid_request", "Send a container, labels and a positive lifetimeMs.");
  return registry(c.env).record(sandbox);
});

app.delete("/rivumi/sandboxes/:id", async (c) =>
  Response.json({ gone: await registry(c.env).destroy(c.req.param("id"), c.req.query("container")) }),
);

app.put("/rivumi/sandboxes/:id/containers/:name", async (c) => {
  const entry = await registry(c.env).find(c.req.param("id"));
  if (entry?.container !== c.req.param("name")) return refusal(410, "gone", "There is no such sandbox");
  return c.env.SandboxContainer.getByName(c.req.param("name")).start();
});

app.put("/rivumi/containers/:name/input/:index{[0-9]+}", async (c) =>
  c.env.SandboxContainer.getByName(c.req.param("name")).send(Number(c.req.param("index")), await c.req.arrayBuffer()),
);

app.get("/rivumi/containers/:name/output/:offset{[0-9]+}", (c) =>
  c.env.SandboxContainer.getByName(c.req.param("name")).receive(Number(c.req.param("offset"))),
);

export default app;

function parseNewSandbox(id: string, body: Partial<NewSandbox> | null): NewSandbox | null {
  const { container, labels, lifetimeMs } = body ?? {};
  const labelled = labels && Object.values(labels).every((value) => typeof value === "string");
  if (typeof container !== "string" || !labelled) return null;
  return typeof lifetimeMs === "number" && lifetimeMs > 0 ? { id, container, labels, lifetimeMs } : null;
}
