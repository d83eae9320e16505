/**
 * Usage, in the Worker's folder: main FOLDER GUEST
 *
 * Stands in for Cloudflare's platform: it runs several deployments of the Worker, and their containers. Once they are
 * up, FOLDER/stand-in.json says where they are. It ends with its standard input.
 */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { renameSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { Container } from "./container";
import { forward, portOf, reply, serve } from "./http";
import { buildImage } from "./image";
import { startWorkerd } from "./workerd";

/** What tests may set, with PUT /switches. */
interface Switches {
  destroy?: "fails" | "hangs";
  holdStarts?: boolean;
  /** Lets later calls to a sandbox's object overtake the first, as calls through different stubs may. */
  holdAdmissions?: boolean;
  /** The loopback port that the gateway's public URL leads to. */
  gatewayPort?: number;
}

const GATEWAY_URL = "https://gateway.example.com/rivumi/v1";
const LOOPBACK = { host: "127.0.0.1", port: 0 };

const [folder = "", guest = ""] = process.argv.slice(2);
const build = execFileSync("./build-id").toString().trim();
const apiKey = randomUUID();
const containers = new Map<string, Container>();
/** What tests may read, with GET /state. */
const seen = { starts: [] as { id: string; enableInternet: boolean }[], internet: [] as string[] };
let switches: Switches = {};

async function until(condition: () => boolean): Promise<void> {
  while (!condition()) await setTimeout(20);
}

async function start(id: string, request: IncomingMessage): Promise<void> {
  const { deployment, enableInternet } = (await json(request)) as { deployment: string; enableInternet: boolean };
  seen.starts.push({ id, enableInternet });
  await until(() => !switches.holdStarts);
  const image = join(folder, deployment === "oldImage" ? "old-image" : "image");
  const container = await Container.start(folder, image, (incoming, response) =>
    forward(incoming, response, {
      ...LOOPBACK,
      port: workerd.ports.get(deployment),
      path: `/stand-in/outbound/${id}`,
      headers: { "stand-in-url": `http://${incoming.headers.host}${incoming.url}` },
    }),
  );
  containers.set(id, container);
  void container.exited.then(() => containers.delete(id));
}

async function control(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const [, topic, id = "", action, ...path] = (request.url ?? "").split("/");
  const container = containers.get(id);
  if (topic === "state") return reply(response, 200, { ...seen, running: [...containers.keys()] });
  if (action === "port") {
    if (!container) return reply(response, 502);
    return forward(request, response, { socketPath: container.socketPath, path: `/${path.join("/")}` });
  }
  if (topic === "switches") switches = (await json(request)) as Switches;
  if (action === "admit") await until(() => !switches.holdAdmissions);
  if (action === "start") await start(id, request);
  if (action === "wait") await container?.exited;
  if (action === "destroy") {
    if (switches.destroy === "fails") throw new Error("The container could not be destroyed.");
    await until(() => !switches.destroy);
    await container?.kill();
  }
  reply(response, 200);
}

/** Gets every request that a Worker sends out. Only the gateway's URL leads anywhere. */
function internet(request: IncomingMessage, response: ServerResponse): void {
  const url = request.url ?? "";
  seen.internet.push(url);
  if (!url.startsWith(GATEWAY_URL) || !switches.gatewayPort) reply(response, 502);
  else
    forward(request, response, {
      ...LOOPBACK,
      port: switches.gatewayPort,
      headers: { host: request.headers.host ?? new URL(url).host },
      path: `/v1${url.slice(GATEWAY_URL.length)}`,
    });
}

buildImage(join(folder, "image"), guest, build);
buildImage(join(folder, "old-image"), guest, "an-older-build");
const platformPort = portOf(await serve(LOOPBACK, control));
const plain = { SANDBOX_API_KEY: apiKey, RIVUMI_BUILD: build, SANDBOX_LOG_LEVEL: "debug", FIELDS: {} };
const workerd = await startWorkerd(
  folder,
  {
    plain,
    gateway: { ...plain, RIVUMI_GATEWAY_URL: GATEWAY_URL },
    sleepy: { ...plain, FIELDS: { sleepAfter: "1s" } },
    keyless: { ...plain, SANDBOX_API_KEY: undefined },
    stale: { ...plain, RIVUMI_BUILD: "an-older-build" },
    oldImage: plain,
    open: { ...plain, FIELDS: { enableInternet: true } },
    allowsHost: { ...plain, FIELDS: { allowedHosts: ["example.com"] } },
  },
  platformPort,
  portOf(await serve(LOOPBACK, internet)),
);

const urls = [...workerd.ports, ["platform", platformPort]].map(([name, port]) => [name, `http://127.0.0.1:${port}`]);
writeFileSync(join(folder, "part"), JSON.stringify({ ...Object.fromEntries(urls), apiKey, gatewayUrl: GATEWAY_URL }));
renameSync(join(folder, "part"), join(folder, "stand-in.json"));

// Containers die with their parent.
workerd.process.on("exit", () => process.exit());
const stop = (): boolean => workerd.process.kill("SIGKILL");
process.on("exit", stop).on("SIGTERM", stop);
process.stdin.on("end", stop).resume();
