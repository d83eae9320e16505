import type { Registry } from "./registry";
import type { SandboxContainer } from "./sandbox-container";

export interface Env {
  SandboxContainer: DurableObjectNamespace<SandboxContainer>;
  Registry: DurableObjectNamespace<Registry>;
  /** A secret. Without it, the Worker refuses every request. */
  SANDBOX_API_KEY?: string;
  /** What `build-id` printed for the deployed sources. */
  RIVUMI_BUILD?: string;
  /** The one URL that containers may reach. */
  RIVUMI_GATEWAY_URL?: string;
  RIVUMI_INSTANCE: NonNullable<ContainerStartupOptions["instance"]>;
  RIVUMI_MAX_SANDBOXES: number;
  /** A live host always has a request open, so this only ends the containers of a host that died. */
  RIVUMI_IDLE_SECONDS: number;
}

declare global {
  namespace Cloudflare {
    interface GlobalProps {
      mainModule: typeof import("./index");
    }
  }
}
