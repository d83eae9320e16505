package dev.rivumi.runtime.sandboxes;

import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.internal.ForwardingSandbox;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sandbox as the runtime lends it out. It adds the environment's variables to each command, can be taken back, and
 * knows how long it has been idle. Closing it does not destroy the sandbox. Thread-safe.
 */
public class SandboxView extends ForwardingSandbox {
    private final Map<String, String> variables;
    private final IdleTimer idleTimer;
    private final CompletableFuture<Void> end = new CompletableFuture<>();
    private @Nullable String withdrawn;

    SandboxView(Sandbox sandbox, Map<String, String> variables) {
        this(sandbox, variables, new IdleTimer(AwakeClock::nanoTime));
    }

    protected SandboxView(Sandbox sandbox, Map<String, String> variables, IdleTimer idleTimer) {
        super(sandbox);
        this.idleTimer = idleTimer;
        this.variables = variables;
    }

    public SandboxView(Sandbox sandbox) {
        this(sandbox, Map.of());
    }

    /** Makes every later call fail with this message, unless it has been withdrawn already. */
    public synchronized boolean withdraw(String why) {
        boolean first = withdrawn == null;
        if (first) {
            withdrawn = why;
            end.complete(null);
        }
        return first;
    }

    protected synchronized boolean isWithdrawn() {
        return withdrawn != null;
    }

    /** Completes after it has been withdrawn, and never under its lock. */
    public CompletionStage<Void> onEnd() {
        return end.thenRunAsync(() -> {});
    }

    @Override
    public CommandResult run(Command command) {
        return super.run(withVariables(command));
    }

    @Override
    public RunningCommand start(Command command) {
        return new IdleTimedCommand(super.start(withVariables(command)), idleTimer);
    }

    @Override
    public PortConnection connect(int port) {
        return new IdleTimedConnection(super.connect(port), idleTimer);
    }

    @Override
    public InputStream open(String path, long maxBytes) {
        return idleTimer.of(super.open(path, maxBytes));
    }

    @Override
    public void close() {}

    private Command withVariables(Command command) {
        Command extended = command;
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            if (!command.variables().containsKey(variable.getKey())) {
                extended = extended.withVariable(variable.getKey(), variable.getValue());
            }
        }
        return extended;
    }

    @Override
    protected <T> T call(Supplier<T> work) {
        return idleTimer.during(() -> {
            checkLent();
            return work.get();
        });
    }

    protected synchronized void checkLent() {
        if (withdrawn != null) {
            throw new SandboxException(SandboxException.Kind.GONE, withdrawn);
        }
    }
}
