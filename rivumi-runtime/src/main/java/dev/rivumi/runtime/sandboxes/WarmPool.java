package dev.rivumi.runtime.sandboxes;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Backoff;
import dev.rivumi.runtime.threads.Threads;
import dev.rivumi.sandbox.Sandbox;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Unused sandboxes of one spec. They have no tunnel and no files until they are claimed, and there is no way back in.
 * They are recorded like any other, so the reaper finds them after a crash. Thread-safe.
 */
final class WarmPool {
    private static final Logger LOG = LoggerFactory.getLogger(WarmPool.class);
    private static final int MAX_STARTING = 4;
    private static final int MAX_ENTRIES = 10_000;
    private static final Duration HEALTH_TIME = Duration.ofSeconds(5);

    private record Warm(ProvisionedSandbox provisioned, Sandbox sandbox, Deadline retirement) {}

    private record Start(AbandonableTask<?> task, Deadline retirement) {}

    private final Environment environment;
    private final Supplier<ProvisionedSandbox> source;
    private final Threads threads;
    private final Deque<Warm> ready = new ArrayDeque<>();
    private final Map<ProvisionedSandbox, Start> starting = new HashMap<>();
    private final Set<AbandonableTask<?>> ending = new HashSet<>();
    private final Backoff pauses = new Backoff(Duration.ofMillis(250), Duration.ofMinutes(1));
    private Deadline nextStart = AwakeClock.deadlineAfter(Duration.ZERO);
    private boolean closed;

    WarmPool(Environment environment, Supplier<ProvisionedSandbox> source, Threads threads) {
        this.environment = environment;
        this.source = source;
        this.threads = threads;
    }

    /** Takes the oldest sandbox that suits and still answers, if there is one. It never waits for a refill. */
    Optional<ProvisionedSandbox> claim(String host, Predicate<Sandbox> suits) {
        Deadline deadline = AwakeClock.deadlineAfter(HEALTH_TIME);
        for (Warm warm; !deadline.passed() && (warm = poll(suits)) != null; ) {
            if (isCurrent(warm, host) && answers(warm.sandbox(), deadline)) {
                return Optional.of(warm.provisioned());
            }
            discard(warm.provisioned());
        }
        return Optional.empty();
    }

    /** Starts retiring and refilling, and never waits. A host without a lease keeps none. */
    synchronized void tend(Optional<String> leaseHolder) {
        ending.removeIf(task -> task.awaitEnd(AwakeClock.deadlineAfter(Duration.ZERO)));
        for (Warm warm : List.copyOf(ready)) {
            if (leaseHolder.filter(host -> isCurrent(warm, host)).isEmpty()) {
                ready.remove(warm);
                discard(warm.provisioned());
            }
        }
        // A start that hangs would keep its place for ever, and one this late is too old to be of use.
        Map.copyOf(starting).forEach((provisioned, start) -> {
            if (start.retirement().passed()) {
                start.task().abandon();
                failed(provisioned, "The backend did not create it within maxWarmAge.");
            }
        });
        // While the backend fails, one attempt at a time is enough to see it recover.
        int mostAtOnce = pauses.isFailing() ? 1 : MAX_STARTING;
        while (!closed
                && leaseHolder.isPresent()
                && nextStart.passed()
                && starting.size() < mostAtOnce
                && starting.size() + ready.size() < environment.warmSandboxes()) {
            ProvisionedSandbox provisioned = source.get();
            Deadline retirement = AwakeClock.deadlineAfter(environment.maxWarmAge());
            AbandonableTask<?> task = threads.launch(() -> start(provisioned, retirement));
            starting.put(provisioned, new Start(task, retirement));
        }
    }

    /** Stops refilling, starts destroying every sandbox, and returns what to wait for. */
    synchronized List<AbandonableTask<?>> close() {
        closed = true;
        starting.forEach((provisioned, start) -> {
            start.task().abandon();
            discard(provisioned);
        });
        starting.clear();
        tend(Optional.empty());
        return List.copyOf(ending);
    }

    private void start(ProvisionedSandbox provisioned, Deadline retirement) {
        try {
            started(new Warm(provisioned, provisioned.open(SandboxRole.WARM, null), retirement));
        } catch (RuntimeException | Error e) {
            failed(provisioned, e.toString());
        }
    }

    private synchronized void started(Warm warm) {
        if (starting.remove(warm.provisioned()) != null) {
            ready.add(warm);
            pauses.reset();
        }
    }

    private synchronized void failed(ProvisionedSandbox provisioned, String cause) {
        if (starting.remove(provisioned) == null) {
            return;
        }
        discard(provisioned);
        if (!pauses.isFailing()) {
            LOG.warn(
                    "Cannot warm a sandbox of environment {}; will keep trying. {}",
                    environment.name(),
                    UntrustedText.line(cause, 1_000));
        }
        nextStart = AwakeClock.deadlineAfter(pauses.next());
    }

    private synchronized @Nullable Warm poll(Predicate<Sandbox> suits) {
        Optional<Warm> oldest =
                ready.stream().filter(warm -> suits.test(warm.sandbox())).findFirst();
        oldest.ifPresent(ready::remove);
        return oldest.orElse(null);
    }

    private synchronized void discard(ProvisionedSandbox provisioned) {
        ending.add(threads.start(provisioned::destroy));
    }

    private static boolean isCurrent(Warm warm, String host) {
        return !warm.retirement().passed() && warm.provisioned().host().equals(host);
    }

    /** A listing is one round trip, and starts no process. */
    private boolean answers(Sandbox sandbox, Deadline deadline) {
        return threads.within(
                deadline.remaining(), () -> sandbox.walk(Sandbox.WORKSPACE, folder -> false, MAX_ENTRIES));
    }
}
