/**
 * Runs inside a container in place of Cloudflare's command server, which is not on npm. It keeps the recorded quirks:
 * output passes through a text decoder, streamed commands ignore their timeout and outlive their client, a child that
 * holds the output open holds the stream open, and commands are logged.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { connect, createServer } from "node:net";
import { dirname } from "node:path";
import { pipeline } from "node:stream";
import { json } from "node:stream/consumers";
import { fileEvents } from "./file-stream";
import { reply, serve } from "./http";

const MAX_WRITE_CHARACTERS = 16 << 20;
const STREAMS = ["stdout", "stderr"] as const;

type Stream = (typeof STREAMS)[number];

interface Call {
  command: string;
  cwd?: string;
  path: string;
  content: string;
  encoding?: BufferEncoding;
}

async function execute({ command, cwd }: Call, onOutput: (stream: Stream, data: string) => void): Promise<number> {
  console.log(`exec ${command}`);
  const child = spawn("/bin/bash", ["-c", command], { cwd, stdio: ["ignore", "pipe", "pipe"], detached: true });
  for (const stream of STREAMS) {
    const decoder = new TextDecoder();
    child[stream].on("data", (bytes: Buffer) => {
      const data = decoder.decode(bytes, { stream: true });
      if (data) onOutput(stream, data);
    });
  }
  const [exitCode] = (await once(child, "close")) as [number | null];
  return exitCode ?? 137;
}

function openEvents(response: ServerResponse): (event: object) => void {
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  return (event) => response.write(`data: ${JSON.stringify(event)}\n\n`);
}

const ROUTES: Record<string, (call: Call, response: ServerResponse) => Promise<void> | void> = {
  async "/api/execute"(call, response) {
    const output = { stdout: "", stderr: "" };
    const exitCode = await execute(call, (stream, data) => {
      output[stream] += data;
    });
    reply(response, 200, { success: exitCode === 0, exitCode, ...output, command: call.command });
  },

  async "/api/execute/stream"(call, response) {
    const write = openEvents(response);
    const send = (event: object): void => write({ ...event, timestamp: new Date().toISOString() });
    send({ type: "start", command: call.command });
    await execute(call, (type, data) => send({ type, data })).then(
      (exitCode) => send({ type: "complete", exitCode }),
      (error: unknown) => send({ type: "error", error: String(error) }),
    );
    response.end();
  },

  async "/api/write"({ path, content, encoding }, response) {
    if (content.length > MAX_WRITE_CHARACTERS) throw new Error("The message is too large.");
    console.log(`write ${path}`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, content, { encoding: encoding ?? "utf-8", mode: 0o644 });
    reply(response, 200, { success: true, path });
  },

  "/api/read/stream"({ path }, response) {
    const send = openEvents(response);
    for (const event of fileEvents(path)) send(event);
    response.end();
  },
};

async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const route = ROUTES[request.url ?? ""];
  if (route) await route((await json(request)) as Call, response);
  else reply(response, 200, { success: true, version: "0.12.10" });
}

await serve({ host: "127.0.0.1", port: 3000 }, handle);
await serve({ path: "/run/platform/in" }, handle);
// Where the platform would intercept outgoing HTTP. The image's /etc/hosts and /etc/services lead here.
const wayOut = createServer((socket) => pipeline(socket, connect("/run/platform/out"), socket, () => {}));
await once(wayOut.listen(8080, "127.0.0.1"), "listening");
console.log("ready");
