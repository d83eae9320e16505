/**
 * Usage, in the Worker's folder: main FOLDER ENGINE_SOCKET ENGINE_NETWORK_NAMESPACE DOCKER_CLIENT
 *
 * Stands in for Cloudflare's platform: workerd runs several deployments of the Worker, and starts their containers on
 * a private Docker engine. Once they are up, FOLDER/stand-in.json says where they are. It ends with its standard input.
 */
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { renameSync, writeFileSync } from "node:fs";
import { createServer, request as httpRequest, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, connect, createServer as createRelay, type Server, type Socket } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { type Deployment, startWorkerd } from "./workerd";

/** What tests may set, with a PUT to the platform. */
interface Switches {
  holdStarts?: boolean;
  holdRemovals?: boolean;
  failRemovals?: boolean;
  /** The loopback port that the gateway's public URL leads to. */
  gatewayPort?: number;
}

const GATEWAY_URL = "https://gateway.example.com/rivumi/v1";

const [folder = "", engineSocket = "", networkNamespace = "", docker = ""] = process.argv.slice(2);
const apiKey = randomUUID();
/** What the platform answers with: the name of each container that was created, and each URL that was fetched. */
const seen = { starts: [] as string[], internet: [] as string[] };
let switches: Switches = {};

async function control(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method === "PUT") switches = (await json(request)) as Switches;
  response.end(JSON.stringify(seen));
}

/** Gets every request that a Worker sends out. Only the gateway's URL leads anywhere. */
function internet(request: IncomingMessage, response: ServerResponse): void {
  const { url = "", method, headers } = request;
  seen.internet.push(url);
  if (!url.startsWith(GATEWAY_URL) || !switches.gatewayPort) {
    response.writeHead(502).end();
    return;
  }
  const { host, pathname, search } = new URL(url);
  const target = new URL(pathname.replace("/rivumi", "") + search, "http://127.0.0.1");
  target.port = String(switches.gatewayPort);
  const forwarded = httpRequest(target, { method, headers: { host, ...headers } }, (answer) =>
    pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.headers), () => {}),
  );
  pipeline(request, forwarded, (error) => error && response.destroy());
}

/** Passes one of workerd's calls on to the engine, as soon as the switches let it. */
async function callEngine(client: Socket, head: Buffer): Promise<void> {
  client.pause().unshift(head);
  const [method, target = ""] = head.toString("latin1").split(" ", 2);
  const created = /^\/containers\/create\?name=(.*)(?<!-proxy)$/.exec(target)?.[1];
  if (created) seen.starts.push(created);
  while ((created && switches.holdStarts) || (method === "DELETE" && switches.holdRemovals)) await setTimeout(20);
  if (method === "DELETE" && switches.failRemovals) return void client.destroy();
  relay(client, engineSocket);
  // workerd would keep each sidecar for minutes, in case its container starts again.
  const removed = method === "DELETE" && /^\/containers\/([^?]*)(?<!-proxy)\?/.exec(target)?.[1];
  if (!removed) return;
  const removal = { socketPath: engineSocket, method, path: `/containers/${removed}-proxy?force=true` };
  client.on("close", () =>
    httpRequest(removal, (answer) => answer.resume())
      .on("error", console.error)
      .end(),
  );
}

function relay(client: Socket, path: string): void {
  const server = connect({ path, allowHalfOpen: true });
  server.on("error", () => client.destroy()).pipe(client);
  client.on("close", () => server.destroy()).pipe(server);
}

function relayServer(onConnection: (client: Socket) => void): Server {
  return createRelay({ allowHalfOpen: true, noDelay: true }, (client) => onConnection(client.on("error", () => {})));
}

async function serveOnLoopback(server: Server): Promise<string> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function deployment(changes: Record<string, unknown>, image = "localhost/sandbox:test"): Deployment {
  return { image, variables: { SANDBOX_API_KEY: apiKey, RIVUMI_BUILD: build, ...changes } };
}

const build = execFileSync("./build-id").toString().trim();
const deployments = {
  plain: deployment({}),
  gateway: deployment({ RIVUMI_GATEWAY_URL: GATEWAY_URL }),
  sleepy: deployment({ RIVUMI_IDLE_SECONDS: 1 }),
  small: deployment({ RIVUMI_MAX_SANDBOXES: 1 }),
  keyless: deployment({ SANDBOX_API_KEY: undefined }),
  stale: deployment({ RIVUMI_BUILD: "an-older-build" }),
  oldImage: deployment({}, "localhost/old-sandbox:test"),
};
createServer({ requireHostHeader: false }, internet).listen(join(folder, "internet.sock"));
relayServer((client) => client.once("data", (head) => void callEngine(client, head))).listen(
  join(folder, "docker.sock"),
);
const workerd = await startWorkerd(folder, networkNamespace, deployments);
const stop = (): boolean => workerd.kill("SIGKILL");
process.on("exit", stop).on("SIGTERM", stop);
process.stdin.on("end", stop).resume();

const facts: Record<string, string> = { apiKey, gatewayUrl: GATEWAY_URL, docker, engineSocket };
facts.platform = await serveOnLoopback(createServer((request, response) => void control(request, response)));
for (const name of Object.keys(deployments)) {
  facts[name] = await serveOnLoopback(relayServer((client) => relay(client, join(folder, `${name}.sock`))));
}
writeFileSync(join(folder, "part"), JSON.stringify(facts));
renameSync(join(folder, "part"), join(folder, "stand-in.json"));
