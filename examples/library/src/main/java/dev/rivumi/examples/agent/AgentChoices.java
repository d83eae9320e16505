package dev.rivumi.examples.agent;

import dev.rivumi.agent.Agents;
import dev.rivumi.agent.CommandHook;
import dev.rivumi.agent.Decision;
import dev.rivumi.runtime.Agent;
import java.nio.file.Path;

/** Agents to give to {@code Rivumi.builder().agent(...)}. */
public final class AgentChoices {
    private AgentChoices() {}

    /** Returns the bundled agent, steered away from installing packages. */
    public static Agent steered() {
        // snippet hook
        CommandHook noInstalls = (run, command) -> command.toString().contains("pip install")
                ? Decision.deny("There is no network. Use the standard library.")
                : Decision.allow();
        Agent agent = Agents.bundled().withCommandHook(noInstalls);
        // end snippet
        return agent;
    }

    /** Returns Codex, as installed by {@code npm install --prefix /opt/codex @openai/codex}. */
    public static Agent codex() {
        // snippet preset
        Agent agent = Agents.codex().installedIn(Path.of("/opt/codex"), Path.of("/opt/node"));
        // end snippet
        return agent;
    }
}
