package dev.rivumi.runtime.sandboxes;

import dev.rivumi.runtime.Environment;
import dev.rivumi.sandbox.SandboxSpec;

/** An environment together with the spec that the agent made of it. */
public record PreparedEnvironment(Environment environment, SandboxSpec agentSpec) {
    /** Only the agent's own sandbox gets what the agent asked for. */
    public SandboxSpec spec(SandboxRole role) {
        return role == SandboxRole.AGENT ? agentSpec : environment.sandbox();
    }
}
