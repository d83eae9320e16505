import { DurableObject } from "cloudflare:workers";
import type { Env } from "./env";
import { GuestStream } from "./guest-stream";
import { refusal } from "./refusal";

export const ENABLE_INTERNET = false;

const WRAPPER = "/usr/local/lib/rivumi/wrapper";
const USER = "1000:1000";

/** Stored once the container has been started or destroyed, so that it never starts again. */
const USED = "used";

/** One container, which lives once, and the guest in it. */
export class SandboxContainer extends DurableObject<Env> {
  /** Held only in memory. When Cloudflare restarts this object, the guest's streams close and the sandbox is lost. */
  #guest: Promise<GuestStream> | undefined;
  #starting = false;
  #stopped: Promise<unknown> | undefined;
  #idleTimer: number | null = null;

  async start(): Promise<Response> {
    if (!this.#used) this.#guest = this.#launch();
    return this.#withGuest(async () => new Response(null, { status: 204 }));
  }

  async send(index: number, part: ArrayBuffer): Promise<Response> {
    return this.#withGuest((guest) => guest.send(index, part));
  }

  async receive(offset: number): Promise<Response> {
    return this.#withGuest((guest) => guest.receive(offset));
  }

  async destroy(): Promise<void> {
    this.ctx.storage.kv.put(USED, true);
    this.#guest = undefined;
    clearTimeout(this.#idleTimer);
    if (!this.#container.running) return;
    await this.#container.destroy();
    await this.#stopped;
  }

  /** Whether the container does not run, and never will. */
  isGone(): boolean {
    return this.#used && !this.#starting && !this.#container.running;
  }

  /** Whether a container may be running that no host can use any more. */
  isAbandoned(): boolean {
    return this.#used && !this.#guest;
  }

  async #launch(): Promise<GuestStream> {
    const { RIVUMI_BUILD, RIVUMI_GATEWAY_URL, RIVUMI_IDLE_SECONDS, RIVUMI_INSTANCE } = this.env;
    const container = this.#container;
    const image = container.images.sandbox;
    if (!image) throw new Error("wrangler.json names no image 'sandbox'.");
    this.ctx.storage.kv.put(USED, true);
    this.#starting = true;
    try {
      container.start({ image, instance: RIVUMI_INSTANCE, enableInternet: ENABLE_INTERNET });
      this.#stopped = container.monitor().catch(() => {});
      await container.setInactivityTimeout(RIVUMI_IDLE_SECONDS * 1000);
      if (RIVUMI_GATEWAY_URL) await container.interceptAllOutboundHttp(this.ctx.exports.Gateway);
      const argv = [WRAPPER, "start", RIVUMI_BUILD ?? "", RIVUMI_GATEWAY_URL ? "gateway" : "closed"];
      return new GuestStream(await container.exec(argv, { user: USER, stdin: "pipe", stdout: "pipe", stderr: "pipe" }));
    } finally {
      this.#starting = false;
    }
  }

  async #withGuest(call: (guest: GuestStream) => Promise<Response>): Promise<Response> {
    clearTimeout(this.#idleTimer);
    try {
      const guest = await this.#guest;
      if (!guest) return refusal(410, "gone", "It was destroyed, or Cloudflare restarted its Durable Object");
      return await call(guest);
    } catch (error) {
      return refusal(410, "gone", String(error));
    } finally {
      // A pending timer also keeps this object from hibernating, which would close the guest's streams.
      clearTimeout(this.#idleTimer);
      if (this.#guest !== undefined)
        this.#idleTimer = setTimeout(() => void this.destroy(), this.env.RIVUMI_IDLE_SECONDS * 1000);
    }
  }

  get #used(): boolean {
    return this.ctx.storage.kv.get(USED) !== undefined;
  }

  get #container(): Container {
    if (!this.ctx.container) throw new Error("wrangler.json gives this class no container.");
    return this.ctx.container;
  }
}
