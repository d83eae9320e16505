package dev.rivumi.sandbox.local;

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
import dev.rivumi.sandbox.local.view.HostView;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Creates sandboxes with bubblewrap. */
final class LocalProvider implements SandboxProvider {
    static final String NAME = "local";

    /** A little under {@link #destroyTimeout()}. */
    static final Duration DESTROY_BUDGET = Duration.ofMillis(4500);

    private final Settings settings;
    private final Map<String, LocalSandbox> live = new ConcurrentHashMap<>();
    private final LayerTrial layerTrial = new LayerTrial(this);
    private @Nullable Machine machine;
    private volatile @Nullable HostView view;
    private @Nullable StateFolder state;
    private @Nullable LayerPool pool;
    private volatile boolean closed;

    LocalProvider(Settings settings) {
        this.settings = settings;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean canMount() {
        return true;
    }

    @Override
    public boolean canCopyOnWrite() {
        return layerTrial.passes();
    }

    @Override
    public Probe probe() {
        try (Sandbox sandbox = create(SandboxSpec.builder().build())) {
            CommandResult result = sandbox.run(Command.of("true").withTimeout(Duration.ofSeconds(30)));
            if (!result.succeeded()) {
                throw new SandboxException(
                        Kind.FAILED,
                        "'true' exited " + result.exitCode() + ". "
                                + result.stderr().text().strip());
            }
            return describe(sandbox.protections());
        } catch (RuntimeException e) {
            return Unavailable.probe(e);
        }
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        checkInterrupt();
        if (spec.image().isPresent()) {
            throw new SandboxException(
                    Kind.UNSUPPORTED,
                    "The local backend has no images: it shows the host's own toolchain. Use mounts, or the docker"
                            + " backend.");
        }
        StateFolder folder = state();
        LocalSandbox local =
                new LocalSandbox(machine(), view(), folder, pool(), spec, gone -> live.remove(spec.id(), gone));
        if (live.putIfAbsent(spec.id(), local) != null) {
            throw StateFolder.idInUse(spec.id());
        }
        try {
            if (closed) {
                throw new SandboxException(Kind.FAILED, "This provider is closed. Load another.");
            }
            return local.create();
        } catch (IOException | RuntimeException e) {
            RuntimeException failure = e instanceof RuntimeException known ? known : failure("create a sandbox", e);
            try {
                uninterrupted(local::destroy);
            } catch (SandboxException notDestroyed) {
                failure.addSuppressed(notDestroyed);
            }
            throw failure;
        }
    }

    @Override
    public void destroy(String id) {
        uninterrupted(() -> {
            LocalSandbox local = live.get(id);
            if (local != null) {
                local.destroy();
            } else if (Host.isLinux()) {
                destroyOrphan(id);
            }
        });
    }

    @Override
    public Optional<List<SandboxInfo>> list(Map<String, String> labels) {
        checkInterrupt();
        try {
            return Optional.of(state().all().stream()
                    .map(Footprint::info)
                    .filter(info -> info.labels().entrySet().containsAll(labels.entrySet()))
                    .toList());
        } catch (IOException e) {
            throw failure("list sandboxes", e);
        }
    }

    @Override
    public void close() {
        closed = true;
        List<SandboxException> failures = new ArrayList<>();
        for (LocalSandbox local : List.copyOf(live.values())) {
            try {
                uninterrupted(local::destroy);
            } catch (SandboxException e) {
                failures.add(e);
            }
        }
        try {
            uninterrupted(this::removeFiles);
        } catch (SandboxException e) {
            failures.add(e);
        }
        if (!failures.isEmpty()) {
            failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
            throw failures.get(0);
        }
    }

    /** Removes what is left of a sandbox that has no processes, its record last. */
    static void erase(StateFolder state, Footprint footprint, long deadline) {
        Sweeper.removeFiles(footprint, deadline);
        try {
            state.remove(footprint);
        } catch (IOException e) {
            throw failure("remove the record of " + footprint.info().id(), e);
        }
    }

    private synchronized void removeFiles() {
        try {
            if (state != null && state.wasUsed()) {
                pool().close();
                state.close();
            }
        } catch (IOException e) {
            throw failure("remove its layers and its launcher", e);
        }
    }

    private void destroyOrphan(String id) {
        long deadline = System.nanoTime() + DESTROY_BUDGET.toNanos();
        try {
            state().find(id).ifPresent(footprint -> {
                Sweeper.killProcesses(footprint, deadline);
                erase(state(), footprint, deadline);
                pool().sweep();
            });
        } catch (IOException e) {
            throw failure("read the record of " + id, e);
        }
    }

    private synchronized StateFolder state() {
        if (!Host.isLinux()) {
            throw Unavailable.because(
                    "The local backend needs Linux, and this is " + System.getProperty("os.name") + ".",
                    "Use the docker backend.");
        }
        try {
            state = state != null ? state : new StateFolder(settings.state(), Host.uid());
            return state;
        } catch (IOException e) {
            throw failure("tell which user it runs as", e);
        }
    }

    private synchronized LayerPool pool() {
        pool = pool != null ? pool : new LayerPool(state(), LayerPool.Bounds.DEFAULT);
        return pool;
    }

    private synchronized Machine machine() {
        try {
            machine = machine != null ? machine : Machine.inspect(settings);
            return machine;
        } catch (IOException e) {
            throw failure("inspect this machine", e);
        }
    }

    private HostView view() {
        HostView known = view;
        try {
            known = known != null && known.isCurrent() ? known : new HostView();
            view = known;
            return known;
        } catch (IOException e) {
            throw failure("find this machine's toolchains", e);
        }
    }

    private static Probe describe(Set<Protection> inForce) {
        Set<Protection> missing = EnumSet.allOf(Protection.class);
        missing.removeAll(inForce);
        if (missing.isEmpty()) {
            return Probe.usable(inForce);
        }
        List<String> remedies = new ArrayList<>();
        if (missing.contains(Protection.MEMORY_LIMIT) || missing.contains(Protection.CPU_LIMIT)) {
            remedies.add(
                    "For the kernel's limits, let this process create cgroups: run it as a systemd service with Delegate=yes and"
                            + " DelegateSubgroup=main, or name a delegated cgroup in the 'cgroup' setting.");
        }
        if (missing.contains(Protection.LANDLOCK) || missing.contains(Protection.SECCOMP)) {
            remedies.add("For Landlock and seccomp, run Linux 5.13 or newer with landlock in its lsm= list.");
        }
        return Probe.usable(
                inForce,
                "Not in force here: "
                        + String.join(", ", missing.stream().map(Protection::id).toList()) + ".",
                String.join(" ", remedies));
    }

    /** Destroying is quick and bounded, and half of it would leave an orphan, so an interrupt waits for its end. */
    private static void uninterrupted(Runnable destruction) {
        boolean interrupted = Thread.interrupted();
        try {
            destruction.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void checkInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new SandboxException(Kind.INTERRUPTED, "Interrupted before the local backend could act.");
        }
    }

    private static SandboxException failure(String action, Exception cause) {
        Kind kind = Thread.currentThread().isInterrupted() ? Kind.INTERRUPTED : Kind.FAILED;
        return new SandboxException(kind, "The local backend cannot " + action + ": " + cause + ".", cause);
    }
}
