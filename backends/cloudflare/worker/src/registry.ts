import { DurableObject } from "cloudflare:workers";
import type { WarmPool } from "@cloudflare/sandbox/bridge";
import type { Env } from "./env";

const SWEEP_EVERY_MS = 60_000;

export interface NewSandbox {
  /** The host's id, which the bridge's alphabet cannot spell. */
  id: string;
  /** Chosen by the host, so that it can repeat a request whose answer was lost. */
  container: string;
  labels: Record<string, string>;
  lifetimeMs: number;
}

export interface Entry extends NewSandbox {
  created: number;
}

type Pool = Pick<WarmPool, "configure" | "getContainer" | "lookupContainer" | "reportStopped">;

export function registry(env: Env): DurableObjectStub<Registry> {
  // The name by which the bridge finds its pool.
  return env.Registry.getByName("global-pool");
}

/**
 * Every sandbox that may exist, by its id on the bridge. It serves as the bridge's pool, because the stock pool starts
 * a container for any id that it does not know, and forgets one whose destruction failed.
 */
export class Registry extends DurableObject<Env> implements Pool {
  /** Records a sandbox, and starts nothing. Returns false if the id belongs to another container. */
  async record(key: string, sandbox: NewSandbox): Promise<boolean> {
    const entry = this.#entry(key) ?? { ...sandbox, created: Date.now() };
    if (entry.container !== sandbox.container) return false;
    this.ctx.storage.kv.put(key, entry);
    await Promise.all([this.env.Sandbox.getByName(entry.container).admit(), this.#sweepBy(expiry(entry))]);
    return true;
  }

  list(): Entry[] {
    return this.#entries().map(([, entry]) => entry);
  }

  /** Asks the container's own object, and forgets the sandbox only on its word. */
  async isGone(key: string): Promise<boolean> {
    const entry = this.#entry(key);
    if (!entry) return true;
    if (!(await this.env.Sandbox.getByName(entry.container).isGone())) return false;
    if (this.#entry(key)?.container === entry.container) this.ctx.storage.kv.delete(key);
    return true;
  }

  override async alarm(): Promise<void> {
    // One that fails stays recorded, and the next sweep tries again.
    await Promise.allSettled(
      this.#entries().map(async ([key, entry]) => {
        if (expiry(entry) <= Date.now()) await this.env.Sandbox.getByName(entry.container).destroy();
        await this.isGone(key);
      }),
    );
    const expiries = this.list().map(expiry);
    if (expiries.length > 0) await this.#sweepBy(Math.min(...expiries));
  }

  async getContainer(key: string): Promise<string> {
    const container = await this.lookupContainer(key);
    if (!container) throw new Error("There is no such sandbox.");
    return container;
  }

  async lookupContainer(key: string): Promise<string | null> {
    return this.#entry(key)?.container ?? null;
  }

  /** Ignored: the bridge reports this even when destroying failed. */
  async reportStopped(): Promise<void> {}

  /** Ignored: the host keeps the warm sandboxes. */
  async configure(): Promise<void> {}

  #entry(key: string): Entry | undefined {
    return this.ctx.storage.kv.get<Entry>(key);
  }

  #entries(): [string, Entry][] {
    return [...this.ctx.storage.kv.list<Entry>()];
  }

  async #sweepBy(time: number): Promise<void> {
    const due = Math.max(Date.now() + 1000, Math.min(time, Date.now() + SWEEP_EVERY_MS));
    await this.ctx.storage.setAlarm(Math.min(due, (await this.ctx.storage.getAlarm()) ?? due));
  }
}

function expiry(entry: Entry): number {
  return entry.created + entry.lifetimeMs;
}
