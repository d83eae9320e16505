package dev.rivumi.sandbox.guest.backend;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The skeleton of a backend, which says only how to {@linkplain #start start}, {@linkplain #find list} and {@linkplain
 * #destroyLeftover destroy}. This class keeps the live sandboxes, refuses an id in use, rolls a failed start back, and
 * on closing destroys all at once and reports every failure. It may call a backend's methods from many threads.
 */
public abstract class GuestProvider implements SandboxProvider {
    private final String name;
    private final Map<String, Launch> live = new ConcurrentHashMap<>();
    private volatile boolean closed;

    /** Takes the name of the backend's factory. */
    protected GuestProvider(String name) {
        this.name = name;
    }

    /** Starts the guest, and returns what the launch's connector makes of it. After a failure its removals run. */
    protected abstract Sandbox start(Launch launch) throws IOException;

    /**
     * Destroys a sandbox that this provider does not hold, such as a dead host's, and returns once it is confirmed gone.
     *
     * @param id up to 48 lower-case letters, digits and inner hyphens. An unknown one is gone already.
     */
    protected abstract void destroyLeftover(String id, Deadline deadline) throws IOException;

    /**
     * Returns the sandboxes of every process, or by default nothing, for a backend that cannot list.
     *
     * @param labels may narrow the search; what lacks one of them is dropped afterwards
     */
    protected Optional<List<SandboxInfo>> find(Map<String, String> labels) throws IOException {
        return Optional.empty();
    }

    /** Frees what the provider itself holds, after its sandboxes. It runs at every {@link #close}. */
    protected void release() throws IOException {}

    /** Returns whether {@link #start} honours a spec's image. By default a spec that names one is refused. */
    protected boolean hasImages() {
        return false;
    }

    /** Returns, in whole sentences, how to get the protections that a trial sandbox lacked. By default it is empty. */
    protected String remedyFor(Set<Protection> missing) {
        return "";
    }

    /** Returns what to throw when the backend cannot do something, such as "list sandboxes". It quotes the cause. */
    protected SandboxException failure(String action, IOException cause) {
        Kind kind = Thread.currentThread().isInterrupted() ? Kind.INTERRUPTED : Kind.FAILED;
        return new SandboxException(kind, "The " + name + " backend cannot " + action + ": " + cause + ".", cause);
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public Probe probe() {
        return tryOut(SandboxSpec.builder().build(), Command.of("true"), "Check the backend's settings.");
    }

    /**
     * Probes by running a command in a trial sandbox.
     *
     * @param advice the remedy for a failure that has none of its own
     */
    protected final Probe tryOut(SandboxSpec spec, Command command, String advice) {
        try (Sandbox sandbox = create(spec)) {
            CommandResult result = sandbox.run(command.withTimeout(Duration.ofSeconds(30)));
            if (!result.succeeded()) {
                throw new SandboxException(
                        Kind.FAILED,
                        "It starts but cannot run commands: one exited " + result.exitCode() + ". "
                                + result.stderr().text().strip());
            }
            return describe(sandbox.protections());
        } catch (RuntimeException e) {
            return Probe.failed(e, advice);
        }
    }

    @Override
    public final Sandbox create(SandboxSpec spec) {
        Interrupts.check();
        checkSupported(spec);
        Launch launch = new Launch(this, spec);
        if (live.putIfAbsent(spec.id(), launch) != null) {
            throw Launch.idInUse(spec.id());
        }
        try {
            // Only now, so that a close either finds this launch or is seen by it.
            if (closed) {
                throw new SandboxException(Kind.FAILED, "This provider is closed. Load another.");
            }
            return launch.finish(start(launch));
        } catch (IOException e) {
            throw rollBack(launch, failure("create a sandbox", e));
        } catch (RuntimeException e) {
            throw rollBack(launch, e);
        } catch (Error e) {
            throw rollBack(launch, e);
        }
    }

    @Override
    public final void destroy(String id) {
        Interrupts.despite(() -> {
            Launch own = live.get(id);
            try {
                if (own != null) {
                    own.destroy();
                } else if (id.matches("[a-z0-9]([a-z0-9-]{0,46}[a-z0-9])?")) {
                    destroyLeftover(id, destroyDeadline());
                }
            } catch (IOException e) {
                throw failure("destroy sandbox " + id, e);
            }
        });
    }

    /** What is listed gets reaped, so the backend's own filter is not taken on trust. */
    @Override
    public final Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        Interrupts.check();
        try {
            return find(labels)
                    .map(found -> found.stream()
                            .filter(info -> info.labels().entrySet().containsAll(labels.entrySet()))
                            .toList());
        } catch (IOException e) {
            throw failure("list sandboxes", e);
        }
    }

    /** Throws the first failure, with the others suppressed in it. */
    @Override
    public final void close() {
        closed = true;
        List<RuntimeException> failures = ParallelDestruction.destroyAll(List.copyOf(live.values()), destroyTimeout());
        Interrupts.despite(() -> {
            try {
                release();
            } catch (IOException e) {
                failures.add(failure("free what it holds", e));
            } catch (RuntimeException e) {
                failures.add(e);
            }
        });
        if (!failures.isEmpty()) {
            failures.stream().distinct().skip(1).forEach(failures.get(0)::addSuppressed);
            throw failures.get(0);
        }
    }

    /** A little early, so that the backend's own account of a failure is in time. */
    Deadline destroyDeadline() {
        Duration timeout = destroyTimeout();
        return Deadline.after(timeout.minusMillis(Math.min(1000, timeout.toMillis() / 10)));
    }

    void forget(Launch gone) {
        live.remove(gone.spec().id(), gone);
    }

    private void checkSupported(SandboxSpec spec) {
        if (!spec.mounts().isEmpty() && !canMount()) {
            throw SandboxException.withRemedy(
                    Kind.UNSUPPORTED,
                    "The " + name + " backend mounts nothing from the host.",
                    "Put the files in the image, or use the local backend.");
        }
        if (spec.image().isPresent() && !hasImages()) {
            throw SandboxException.withRemedy(
                    Kind.UNSUPPORTED,
                    "The " + name + " backend has no images to choose from.",
                    "Name none, or use the docker backend.");
        }
    }

    private Probe describe(Set<Protection> inForce) {
        Set<Protection> missing = EnumSet.allOf(Protection.class);
        missing.removeAll(inForce);
        String ids = missing.stream().map(Protection::id).collect(Collectors.joining(", "));
        return missing.isEmpty()
                ? Probe.usable(inForce)
                : Probe.usable(inForce, "Not in force here: " + ids + ".", remedyFor(missing));
    }

    private static <T extends Throwable> T rollBack(Launch launch, T failure) {
        try {
            launch.destroy();
        } catch (RuntimeException notDestroyed) {
            failure.addSuppressed(notDestroyed);
        }
        return failure;
    }
}
