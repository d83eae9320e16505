package dev.rivumi.agent.bundled;

import dev.rivumi.agent.loop.RunSupervisor;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.sandbox.SandboxException;
import java.time.Instant;
import java.util.Optional;

/** What the loop asks of the host, answered from the run's context. */
record ContextSupervisor(AgentContext context) implements RunSupervisor {
    @Override
    public Instant deadline() {
        return context.deadline();
    }

    @Override
    public void progress(String message) {
        context.progress(message);
    }

    @Override
    public Optional<String> review() {
        return context.review();
    }

    @Override
    public String restore(String path) {
        try {
            int count = context.restore(path).size();
            return count == 0
                    ? "Nothing was put back. Name a file that you were given. To undo a new file, delete it."
                    : "Put back " + count + (count == 1 ? " file." : " files.");
        } catch (SandboxException e) {
            return switch (e.kind()) {
                case BAD_PATH, LIMIT_EXCEEDED, FAILED ->
                    "Not all was put back. Remove what is in the way, and try again. " + e.getMessage();
                default -> throw e;
            };
        }
    }
}
