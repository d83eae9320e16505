package dev.rivumi.examples.agent;

import dev.rivumi.agent.Agents;
import dev.rivumi.agent.CommandHook;
import dev.rivumi.agent.Decision;
import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import java.nio.file.Path;

/** Agents to give to {@code Rivumi.builder().agent(...)}. */
public final class AgentChoices {
    private AgentChoices() {}

    /** Has the bundled agent make a project's tests pass. */
    public static RunResult fix(Model model, Path project) {
        // snippet run
        Agent agent = Agents.bundled();
        try (Rivumi rivumi = Rivumi.builder().model(model).agent(agent).build()) {
            return rivumi.run(rivumi.request("Make the tests pass.")
                    .directory(project)
                    .allow("src/**")
                    .check("python3", "-m", "pytest", "-q")
                    .build());
        }
        // end snippet
    }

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
