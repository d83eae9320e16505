package dev.rivumi.runtime.sandboxes;

import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.TunnelTarget;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A sandbox as the runtime lends it out. It adds the environment's variables to each command, can be taken back, and
 * knows how long it has been idle. Closing it does not destroy the sandbox. Thread-safe.
 */
public class SandboxView implements Sandbox {
    private final Sandbox sandbox;
    private final Map<String, String> variables;
    private final IdleTimer idleTimer;
    private final CompletableFuture<Void> end = new CompletableFuture<>();
    private @Nullable String withdrawn;

    SandboxView(Sandbox sandbox, Map<String, String> variables) {
        this(sandbox, variables, new IdleTimer(AwakeClock::nanoTime));
    }

    protected SandboxView(Sandbox sandbox, Map<String, String> variables, IdleTimer idleTimer) {
        this.idleTimer = idleTimer;
        this.sandbox = sandbox;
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

    @Override
    public String id() {
        return sandbox.id();
    }

    /** Completes after it has been withdrawn, and never under its lock. */
    public CompletionStage<Void> onEnd() {
        return end.thenRunAsync(() -> {});
    }

    @Override
    public Set<Protection> protections() {
        return sandbox.protections();
    }

    @Override
    public Optional<String> imageDigest() {
        return sandbox.imageDigest();
    }

    @Override
    public Optional<String> exactImage() {
        return sandbox.exactImage();
    }

    @Override
    public Optional<URI> gatewayUrl() {
        return sandbox.gatewayUrl();
    }

    @Override
    public boolean canTunnel() {
        return sandbox.canTunnel();
    }

    @Override
    public CommandResult run(Command command) {
        return call(() -> sandbox.run(withVariables(command)));
    }

    @Override
    public RunningCommand start(Command command) {
        return new IdleTimedCommand(call(() -> sandbox.start(withVariables(command))), idleTimer);
    }

    @Override
    public PortConnection connect(int port) {
        return new IdleTimedConnection(call(() -> sandbox.connect(port)), idleTimer);
    }

    @Override
    public boolean canConnect() {
        return sandbox.canConnect();
    }

    @Override
    public void write(String path, InputStream content) {
        execute(() -> sandbox.write(path, content));
    }

    @Override
    public InputStream open(String path, long maxBytes) {
        return idleTimer.of(call(() -> sandbox.open(path, maxBytes)));
    }

    @Override
    public void write(Iterable<SandboxFile> files) {
        execute(() -> sandbox.write(files));
    }

    @Override
    public void read(Collection<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) {
        execute(() -> sandbox.read(paths, maxBytesEach, consumer));
    }

    @Override
    public List<FileInfo> walk(String folder, Predicate<String> enter, int maxEntries) {
        return call(() -> sandbox.walk(folder, enter, maxEntries));
    }

    @Override
    public void stream(Collection<String> paths, long maxBytesEach, ContentConsumer consumer) {
        execute(() -> sandbox.stream(paths, maxBytesEach, consumer));
    }

    @Override
    public List<FileInfo> walkChanges(Predicate<String> enter, int maxEntries) {
        return call(() -> sandbox.walkChanges(enter, maxEntries));
    }

    @Override
    public void killAll() {
        execute(sandbox::killAll);
    }

    @Override
    public InetSocketAddress tunnel(TunnelTarget target) {
        return call(() -> sandbox.tunnel(target));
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

    private void execute(Runnable action) {
        call(() -> {
            action.run();
            return true;
        });
    }

    private <T> T call(Supplier<T> call) {
        return idleTimer.during(() -> {
            checkLent();
            return call.get();
        });
    }

    protected synchronized void checkLent() {
        if (withdrawn != null) {
            throw new SandboxException(SandboxException.Kind.GONE, withdrawn);
        }
    }
}
