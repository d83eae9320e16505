package dev.rivumi.client;

import dev.rivumi.run.RunResult;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Waits for results by long polls, which take turns, so any number of futures need few threads and connections. */
final class ResultWaits implements AutoCloseable {
    private static final int THREADS = 32;
    private static final Duration ALONE = Duration.ofSeconds(5);
    private static final Duration CROWDED = Duration.ofMillis(250);

    private final Map<Long, CompletableFuture<RunResult>> pending = new ConcurrentHashMap<>();
    private final AtomicLong numbers = new AtomicLong();
    private final ExecutorService deliveries = Executors.newCachedThreadPool(HttpTransport::newThread);
    private final ThreadPoolExecutor polls = new ThreadPoolExecutor(
            THREADS, THREADS, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), HttpTransport::newThread);

    ResultWaits() {
        polls.allowCoreThreadTimeOut(true);
    }

    /** Returns a future of the first terminal result that the poll gives, which waits up to the time it is handed. */
    CompletableFuture<RunResult> start(Function<Duration, RunResult> poll) {
        CompletableFuture<RunResult> future = new CompletableFuture<>();
        long number = numbers.incrementAndGet();
        pending.put(number, future);
        CompletableFuture<RunResult> unused = future.whenComplete((result, failure) -> pending.remove(number));
        hand(polls, future, () -> takeTurn(poll, future));
        return future;
    }

    @Override
    public void close() {
        polls.shutdown();
        deliveries.shutdown();
        pending.values().forEach(future -> future.completeExceptionally(ServerResponses.closed()));
    }

    /** Completing a future runs the caller's code, which must not hold up the polls. */
    private void takeTurn(Function<Duration, RunResult> poll, CompletableFuture<RunResult> future) {
        if (future.isDone()) {
            return;
        }
        try {
            RunResult run = poll.apply(pending.size() > THREADS ? CROWDED : ALONE);
            if (run.status().isTerminal()) {
                hand(deliveries, future, () -> future.complete(run));
            } else {
                hand(polls, future, () -> takeTurn(poll, future));
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            hand(deliveries, future, () -> future.completeExceptionally(e));
        }
    }

    private static void hand(ExecutorService executor, CompletableFuture<RunResult> future, Runnable work) {
        try {
            executor.execute(work);
        } catch (RejectedExecutionException e) {
            future.completeExceptionally(ServerResponses.closed());
        }
    }
}
