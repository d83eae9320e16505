package dev.rivumi.agent.bundled;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.loop.RunSupervisor;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.sandbox.CommandResult;
import java.time.Duration;
import java.time.Instant;

/** The host's end of the lines that it exchanges with the loop in the sandbox. */
final class LoopConnection {
    private final RunSupervisor supervisor;
    private final InputLines input;
    private volatile JsonValue last = JsonValue.NULL;

    LoopConnection(RunSupervisor supervisor, InputLines input) {
        this.supervisor = supervisor;
        this.input = input;
    }

    /** Adds the time that is left, because a sandbox may have a clock of its own. */
    void send(JsonValue line) {
        input.add(line.with(
                "millisLeft",
                Duration.between(Instant.now(), supervisor.deadline()).toMillis()));
    }

    void receive(JsonValue line) {
        if (line.get("progress").isString()) {
            supervisor.progress(line.get("progress").text());
        } else if (line.get("review").isString()) {
            send(JsonValue.object().with("reply", supervisor.review().orElse("")));
        } else if (line.get("restore").isString()) {
            send(JsonValue.object()
                    .with("reply", supervisor.restore(line.get("restore").text())));
        } else if (line.get("time").isString()) {
            send(JsonValue.object().with("reply", ""));
        } else {
            last = line;
        }
    }

    AgentOutcome outcome(CommandResult result) {
        JsonValue said = last;
        return result.succeeded() && said.get("gaveUp").isString()
                ? AgentOutcome.gaveUp(said.get("gaveUp").text())
                : AgentOutcome.of(
                        result.exitCode(),
                        "",
                        result.stderr().text(),
                        said.get("answer").text());
    }
}
