package dev.rivumi.runtime.sandboxes;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.threads.Threads;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** A host's warm pools: one for each environment that asks for it, and a second if its agent needs another spec. */
public final class WarmPools implements AutoCloseable {
    private static final Duration LONGEST_LIFETIME = Duration.ofDays(365);

    private record Key(String environment, boolean forAgent) {
        Key(PreparedEnvironment prepared, SandboxRole role) {
            this(prepared.environment().name(), role == SandboxRole.AGENT);
        }
    }

    private final Sandboxes sandboxes;
    private final Map<Key, WarmPool> pools = new HashMap<>();

    WarmPools(Sandboxes sandboxes, Collection<PreparedEnvironment> preparedEnvironments, Threads threads) {
        this.sandboxes = sandboxes;
        for (PreparedEnvironment prepared : preparedEnvironments) {
            Environment environment = prepared.environment();
            if (environment.warmSandboxes() > 0) {
                WarmPool plain = pool(environment, environment.sandbox(), threads);
                boolean shared = SandboxSpecs.areAlike(environment.sandbox(), prepared.agentSpec());
                pools.put(new Key(prepared, SandboxRole.CHECK), plain);
                pools.put(
                        new Key(prepared, SandboxRole.AGENT),
                        shared ? plain : pool(environment, prepared.agentSpec(), threads));
            }
        }
    }

    /** Starts retiring and refilling, and never waits. */
    public void tend(Optional<String> leaseHolder) {
        pools.values().forEach(pool -> pool.tend(leaseHolder));
    }

    Optional<ProvisionedSandbox> claim(
            PreparedEnvironment prepared, SandboxRole role, String host, Predicate<Sandbox> suits) {
        return Optional.ofNullable(pools.get(new Key(prepared, role))).flatMap(pool -> pool.claim(host, suits));
    }

    @Override
    public void close() {
        List<AbandonableTask<?>> ending = new ArrayList<>();
        pools.values().forEach(pool -> ending.addAll(pool.close()));
        Deadline deadline = sandboxes.destroyDeadline().plus(Duration.ofSeconds(5));
        ending.forEach(task -> task.awaitEnd(deadline));
    }

    /** Waiting in the pool does not use up the lifetime that the spec gives. */
    private WarmPool pool(Environment environment, SandboxSpec spec, Threads threads) {
        Duration lifetime = Collections.min(List.of(spec.lifetime().plus(environment.maxWarmAge()), LONGEST_LIFETIME));
        return new WarmPool(environment, () -> sandboxes.provision(environment, spec, lifetime), threads);
    }
}
