import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";

/** Lays out what the Dockerfile would, with the stand-in for the command server. */
export function buildImage(image: string, guest: string, build: string): void {
  const server = buildSync({
    entryPoints: ["stand-in/platform/command-server.ts"],
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
  }).outputFiles.map((file) => file.text)[0];
  const files = {
    "rivumi/wrapper": readFileSync("image/wrapper"),
    "rivumi/guest": readFileSync(guest),
    "rivumi/build-id": build,
    "rivumi/base-digest": `sha256:${createHash("sha256").update(`${server}`).digest("hex")}\n`,
    "server/server.mjs": `${server}`,
    "etc/passwd": "sandbox:x:1000:1000::/home/sandbox:/bin/sh\n",
    "etc/hosts": "127.0.0.1 localhost gateway.rivumi.internal\n",
    "etc/services": "http 8080/tcp\n",
    "etc/alternatives/README": "The host's are mounted here.\n",
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(image, path)), { recursive: true });
    writeFileSync(join(image, path), content, { mode: 0o755 });
  }
  copyFileSync(process.execPath, join(image, "server/node"));
}
