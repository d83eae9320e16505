// The official client against `rivumi mcp` on the real local backend. RIVUMI names the launcher.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { getDefaultEnvironment, StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const rivumi = process.env.RIVUMI;
const env = { ...getDefaultEnvironment() };
for (const name of ["JAVA_HOME", "XDG_CACHE_HOME"]) if (process.env[name]) env[name] = process.env[name];
const home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "rivumi-mcp-")));
after(() => fs.rmSync(home, { recursive: true }));

function write(name, content) {
  const file = path.join(home, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content, { mode: 0o600 });
  return file;
}

const textOf = (result) => result.content.flatMap((part) => part.text ?? []).join("\n");

describe("with folders and a model", () => {
  const project = path.join(home, "project");
  const client = new Client({ name: "test", version: "1" });
  const protocolErrors = [];
  // The agent is a shell that runs its task, so nothing calls this.
  const model = createServer((_, response) => response.writeHead(500).end());

  const call = (name, args) => client.callTool({ name, arguments: args }, undefined, { timeout: 300_000 });
  const ask = async (name, args) => textOf(await call(name, args));
  const submit = async (args) => (await ask("submit_run", args)).match(/^Submitted as (\S+)$/)[1];
  async function follow(id) {
    for (;;) {
      const result = await call("follow_run", { run_id: id });
      if (!textOf(result).startsWith("The run is")) return result;
    }
  }

  before(async () => {
    await once(model.listen(0, "127.0.0.1"), "listening");
    write("project/note.txt", "old\n");
    write("project/model.txt", "made-up-provider-key");
    write("project-private/secret.txt", "private\n");
    fs.symlinkSync("../project-private", path.join(project, "link"));
    write("repository/part/note.txt", "part\n");
    execFileSync("git", ["init", "-q", path.join(home, "repository")]);
    write("pointer/.git", `gitdir: ${home}/repository/.git\n`);
    const url = `http://127.0.0.1:${model.address().port}/v1`;
    const config = write(
      "project/rivumi.yaml",
      `models: [{name: m, api: openai, key-file: "${project}/model.txt", base-url: "${url}"}]`,
    );
    const folders = [project, `${home}/repository/part`, `${home}/pointer`].flatMap((folder) => ["--dir", folder]);
    const options = ["--config", config, "--allow-check", "grep -q new note.txt"];
    const args = ["mcp", ...folders, ...options, "--", "sh", "-c", '. "$RIVUMI_TASK_FILE"'];
    client.onerror = (error) => protocolErrors.push(error);
    await client.connect(new StdioClientTransport({ command: rivumi, args, env }), { timeout: 300_000 });
  });

  after(async () => {
    model.close();
    await client.close();
    assert.deepEqual(protocolErrors, []);
  });

  test("Python keeps its variables and returns a plot", async () => {
    await call("run_python", { code: "x = 41" });
    assert.equal(await ask("run_python", { code: "x + 1" }), "42");
    const plot = await call("run_python", { code: "import matplotlib.pyplot as plt; plt.plot([1, x])" });
    assert.equal(plot.content[1].mimeType, "image/png");
    assert.equal(Buffer.from(plot.content[1].data, "base64").toString("latin1", 1, 4), "PNG");
    assert.equal((await call("run_python", { code: "1 / 0" })).isError, true);
  });

  test("files and commands work, also in parallel", async () => {
    const words = Array.from({ length: 20 }, (_, i) => `<${i}>`);
    await call("write_file", { path: "é.txt", content: words.join("") });
    await Promise.all(words.map((word) => call("replace_text", { path: "é.txt", old_text: word, new_text: "✓" })));
    assert.equal(await ask("start_command", { command: "cat é.txt" }), "Started with id 1.");
    assert.equal(await ask("read_command", { id: 1, wait_seconds: 60 }), `Exit code 0.\n${"✓".repeat(20)}`);
  });

  test("a cancelled call is stopped, and Python keeps its variables", async () => {
    const cancel = async (name, args, marker) => {
      const stop = new AbortController();
      const waiting = client.callTool({ name, arguments: args }, undefined, { signal: stop.signal });
      await call("run_command", { command: `until [ -e ${marker} ]; do sleep 0.1; done` });
      stop.abort();
      await assert.rejects(waiting);
    };
    await cancel("run_command", { command: "flock lock sh -c 'touch locked; sleep 600'", timeout_seconds: 600 }, "locked");
    assert.equal(await ask("run_command", { command: "flock lock true" }), "Exit code 0.");
    const cell = "import time; kept = 7; open('asleep', 'w').close(); time.sleep(600)";
    await cancel("run_python", { code: cell, timeout_seconds: 600 }, "asleep");
    assert.equal(await ask("run_python", { code: "kept" }), "7");
  });

  test("a flood of output is cut", async () => {
    assert.ok((await ask("run_command", { command: "yes | head -c 50000000" })).length < 25_000);
  });

  test("a run returns a checked patch, sees no key, and leaves the folder alone", async () => {
    const names = fs.readdirSync(project);
    const task = "echo new > note.txt; ls; cat link/secret.txt; true";
    const result = await follow(await submit({ task, checks: ["grep -q new note.txt"] }));
    assert.match(result.content[0].text, /\| note.txt.*completed: verified/s);
    assert.doesNotMatch(result.content[0].text, /\| (rivumi.yaml|model.txt|private)/);
    assert.match(result.content[1].text, /^diff --git a\/note.txt.*-old\n\+new\n$/s);
    assert.deepEqual(fs.readdirSync(project), names);
    assert.equal(fs.readFileSync(`${project}/note.txt`, "utf8"), "old\n");
  });

  test("a long patch comes in pages", async () => {
    const id = await submit({ task: "seq 12000 > many.txt" });
    const first = await follow(id);
    const offset = Number(first.content[2].text.match(/patch_offset (\d+)/)[1]);
    const patch = first.content[1].text + (await ask("follow_run", { run_id: id, patch_offset: offset }));
    assert.ok(patch.endsWith(Array.from({ length: 12000 }, (_, i) => `+${i + 1}\n`).join("")));
    assert.deepEqual((await call("follow_run", { run_id: id, patch_offset: 3e9 })).content, []);
  });

  test("a run can be followed and cancelled", async () => {
    const id = await submit({ task: "sleep 600", allow: [] });
    assert.match(await ask("follow_run", { run_id: id, wait_seconds: 0 }), /^The run is (queued|running)/);
    await call("cancel_run", { run_id: id });
    assert.match(textOf(await follow(id)), /^cancelled/m);
    assert.match(await ask("cancel_run", { run_id: "another" }), /no run with that id/);
  });

  test("only the named folders are read", async () => {
    for (const folder of ["..", "../project-private", "link", `${home}/project-private`, `${home}/none`, "a\0"]) {
      assert.match(await ask("submit_run", { task: "true", folder }), /no folder that this server may read/);
    }
    for (const folder of [`${home}/repository/part`, `${home}/pointer`]) {
      assert.match(await ask("submit_run", { task: "true", folder }), /git repository outside/);
    }
    assert.equal((await call("submit_run", { task: "true", checks: ["make install"] })).isError, true);
    assert.equal((await call("submit_run", { task: "true", allow: "**" })).isError, true);
  });
});

