/**
 * The guest's byte stream, carried in files, because the bridge has no stdin and its output is not binary-safe.
 * Commands are logged and files are not, so no byte of the stream is ever part of a command. Each call can be repeated.
 */
import { Buffer } from "node:buffer";
import { type ExecResult, getSandbox } from "@cloudflare/sandbox";
import type { Env } from "./env";
import { refusal } from "./refusal";
import type { Sandbox } from "./sandbox";

const WRAPPER = "/usr/local/lib/rivumi/wrapper";
const SPOOL = "/dev/shm/rivumi";
const EXIT_ENDED = 3;

/** Well below the largest write that the container takes. */
export const MAX_PART_BYTES = 4 << 20;

/** Delivers the input's next part through a file in memory. The token file travels this way. */
export function send(env: Env, container: string, index: number, part: ArrayBuffer): Promise<Response> {
  return using(env, container, async (sandbox) => {
    const name = `in-${crypto.randomUUID()}`;
    await sandbox.writeFile(`${SPOOL}/${name}`, Buffer.from(part).toString("base64"), { encoding: "base64" });
    return failure(await sandbox.exec(`${WRAPPER} send ${index} ${name}`)) ?? new Response(null, { status: 204 });
  });
}

/** Waits a while for output from an offset on, and forwards the container's file stream of it, undecoded. */
export function receive(env: Env, container: string, offset: number): Promise<Response> {
  return using(env, container, async (sandbox) => {
    // The extension decides how a file is streamed. An image's goes as base64; one that may be text loses bytes.
    const name = `out-${crypto.randomUUID()}.png`;
    return (
      failure(await sandbox.exec(`${WRAPPER} receive ${offset} ${name}`)) ??
      new Response(await sandbox.readFileStream(`${SPOOL}/${name}`), {
        headers: { "Content-Type": "text/event-stream", "Cache-Control": "no-store" },
      })
    );
  });
}

async function using(env: Env, container: string, work: (sandbox: Sandbox) => Promise<Response>): Promise<Response> {
  const sandbox = getSandbox(env.Sandbox, container, { enableDefaultSession: false });
  try {
    return await work(sandbox);
  } catch (error) {
    if (await sandbox.isAbsent()) return refusal(410, "gone", "Its container has stopped.");
    return refusal(502, "container_error", String(error));
  }
}

function failure({ exitCode, stderr }: ExecResult): Response | null {
  if (exitCode === 0) return null;
  return exitCode === EXIT_ENDED ? refusal(410, "gone", stderr) : refusal(502, "wrapper_error", stderr);
}
