package dev.rivumi.runtime.sandboxes;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.Entrance;
import dev.rivumi.gateway.Gateway;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.store.SandboxRecord;
import dev.rivumi.runtime.store.SandboxRecords;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Threads;
import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands out every sandbox of one host, and is the only caller of the backend's create and destroy. Thread-safe. */
public final class Sandboxes {
    static final String STORE_LABEL = "rivumi.store";
    static final String HOST_LABEL = "rivumi.host";
    static final String ORIGIN_LABEL = "rivumi.origin";

    private static final Logger LOG = LoggerFactory.getLogger(Sandboxes.class);
    private static final Duration LEAST_DESTROY_TIME = Duration.ofSeconds(5);

    private final SandboxProvider provider;
    private final String storeId;
    private final StoreCopyGuard copyGuard;
    private final Optional<Path> stateFolder;
    private final SandboxRecords records;
    private final Supplier<Gateway> gateway;
    private final Supplier<String> host;
    private final Threads threads;
    private final Set<String> held = ConcurrentHashMap.newKeySet();
    private final WarmPools pools;

    public Sandboxes(
            SandboxProvider provider,
            Store store,
            Supplier<Gateway> gateway,
            Supplier<String> host,
            Threads threads,
            Collection<PreparedEnvironment> preparedEnvironments) {
        this.provider = provider;
        this.storeId = store.id();
        this.copyGuard = new StoreCopyGuard(store);
        this.stateFolder = store.folder();
        this.records = store.sandboxes();
        this.gateway = gateway;
        this.host = host;
        this.threads = threads;
        pools = new WarmPools(this, preparedEnvironments, threads);
    }

    public WarmPools pools() {
        return pools;
    }

    public URI gatewayUrl() {
        return gateway.get().url();
    }

    /** Returns whether sandboxes can start with layers. The first call may start a trial sandbox. */
    public boolean copiesOnWrite() {
        return provider.canCopyOnWrite();
    }

    /** Starts counting a sandbox's idle time, on the backend's clock. */
    public IdleTimer newIdleTimer() {
        return new IdleTimer(provider::nanoTime);
    }

    /** Returns the id that this host has or last had. */
    public String host() {
        return host.get();
    }

    public String backend() {
        return provider.name();
    }

    /**
     * Readies a claim on a warm sandbox, or else a new one, without any I/O. Whatever happens next, the caller must destroy it.
     *
     * @param run the attempt that it serves
     * @param maxLifetime when a new one ends by itself at the latest, should no host be left to destroy it
     * @param layers the files that it starts with, which rule out a warm one
     * @param image the image to use in place of the spec's
     */
    public HeldSandbox hold(
            SandboxRole role,
            PreparedEnvironment prepared,
            Claim run,
            Duration maxLifetime,
            List<Layer> layers,
            Optional<PinnedImage> image) {
        Environment environment = prepared.environment();
        SandboxSpec spec = prepared.spec(role);
        Duration lifetime = Collections.min(List.of(spec.lifetime(), maxLifetime));
        Entrance entrance = role == SandboxRole.AGENT
                ? gateway.get().openForAgent(run.runId(), run.attempt(), environment.egress())
                : gateway.get().openWithoutModel(run.runId(), run.attempt(), environment.egress());
        entrance.cacheDownloadsFor(run.owner());
        return new HeldSandbox(
                role,
                run.runId(),
                () -> obtain(role, prepared, lifetime, layers, Map.of(), image),
                new GatewayTunnel(entrance, environment, spec));
    }

    /** Does the same for a sandbox that serves no run. Without egress it needs no gateway. */
    public HeldSandbox hold(
            SandboxRole role,
            PreparedEnvironment prepared,
            SandboxOptions options,
            List<Layer> layers,
            Optional<PinnedImage> image) {
        Environment environment = prepared.environment();
        Entrance entrance = null;
        if (!environment.egress().isEmpty()) {
            entrance = gateway.get().openWithoutModel("managed-" + UUID.randomUUID(), 0, environment.egress());
            entrance.cacheDownloadsFor(options.owner());
        }
        return new HeldSandbox(
                role,
                null,
                () -> obtain(role, prepared, environment.sandbox().lifetime(), layers, options.labels(), image),
                new GatewayTunnel(entrance, environment, environment.sandbox()));
    }

    private ProvisionedSandbox obtain(
            SandboxRole role,
            PreparedEnvironment prepared,
            Duration lifetime,
            List<Layer> layers,
            Map<String, String> labels,
            Optional<PinnedImage> image) {
        // The baseline runs in the background, so it leaves warm sandboxes to those that a run waits for.
        boolean mayBeWarm = layers.isEmpty() && labels.isEmpty() && role != SandboxRole.BASELINE;
        Predicate<Sandbox> suits = warm -> image.stream().allMatch(pinned -> pinned.isIn(warm));
        return (mayBeWarm ? pools.claim(prepared, role, host.get(), suits) : Optional.<ProvisionedSandbox>empty())
                .orElseGet(() -> provision(
                        prepared.environment(),
                        SandboxSpecs.with(prepared.spec(role), layers, labels, image),
                        lifetime));
    }

    /** Names a new sandbox, without any I/O. The caller must destroy it. */
    ProvisionedSandbox provision(Environment environment, SandboxSpec given, Duration lifetime) {
        String id = UUID.randomUUID().toString();
        String origin = copyGuard.ofNew(lifetime);
        SandboxRecord record = new SandboxRecord(
                id, SandboxRole.WARM.id(), null, environment.name(), provider.name(), host.get(), origin);
        SandboxSpec.Builder spec = given.toBuilder()
                .id(id)
                .label(STORE_LABEL, storeId)
                .label(HOST_LABEL, record.host())
                .label(ORIGIN_LABEL, origin)
                .lifetime(lifetime);
        stateFolder.ifPresent(spec::hide);
        held.add(id);
        return new ProvisionedSandbox(this, record, spec.build());
    }

    StoreCopyGuard copyGuard() {
        return copyGuard;
    }

    SandboxProvider provider() {
        return provider;
    }

    boolean isHeld(String id) {
        return held.contains(id);
    }

    void letGo(String id) {
        held.remove(id);
    }

    void record(SandboxRecord record) {
        records.put(record);
    }

    /** A record that cannot be deleted now costs only a second, idempotent destroy by the reaper. */
    void forget(String id) {
        threads.within(LEAST_DESTROY_TIME, () -> records.forget(id));
    }

    Sandbox create(SandboxSpec spec) {
        Sandbox sandbox = provider.create(spec);
        spec.checkEnforced(provider.name(), sandbox.protections());
        return sandbox;
    }

    public Deadline destroyDeadline() {
        Duration declared = provider.destroyTimeout();
        return AwakeClock.deadlineAfter(declared.compareTo(LEAST_DESTROY_TIME) > 0 ? declared : LEAST_DESTROY_TIME);
    }

    /** Returns whether the backend confirmed by the deadline that the sandbox is gone. */
    boolean destroy(String id, @Nullable String runId, Deadline deadline) {
        String problem;
        try {
            threads.launch(() -> provider.destroy(id)).await(deadline);
            return true;
        } catch (TimeoutException e) {
            problem = "The backend did not answer in time.";
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SandboxException failure && failure.kind() == SandboxException.Kind.NOT_FOUND) {
                return true;
            }
            problem = UntrustedText.line(String.valueOf(e.getCause()), 1_000);
        }
        LOG.warn("Sandbox {} (run {}) is not confirmed gone; the reaper will try again. {}", id, runId, problem);
        return false;
    }
}