test("without a model it serves the sandbox, outlives a bad line, and cleans up when its input ends", async (t) => {
  // A preset is for runs, and must not cost the client its sandbox.
  const config = write("preset.yaml", "environments: {default: {setup: {preset: pip}}}");
  const server = spawn(rivumi, ["mcp", "--config", config], { env, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => server.kill());
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const reply = async () => JSON.parse((await lines.next()).value);
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const command = (id, name, command) => send({ id, method: "tools/call", params: { name, arguments: { command } } });
  const marker = `sleep 600.${process.pid}`;
  const isRunning = () => execFileSync("ps", ["-eo", "args"], { encoding: "utf8" }).includes(marker);

  const clientInfo = { name: "test", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  assert.equal((await reply()).result.serverInfo.name, "rivumi");
  send({ method: "notifications/initialized" });
  server.stdin.write("{ not json\n");
  assert.equal((await reply()).error.code, -32700);
  send({ id: 2, method: "tools/list" });
  const names = (await reply()).result.tools.map((tool) => tool.name);
  assert.ok(names.includes("run_python") && !names.includes("submit_run"));
  command(3, "run_command", marker);
  command(4, "run_command", "until grep -qa 'sleep.600[.]' /proc/*/cmdline; do sleep 0.1; done");
  assert.equal((await reply()).id, 4);
  assert.ok(isRunning());

  server.stdin.end();

  assert.deepEqual(await once(server, "exit"), [0, null]);
  assert.ok(!isRunning());
});

test("a store inside a named folder is refused", () => {
  const args = ["mcp", "--dir", home, "--state", `${home}/state`];
  assert.throws(() => execFileSync(rivumi, args, { env, input: "", stdio: "pipe" }), /Keep the store elsewhere/);
  assert.ok(!fs.existsSync(`${home}/state`));
});
