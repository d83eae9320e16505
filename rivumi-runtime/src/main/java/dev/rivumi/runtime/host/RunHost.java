package dev.rivumi.runtime.host;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Uploads;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.Health;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunPage;
import dev.rivumi.run.RunQuery;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.lifecycle.OperatorCatalog;
import dev.rivumi.runtime.lifecycle.RunAttempt;
import dev.rivumi.runtime.sql.DatabaseException;
import dev.rivumi.runtime.store.RunSubmissions;
import dev.rivumi.runtime.store.RunUpdate;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.threads.AwakeClock;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What {@code Rivumi} does for its callers, on the parts that a {@link HostAssembly} keeps running. Thread-safe. */
public final class RunHost implements AutoCloseable {
    private final HostAssembly assembly;
    private final Store store;
    private final OperatorCatalog catalog;
    private final RunSubmissions.Bounds bounds;
    private final Duration drainTimeout;
    private final ReentrantReadWriteLock submitting = new ReentrantReadWriteLock();
    private final Set<StoredRunHandle> handedOut =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final AtomicReference<@Nullable Thread> closer = new AtomicReference<>();
    private final CountDownLatch whollyClosed = new CountDownLatch(1);
    private volatile boolean closed;

    private RunHost(HostAssembly assembly, HostSettings settings) {
        this.assembly = assembly;
        store = assembly.store;
        catalog = assembly.catalog;
        bounds = settings.queueBounds();
        drainTimeout = settings.drainTimeout;
    }

    public static RunHost start(HostSettings settings) {
        try {
            return new RunHost(HostAssembly.start(settings), settings);
        } catch (DatabaseException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    public RequestValidator validator() {
        return catalog.validator();
    }

    public RunHandle submit(RunRequest given, SubmitOptions options) {
        if (catalog.models().isEmpty() || (store.isTemporary() && !assembly.dispatcher.takesRuns())) {
            throw new RequestRefusedException(
                    RequestProblem.UNAVAILABLE,
                    "This Rivumi cannot run anything. Build it with a model(...) and an agent(...).");
        }
        RunRequest request = catalog.validator().validate(given);
        SubmitOptions traced = assembly.observers.inCurrentTrace(options);
        String runId = UUID.randomUUID().toString();
        submitting.readLock().lock();
        try {
            refuseIfClosed();
            refuseIfFull();
            return handle(assembly.dispatcher.submit(runId, request, () -> enqueue(runId, request, traced)));
        } finally {
            submitting.readLock().unlock();
        }
    }

    public Optional<RunHandle> find(String runId) {
        boolean exists =
                !orUnavailable(() -> store.queries().progress(List.of(runId))).isEmpty();
        return exists ? Optional.of(handle(runId)) : Optional.empty();
    }

    public RunPage list(RunQuery query) {
        return orUnavailable(() -> store.queries().list(query));
    }

    public Health health() {
        int running = assembly.attempts.size();
        try {
            return closed ? assembly.health.draining(running) : assembly.health.health(running);
        } catch (RejectedExecutionException closedMeanwhile) {
            return assembly.health.draining(running);
        } catch (OutOfMemoryError e) {
            return Health.down("The host is out of heap or threads.", running, 0);
        }
    }

    public Uploads uploads() {
        return new Uploads() {
            @Override
            public Map<Digest, Content> find(String owner, Collection<Digest> digests) {
                refuseIfClosed();
                return orUnavailable(() -> store.uploads().find(owner, digests));
            }

            @Override
            public void add(String owner, Collection<Content> contents) {
                refuseIfClosed();
                refuseIfFull();
                try {
                    store.uploads().add(owner, contents);
                } catch (DatabaseException e) {
                    throw unavailable(e);
                }
            }
        };
    }

    public ManagedSandbox openSandbox(SandboxOptions options) {
        refuseIfClosed();
        return orUnavailable(() -> assembly.managed.open(catalog.prepared(options.environment()), options));
    }

    public boolean deleteSandbox(SandboxOptions options) {
        refuseIfClosed();
        return orUnavailable(() -> assembly.managed.delete(options));
    }

    @Override
    public void close() {
        if (!closer.compareAndSet(null, Thread.currentThread())) {
            awaitClosed();
            return;
        }
        try (assembly) {
            submitting.writeLock().lock();
            try {
                closed = true;
            } finally {
                submitting.writeLock().unlock();
            }
            // Nobody can come back for the queue of a temporary store.
            assembly.drain(AwakeClock.deadlineAfter(drainTimeout), () -> store.isTemporary() && !queued().isEmpty());
            assembly.threads.within(Duration.ofSeconds(10), this::settle);
        } finally {
            whollyClosed.countDown();
        }
    }

    /** The first caller waits for the threads of listeners and agents, so those must not wait for it. */
    private void awaitClosed() {
        if (Thread.currentThread().equals(closer.get()) || assembly.threads.ownsCurrentThread()) {
            return;
        }
        try {
            whollyClosed.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    static RequestRefusedException unavailable(DatabaseException cause) {
        return new RequestRefusedException(RequestProblem.UNAVAILABLE, String.valueOf(cause.getMessage()));
    }

    static <T> T orUnavailable(Supplier<T> call) {
        try {
            return call.get();
        } catch (DatabaseException e) {
            throw unavailable(e);
        }
    }

    private void refuseIfClosed() {
        if (closed) {
            throw new RequestRefusedException(
                    RequestProblem.UNAVAILABLE,
                    "This Rivumi is closed. Runs in a named store can be found by another.");
        }
    }

    /** What room is left belongs to the runs that have been accepted. */
    private void refuseIfFull() {
        Optional<String> full = assembly.health.fullStore();
        if (full.isPresent()) {
            throw new RequestRefusedException(RequestProblem.UNAVAILABLE, full.get());
        }
    }

    private String enqueue(String runId, RunRequest request, SubmitOptions options) {
        RunSubmissions.Accepted accepted =
                orUnavailable(() -> store.submissions().add(runId, request, options, bounds));
        if (accepted.queued() != null) {
            assembly.publish(new RunUpdate(runId, List.of(accepted.queued()), null));
        }
        return accepted.runId();
    }

    private StoredRunHandle handle(String runId) {
        StoredRunHandle run = new StoredRunHandle(runId, store, assembly.waiters, this::cancel);
        handedOut.add(run);
        return run;
    }

    /** A run on this host is stopped even if the store is down, so that it spends no more. */
    private void cancel(String runId) {
        if (store.unstored().find(runId).isPresent()) {
            return;
        }
        try {
            store.endings().cancel(runId).ifPresent(assembly::publish);
        } catch (DatabaseException e) {
            if (assembly.attempts.ofRun(runId).isEmpty()) {
                throw unavailable(e);
            }
        } finally {
            assembly.attempts.ofRun(runId).forEach(RunAttempt::cancel);
        }
    }

    private List<RunResult> queued() {
        return store.queries().list(RunQuery.all().withStatus(RunStatus.QUEUED)).runs();
    }

    /** Lets the handles that callers still hold answer after the store has closed. */
    private void settle() {
        while (store.isTemporary() && !queued().isEmpty()) {
            queued().forEach(run -> cancel(run.runId()));
        }
        List<WeakReference<StoredRunHandle>> handles;
        synchronized (handedOut) {
            handles = handedOut.stream().map(WeakReference::new).toList();
        }
        for (WeakReference<StoredRunHandle> handle : handles) {
            Optional.ofNullable(handle.get()).ifPresent(StoredRunHandle::remember);
        }
    }
}
