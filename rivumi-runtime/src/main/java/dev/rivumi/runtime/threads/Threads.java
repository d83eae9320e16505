package dev.rivumi.runtime.threads;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.internal.Interrupts;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every thread of one runtime. They are daemons, so that foreign code that never returns cannot keep the JVM up. */
public final class Threads implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Threads.class);
    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final AtomicInteger COUNT = new AtomicInteger();

    private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
    private final ExecutorService pool = Executors.newCachedThreadPool(this::newThread);

    /** Starts a call that its caller can stop waiting for. */
    public <T> AbandonableTask<T> start(Callable<T> call) {
        AbandonableTask<T> task = new AbandonableTask<>(call);
        pool.execute(task::run);
        return task;
    }

    /** Starts work that has no result, as {@link #start} does. */
    public AbandonableTask<?> launch(Runnable work) {
        return start(Executors.callable(work, true));
    }

    /** Does something that may hang, and returns whether it succeeded in the given time. */
    public boolean within(Duration time, Runnable work) {
        try {
            launch(work).await(AwakeClock.deadlineAfter(time));
            return true;
        } catch (TimeoutException | ExecutionException e) {
            return false;
        }
    }

    public boolean ownsCurrentThread() {
        return threads.contains(Thread.currentThread());
    }

    public void execute(Runnable work) {
        pool.execute(work);
    }

    /** Returns a loop that, once started, does some work at once, after each pause and whenever it is woken. */
    public BackgroundLoop loop(String what, Duration pause, Runnable work) {
        return new BackgroundLoop(what, pause, work, pool);
    }

    /** Interrupts the threads and waits a short while for them to end. */
    @Override
    public void close() {
        pool.shutdownNow();
        Deadline deadline = AwakeClock.deadlineAfter(GRACE);
        Interrupts.despite(() -> joinAll(deadline));
    }

    private void joinAll(Deadline deadline) {
        try {
            for (Thread thread : List.copyOf(threads)) {
                if (thread != Thread.currentThread()) {
                    TimeUnit.NANOSECONDS.timedJoin(thread, deadline.remainingNanos());
                    if (thread.isAlive()) {
                        LOG.warn("{} ignores interruption: an agent, listener or backend is stuck.", thread.getName());
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Thread newThread(Runnable work) {
        threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
        Thread thread = new Thread(null, work, "rivumi-runtime-" + COUNT.incrementAndGet(), 0, false);
        thread.setDaemon(true);
        threads.add(thread);
        return thread;
    }
}
