import { type ChildProcess, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { buildSync } from "esbuild";

/** The variables of each deployment, by its name. */
export type Deployments = Record<string, Record<string, unknown>>;

export interface Workerd {
  process: ChildProcess;
  ports: Map<string, number>;
}

interface Wrangler {
  compatibility_date: string;
  durable_objects: { bindings: { name: string; class_name: string }[] };
}

/** Runs the Worker on Cloudflare's own runtime, as wrangler.json describes it. Its "internet" is a loopback port. */
export async function startWorkerd(
  folder: string,
  deployments: Deployments,
  platformPort: number,
  internetPort: number,
): Promise<Workerd> {
  buildSync({
    entryPoints: ["stand-in/worker.ts"],
    outfile: join(folder, "worker.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    external: ["cloudflare:*", "node:*"],
  });
  mkdirSync(join(folder, "storage"));
  const names = Object.keys(deployments);
  writeFileSync(
    join(folder, "config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "platform", external = (address = "127.0.0.1:${platformPort}", http = ())),
        (name = "internet", external = (address = "127.0.0.1:${internetPort}", http = (style = proxy))),
        (name = "storage", disk = (path = ${JSON.stringify(join(folder, "storage"))}, writable = true)),
        ${Object.entries(deployments).map(([name, variables]) => service(name, variables))}
      ],
      sockets = [${names.map((name) => `(name = "${name}", address = "127.0.0.1:0", http = (), service = "${name}")`)}]
    );`,
  );

  const program = (createRequire(resolve("package.json"))("workerd") as { default: string }).default;
  const child = spawn(program, ["serve", join(folder, "config.capnp"), "--control-fd=3"], {
    env: {},
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  const ports = new Map<string, number>();
  for await (const line of createInterface(child.stdio[3] as Readable)) {
    const { socket, port } = JSON.parse(line) as { socket: string; port: number };
    if (ports.set(socket, port).size === names.length) return { process: child, ports };
  }
  throw new Error("workerd did not start.");
}

function service(name: string, variables: Record<string, unknown>): string {
  const wrangler = JSON.parse(readFileSync("wrangler.json", "utf-8")) as Wrangler;
  const objects = wrangler.durable_objects.bindings;
  const bindings = [
    '(name = "PLATFORM", service = "platform")',
    ...objects.map((object) => `(name = "${object.name}", durableObjectNamespace = "${object.class_name}")`),
    ...Object.entries({ DEPLOYMENT: name, ...variables })
      .filter(([, value]) => value !== undefined)
      .map(([variable, value]) => `(name = "${variable}", json = ${JSON.stringify(JSON.stringify(value))})`),
  ];
  const namespaces = objects.map(
    ({ class_name }) => `(className = "${class_name}", uniqueKey = "${name}-${class_name}", enableSql = true)`,
  );
  return `(name = "${name}", worker = (
    modules = [(name = "worker.js", esModule = embed "worker.js")],
    compatibilityDate = "${wrangler.compatibility_date}",
    bindings = [${bindings}],
    durableObjectNamespaces = [${namespaces}],
    durableObjectStorage = (localDisk = "storage"),
    globalOutbound = "internet"
  ))`;
}
