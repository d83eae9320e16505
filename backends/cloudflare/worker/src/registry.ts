import { DurableObject } from "cloudflare:workers";
import type { Env } from "./env";
import { refusal } from "./refusal";

const SWEEP_EVERY_MS = 60_000;

export interface NewSandbox {
  id: string;
  /** Chosen by the host, so that it can repeat a request whose answer was lost. */
  container: string;
  labels: Record<string, string>;
  lifetimeMs: number;
}

export interface Entry extends NewSandbox {
  created: number;
}

export function registry(env: Env): DurableObjectStub<Registry> {
  return env.Registry.getByName("registry");
}

/** Every sandbox that may exist, by its id. One is recorded before it starts, and forgotten only once it is gone. */
export class Registry extends DurableObject<Env> {
  async record(sandbox: NewSandbox): Promise<Response> {
    const known = this.find(sandbox.id);
    if (known && known.container !== sandbox.container) return refusal(409, "id_in_use", "The id is in use.");
    const most = this.env.RIVUMI_MAX_SANDBOXES;
    if (!known && this.list().length >= most) {
      return refusal(429, "full", `The deployment has ${most} sandboxes. Raise RIVUMI_MAX_SANDBOXES in wrangler.json`);
    }
    const entry = known ?? { ...sandbox, created: Date.now() };
    this.ctx.storage.kv.put(entry.id, entry);
    await this.#sweepBy(expiry(entry));
    return new Response(null, { status: 204 });
  }

  find(id: string): Entry | undefined {
    return this.ctx.storage.kv.get<Entry>(id);
  }

  list(): Entry[] {
    return [...this.ctx.storage.kv.list<Entry>()].map(([, entry]) => entry);
  }

  /** Returns whether the sandbox is gone. If a container is named, a sandbox with another one is left alone. */
  async destroy(id: string, container?: string): Promise<boolean> {
    const entry = this.find(id);
    if (!entry || (container && container !== entry.container)) return true;
    await this.env.SandboxContainer.getByName(entry.container).destroy();
    return this.#forgetIfGone(entry);
  }

  override async alarm(): Promise<void> {
    if (this.list().length === 0) return;
    // Set first, so that a sandbox whose destruction fails or hangs is tried again.
    const expiries = this.list().map(expiry);
    await this.#sweepBy(Math.min(...expiries.filter((time) => time > Date.now())));
    await Promise.allSettled(this.list().map((entry) => this.#sweep(entry)));
  }

  async #sweep(entry: Entry): Promise<void> {
    const container = this.env.SandboxContainer.getByName(entry.container);
    if (expiry(entry) <= Date.now() || (await container.isAbandoned())) await container.destroy();
    await this.#forgetIfGone(entry);
  }

  async #forgetIfGone({ id, container }: Entry): Promise<boolean> {
    if (!(await this.env.SandboxContainer.getByName(container).isGone())) return false;
    if (this.find(id)?.container === container) this.ctx.storage.kv.delete(id);
    return true;
  }

  async #sweepBy(time: number): Promise<void> {
    const due = Math.max(Date.now() + 1000, Math.min(time, Date.now() + SWEEP_EVERY_MS));
    await this.ctx.storage.setAlarm(Math.min(due, (await this.ctx.storage.getAlarm()) ?? due));
  }
}

function expiry(entry: Entry): number {
  return entry.created + entry.lifetimeMs;
}
