package dev.rivumi.runtime.host;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.internal.Interrupts;
import dev.rivumi.gateway.Gateway;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.content.ContentLimits;
import dev.rivumi.runtime.health.BackendWatch;
import dev.rivumi.runtime.health.HealthMonitor;
import dev.rivumi.runtime.lifecycle.GuardedObservers;
import dev.rivumi.runtime.lifecycle.OperatorCatalog;
import dev.rivumi.runtime.lifecycle.RunAttempt;
import dev.rivumi.runtime.lifecycle.RunSequenceFactory;
import dev.rivumi.runtime.lifecycle.agent.TokenMinter;
import dev.rivumi.runtime.lifecycle.steps.EventRecorder;
import dev.rivumi.runtime.managed.ManagedSandboxes;
import dev.rivumi.runtime.resume.LiveTokens;
import dev.rivumi.runtime.sandboxes.SandboxReaper;
import dev.rivumi.runtime.sandboxes.Sandboxes;
import dev.rivumi.runtime.sandboxes.WarmPools;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.RunUpdate;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.store.TemporaryStores;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.BackgroundLoop;
import dev.rivumi.runtime.threads.Threads;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenVerifier;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Assembles a host's parts and its background work, and takes them down in reverse order. */
final class HostAssembly implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HostAssembly.class);
    private static final Duration POLL = Duration.ofMillis(200);
    /** With the default drain, this ends 5 s before the SIGKILL that a container platform sends after 30 s. */
    private static final Duration SAVING_TIME = Duration.ofSeconds(10);

    private static final Duration LAST_ROUND = Duration.ofSeconds(2);

    final RunningAttempts attempts = new RunningAttempts();
    final Threads threads;
    final RunWaiters waiters;
    final GuardedObservers observers;
    final HealthMonitor health;
    final OperatorCatalog catalog;
    final Store store;
    final ManagedSandboxes managed;
    final RunDispatcher dispatcher;
    private final Deque<AutoCloseable> parts;
    private final Sandboxes sandboxes;
    private final EventRecorder recorder;

    private HostAssembly(HostSettings settings, Deque<AutoCloseable> parts) {
        this.parts = parts;
        HostBackend backend = own(settings.backend.get());
        SandboxProvider provider = backend.provider();
        catalog = new OperatorCatalog(
                settings.agent, settings.models, settings.environments.values(), settings.policy, provider);
        Map<String, Set<Protection>> required = catalog.requiredProtections();
        Runnable check = () -> backend.check(required);
        check.run();

        store = own(settings.store.get());
        threads = own(new Threads());
        own(AwakeClock.watch(threads));
        LiveTokens liveTokens = new LiveTokens(store.capabilities());
        BackendWatch backendWatch = new BackendWatch(check, threads);
        health = new HealthMonitor(store, backendWatch, liveTokens, threads, settings.lease.multipliedBy(2));
        repeat("watch the disk and the backend", POLL, health::tend);
        TokenMinter tokens = new TokenMinter(
                settings.signingKey != null ? settings.signingKey : SigningKey.generate("own"), store.id());
        LazyGateway gateway = own(new LazyGateway(gatewaySettings(settings, tokens.verifier(liveTokens))));
        if (!catalog.models().isEmpty() || settings.gatewayAddress != null) {
            gateway.get(); // A port that cannot be had then fails build(), and no run pays for the start.
        }
        ListenerQueues listeners = own(new ListenerQueues(settings.listeners, threads));
        observers = new GuardedObservers(List.copyOf(settings.observers), store.events());
        waiters = own(new RunWaiters(store.queries(), threads));
        repeat("watch runs", POLL, waiters::poll);

        HostLease lease = new HostLease(store.hosts(), settings.lease);
        lease.renew();
        parts.push(() -> threads.within(LAST_ROUND, () -> store.hosts().leave(lease.host())));
        BackgroundLoop renewal = repeat("renew the lease", settings.lease.dividedBy(10), () -> {
            if (lease.renew()) {
                liveTokens.prolongAll();
            }
        });
        health.judgeWritesBy(renewal::isFailing);

        BackgroundLoop flusher =
                repeat("store events", POLL, () -> attempts.all().forEach(RunAttempt::flushEvents));
        sandboxes = new Sandboxes(provider, store, gateway, lease::host, threads, catalog.preparedEnvironments());
        recorder = new EventRecorder(store, settings.retries + 1, flusher::wake, update -> {
            Optional.ofNullable(update.result()).ifPresent(observers::runEnded);
            listeners.publish(update.events());
            waiters.publish(update);
        });
        repeat("store the ends of model calls", POLL, store.capabilities()::catchUp);
        repeat("store the ends of runs", POLL, recorder::catchUp);
        startReaping(settings, lease);
        WarmPools pools = own(sandboxes.pools());
        managed = own(new ManagedSandboxes(sandboxes, store, threads, settings.lease, settings.maxSavedSandboxBytes));
        repeat("watch the keys of sandboxes", POLL, managed::watchKeys);
        // This loop never touches the store, so it goes on while the others are stuck in it.
        repeat("watch the lease", POLL.dividedBy(2), () -> {
            Optional<String> member = lease.member();
            attempts.stopUnleased(member);
            managed.expire(member);
            pools.tend(lease.holder());
        });
        dispatcher = own(new RunDispatcher(
                new RunSequenceFactory(catalog, store, gateway, sandboxes, tokens, liveTokens, observers),
                recorder,
                health,
                threads,
                attempts,
                lease,
                settings));
    }

    static HostAssembly start(HostSettings settings) {
        Deque<AutoCloseable> parts = new ArrayDeque<>();
        try {
            return new HostAssembly(settings, parts);
        } catch (RuntimeException | Error e) {
            closeAll(parts);
            throw e;
        }
    }

    void publish(RunUpdate update) {
        recorder.publisher().accept(update);
    }

    /** Lets runs finish until the deadline, and moves the rest. Runs are claimed only while {@code moreToRun} holds. */
    void drain(Deadline deadline, BooleanSupplier moreToRun) {
        boolean interrupted = false;
        try {
            while (!deadline.passed() && moreToRun.getAsBoolean()) {
                Thread.sleep(10);
            }
            dispatcher.stopClaiming();
            attempts.awaitNone(deadline);
        } catch (InterruptedException e) {
            interrupted = true;
        } catch (DatabaseException e) {
            LOG.warn("Cannot work off the queue. {}", e.getMessage());
        }
        dispatcher.stopClaiming();
        Deadline saveBy = AwakeClock.deadlineAfter(SAVING_TIME);
        attempts.moveAll(saveBy);
        try {
            attempts.awaitNone(saveBy);
            attempts.all().forEach(RunAttempt::hurry);
            attempts.awaitNone(sandboxes.destroyDeadline().plus(Duration.ofSeconds(10)));
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closeAll(parts);
    }

    /** PostgreSQL has no folder on this host. A temporary store lends its own, which is swept even after a crash. */
    private Path hostFolder() {
        return store.folder()
                .or(() -> own(Store.temporary(ContentLimits.DEFAULTS)).folder())
                .orElseThrow();
    }

    private void startReaping(HostSettings settings, HostLease lease) {
        Duration retention = settings.retention;
        SandboxReaper reaper = new SandboxReaper(sandboxes, store);
        LostRunRecovery recovery = new LostRunRecovery(store, recorder, attempts, reaper, lease);
        repeat("recover lost runs", settings.lease.dividedBy(20), recovery::recover);
        Duration seldom = settings.lease.multipliedBy(3);
        repeat("list sandboxes", seldom, () -> reaper.reapUnrecorded(lease.host()));
        repeat("delete old runs", seldom, () -> store.retention().deleteOlderThan(retention));
        AbandonableTask<?> sweep = threads.launch(() -> TemporaryStores.sweep(left -> {
            SandboxReaper orphans = new SandboxReaper(sandboxes, left);
            orphans.reapUnrecorded(lease.host());
            return orphans.reapAll();
        }));
        parts.push(() -> sweep.awaitEnd(sandboxes.destroyDeadline()));
    }

    private BackgroundLoop repeat(String what, Duration pause, Runnable work) {
        BackgroundLoop loop = threads.loop(what, pause, work);
        parts.push(() -> loop.finish(AwakeClock.deadlineAfter(LAST_ROUND)));
        loop.start();
        return loop;
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
    }

    private Gateway.Builder gatewaySettings(HostSettings settings, TokenVerifier verifier) {
        Gateway.Builder gateway = Gateway.builder()
                .tokenVerifier(verifier)
                .ledger(health.ledger())
                .limits(settings.gatewayLimits)
                .listener(attempts::report);
        catalog.models().forEach(gateway::model);
        if (settings.environments.values().stream()
                .anyMatch(each -> !each.egress().routes().isEmpty())) {
            gateway.downloadCache(hostFolder().resolve("downloads"), settings.maxDownloadCacheBytes);
        }
        Optional.ofNullable(settings.maxTranscriptBytes)
                .map(store::transcriptWriter)
                .ifPresent(gateway::transcript);
        Optional.ofNullable(settings.httpClient).ifPresent(gateway::httpClient);
        Optional.ofNullable(settings.gatewayAddress).ifPresent(gateway::address);
        return gateway;
    }

    private static void closeAll(Deque<AutoCloseable> parts) {
        Interrupts.despite(() -> {
            while (!parts.isEmpty()) {
                try {
                    parts.pop().close();
                } catch (Exception e) {
                    LOG.warn(
                            "A part of the runtime did not close cleanly: {}", UntrustedText.line(e.toString(), 1_000));
                }
            }
        });
    }
}
