import { env } from "cloudflare:workers";
import { Sandbox as StockSandbox } from "@cloudflare/sandbox";
import type { Env } from "./env";
import { forwardToGateway } from "./gateway";
import { refusal } from "./refusal";

const PHASE = "rivumi:phase";
const gatewayUrl = (env as Env).RIVUMI_GATEWAY_URL;

type Phase = "admitted" | "started" | "ended";

export interface Egress {
  internet: boolean;
  hosts: string[];
  gatewayUrl: string | null;
}

/** One container, without internet access. The stock class starts a new one whenever it has none; this one lives once. */
export class Sandbox extends StockSandbox<Env> {
  override enableInternet = false;
  /** A live host always has a request open, so this only ends the containers of a host that died. */
  override sleepAfter: string | number = "2m";

  /** Calls to the container in progress. Any of them may be starting it. */
  #calls = 0;

  /** Lets the next call start the container. */
  admit(): void {
    if (!this.#phase) this.#phase = "admitted";
  }

  /** Whether the container is not running, and no call can start it. */
  isAbsent(): boolean {
    return !this.#usable && !this.#running && this.#calls === 0;
  }

  /** Whether it is absent for good. One without a phase may yet be admitted. */
  isGone(): boolean {
    return this.#phase !== undefined && this.isAbsent();
  }

  egress(): Egress {
    return { internet: this.enableInternet, hosts: this.allowedHosts ?? [], gatewayUrl: gatewayUrl || null };
  }

  override async containerFetch(...call: Parameters<StockSandbox["containerFetch"]>): Promise<Response> {
    if (!this.#usable) return refusal(410, "gone", "The sandbox has ended.");
    this.#calls++;
    try {
      return await super.containerFetch(...call);
    } finally {
      this.#calls--;
      // It was destroyed while this call was starting it.
      if (this.#phase === "ended" && this.#running) await this.destroy();
    }
  }

  override async onStart(): Promise<void> {
    if (this.#phase === "admitted") this.#phase = "started";
    await super.onStart();
  }

  override async onActivityExpired(): Promise<void> {
    await this.destroy();
  }

  override async destroy(): Promise<void> {
    this.#phase = "ended";
    await super.destroy();
  }

  get #usable(): boolean {
    return this.#phase === "admitted" || (this.#phase === "started" && this.#running);
  }

  get #running(): boolean {
    return this.ctx.container?.running === true;
  }

  get #phase(): Phase | undefined {
    return this.ctx.storage.kv.get<Phase>(PHASE);
  }

  set #phase(phase: Phase) {
    this.ctx.storage.kv.put(PHASE, phase);
  }
}

if (gatewayUrl) {
  Sandbox.outbound = (request: Request): Promise<Response> => forwardToGateway(request, gatewayUrl);
}
