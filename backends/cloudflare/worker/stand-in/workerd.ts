import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { buildSync } from "esbuild";
import wrangler from "../wrangler.json";

export interface Deployment {
  image: string;
  variables: Record<string, unknown>;
}

/**
 * Runs the Worker on Cloudflare's own runtime, as wrangler.json describes it, in the engine's network namespace. It
 * serves FOLDER/NAME.sock for each deployment, and uses FOLDER/docker.sock and FOLDER/internet.sock.
 */
export async function startWorkerd(
  folder: string,
  networkNamespace: string,
  deployments: Record<string, Deployment>,
): Promise<ChildProcess> {
  buildSync({
    entryPoints: [wrangler.main],
    outfile: join(folder, "worker.js"),
    bundle: true,
    format: "esm",
    conditions: ["workerd"],
    external: ["cloudflare:*"],
  });
  mkdirSync(join(folder, "storage"));
  const names = Object.keys(deployments);
  writeFileSync(
    join(folder, "config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "internet", external = (address = "unix:internet.sock", http = (style = proxy))),
        (name = "storage", disk = (path = "storage", writable = true)),
        ${Object.entries(deployments).map(([name, deployment]) => service(name, deployment))}
      ],
      sockets = [${names.map((name) => `(name = "${name}", address = "unix:${name}.sock", http = (), service = "${name}")`)}]
    );`,
  );

  const program = (createRequire(resolve("package.json"))("workerd") as { default: string }).default;
  const child = spawn("nsenter", [`--net=${networkNamespace}`, program, "serve", "config.capnp", "--control-fd=3"], {
    cwd: folder,
    env: {},
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  child.on("exit", () => process.exit());
  await once(createInterface(child.stdio[3] as Readable), "line");
  return child;
}

function service(name: string, { image, variables }: Deployment): string {
  const objects = wrangler.durable_objects.bindings;
  const bindings = [
    ...objects.map((object) => `(name = "${object.name}", durableObjectNamespace = "${object.class_name}")`),
    ...Object.entries({ ...wrangler.vars, ...variables })
      .filter(([, value]) => value !== undefined)
      .map(([variable, value]) => `(name = "${variable}", json = ${JSON.stringify(JSON.stringify(value))})`),
  ];
  // A hosted container is a virtual machine. Docker's defaults would deny bubblewrap its namespaces.
  const container = `container = (
    images = [(name = "sandbox", image = "${image}")],
    privileges = (capabilities = ["SYS_ADMIN"], securityOpt = ["seccomp=unconfined", "apparmor=unconfined"])
  )`;
  const namespaces = objects.map(
    ({ class_name }) => `(
      className = "${class_name}", uniqueKey = "${name}-${class_name}", enableSql = true,
      ${wrangler.containers.some((entry) => entry.class_name === class_name) ? container : ""}
    )`,
  );
  return `(name = "${name}", worker = (
    modules = [(name = "worker.js", esModule = embed "worker.js")],
    compatibilityDate = "${wrangler.compatibility_date}",
    bindings = [${bindings}],
    durableObjectNamespaces = [${namespaces}],
    durableObjectStorage = (localDisk = "storage"),
    containerEngine = (localDocker = (
      socketPath = "unix:docker.sock", containerEgressInterceptorImage = "localhost/sidecar:test"
    )),
    globalOutbound = "internet"
  ))`;
}
