import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, lstatSync, mkdtempSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { type Handler, serve } from "./http";

/** Root on the host must not be root behind the container's user. */
const UNPRIVILEGED = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

const WRITABLE = ["/tmp", "/workspace", "/home/sandbox"];

/** A container: bubblewrap with no network, the host's /usr, and the command server. */
export class Container {
  private constructor(
    private readonly process: ChildProcess,
    readonly socketPath: string,
    readonly exited: Promise<unknown>,
  ) {}

  /** Starts it from an image folder. `outbound` gets the HTTP requests that try to leave. */
  static async start(folder: string, image: string, outbound: Handler): Promise<Container> {
    const sockets = mkdtempSync(join(folder, "container-"));
    const wayOut = await serve({ path: join(sockets, "out"), writableAll: true }, outbound);
    chmodSync(sockets, 0o777);
    const child = spawn("bwrap", bubblewrapArguments(image, sockets), {
      ...UNPRIVILEGED,
      cwd: "/",
      env: { PATH: "/usr/local/bin:/usr/bin:/bin", HOME: "/home/sandbox" },
      stdio: ["ignore", "pipe", "inherit"],
    });
    // The server holds this output, and the kernel ends a process namespace as a whole.
    const exited = once(child, "close").finally(() => {
      wayOut.close();
      rmSync(sockets, { recursive: true, force: true });
    });
    const log = createInterface(child.stdout as Readable).on("line", (line) => console.log(`container: ${line}`));
    await Promise.race([once(log, "line"), exited]);
    return new Container(child, join(sockets, "in"), exited);
  }

  async kill(): Promise<void> {
    this.process.kill("SIGKILL");
    await this.exited;
  }
}

function bubblewrapArguments(image: string, sockets: string): string[] {
  return [
    ["--unshare-all", "--die-with-parent", "--uid", "1000", "--gid", "1000", "--hostname", "localhost"],
    ["--ro-bind", "/usr", "/usr"],
    // The image has no JVM.
    existsSync("/usr/lib/jvm") ? ["--tmpfs", "/usr/lib/jvm"] : [],
    ["/bin", "/sbin", "/lib", "/lib64"].flatMap(asOnHost),
    ["--ro-bind", join(image, "etc"), "/etc", "--ro-bind-try", "/etc/alternatives", "/etc/alternatives"],
    ["--tmpfs", "/usr/local", "--ro-bind", join(image, "rivumi"), "/usr/local/lib/rivumi"],
    ["--ro-bind", join(image, "server"), "/container-server", "--bind", sockets, "/run/platform"],
    ["--proc", "/proc", "--dev", "/dev", "--size", String(64 << 20), "--tmpfs", "/dev/shm"],
    WRITABLE.flatMap((path) => ["--size", String(1 << 30), "--tmpfs", path]),
    ["--chdir", "/workspace", "/container-server/node", "/container-server/server.mjs"],
  ].flat();
}

function asOnHost(path: string): string[] {
  const status = lstatSync(path, { throwIfNoEntry: false });
  if (!status) return [];
  return status.isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path];
}
