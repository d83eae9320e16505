/** The deployed Worker, unchanged, but for `ctx.container`: the platform folder stands in for Cloudflare's containers. */
import type { Env } from "../src/env";
import worker, { Sandbox as DeployedSandbox } from "../src/index";

export { ContainerProxy, Registry } from "../src/index";

interface StandInEnv extends Env {
  PLATFORM: Fetcher;
  DEPLOYMENT: string;
  /** Fields of the class to change, as an operator might. */
  FIELDS: Partial<DeployedSandbox>;
}

const OUTBOUND = /^\/stand-in\/outbound\/(\w+)$/;

class StandInContainer {
  running = false;
  interceptor: Fetcher | undefined;
  #started: Promise<unknown> = Promise.resolve();
  #exit: Promise<void> = Promise.resolve();

  constructor(
    private readonly env: StandInEnv,
    private readonly id: string,
  ) {}

  admission(): Promise<void> {
    return this.#call("admit");
  }

  start(options: ContainerStartupOptions): void {
    this.running = true;
    this.#started = this.#call("start", { ...options, deployment: this.env.DEPLOYMENT });
    this.#exit = this.#started
      .then(() => this.#call("wait"))
      .then(() => {
        this.running = false;
      });
  }

  monitor(): Promise<void> {
    return this.#exit;
  }

  async destroy(): Promise<void> {
    await this.#started;
    await this.#call("destroy");
    this.running = false;
  }

  async interceptAllOutboundHttp(interceptor: Fetcher): Promise<void> {
    this.interceptor = interceptor;
  }

  getTcpPort(): Pick<Fetcher, "fetch"> {
    return {
      fetch: async (url, init) => {
        await this.#started;
        const target = `http://platform/containers/${this.id}/port${new URL(String(url)).pathname}`;
        const response = await this.env.PLATFORM.fetch(new Request(target, init));
        if (response.status === 502) throw new Error("Network connection lost.");
        return response;
      },
    };
  }

  async #call(action: string, body: object = {}): Promise<void> {
    const url = `http://platform/containers/${this.id}/${action}`;
    const response = await this.env.PLATFORM.fetch(url, { method: "POST", body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
  }
}

export class Sandbox extends DeployedSandbox {
  readonly #container: StandInContainer;

  constructor(ctx: DurableObjectState<object>, env: StandInEnv) {
    const container = new StandInContainer(env, ctx.id.toString());
    super(Object.defineProperty(ctx, "container", { value: container }), env);
    this.#container = container;
    Object.assign(this, env.FIELDS);
  }

  override async admit(): Promise<void> {
    await this.#container.admission();
    super.admit();
  }

  async leave(request: Request): Promise<Response> {
    return this.#container.interceptor?.fetch(request) ?? new Response("No way out.", { status: 520 });
  }
}

// Outbound handlers are registered by the name of the class.
Object.defineProperty(Sandbox, "name", { value: DeployedSandbox.name });

export default {
  async fetch(request: Request, env: StandInEnv, ctx: ExecutionContext): Promise<Response> {
    const id = OUTBOUND.exec(new URL(request.url).pathname)?.[1];
    if (!id) return worker.fetch(request, env, ctx);
    const sandboxes = env.Sandbox as unknown as DurableObjectNamespace<Sandbox>;
    const outbound = new Request(request.headers.get("Stand-In-Url") ?? "", request);
    return sandboxes.get(sandboxes.idFromString(id)).leave(outbound);
  },
};
