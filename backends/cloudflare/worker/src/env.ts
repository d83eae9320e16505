import type { Registry } from "./registry";
import type { Sandbox } from "./sandbox";

export interface Env {
  Sandbox: DurableObjectNamespace<Sandbox>;
  Registry: DurableObjectNamespace<Registry>;
  /** A secret. Without it, the Worker refuses every request. */
  SANDBOX_API_KEY?: string;
  /** What `build-id` printed for the deployed sources. */
  RIVUMI_BUILD?: string;
  /** The one URL that containers may reach. */
  RIVUMI_GATEWAY_URL?: string;
}
