package dev.rivumi.git.speed;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shares work between the caller and the JDK's common pool. If the pool is busy, the caller does it all. */
public final class ParallelWork {
    private static final int MAX_WORKERS = 8;

    /** One thread's part. It takes items until it is given null. */
    @FunctionalInterface
    public interface Worker<T> {
        void work(Supplier<@Nullable T> items) throws IOException;
    }

    private ParallelWork() {}

    /** Returns once every worker has ended. The first failure stops the others, and is thrown. An interrupt reaches all. */
    public static <T> void run(List<T> items, int leastPerWorker, Worker<T> worker) throws IOException {
        AtomicInteger taken = new AtomicInteger();
        Supplier<@Nullable T> next = () -> {
            int index = taken.getAndIncrement();
            return index < items.size() ? items.get(index) : null;
        };
        int workers = Math.min(items.size() / leastPerWorker, MAX_WORKERS);
        if (workers < 2) {
            worker.work(next);
            return;
        }
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        runTogether(Math.min(workers, Runtime.getRuntime().availableProcessors()), () -> {
            try {
                worker.work(next);
            } catch (IOException | RuntimeException | Error e) {
                taken.set(items.size());
                failure.compareAndSet(null, e);
            }
        });
        if (failure.get() instanceof IOException first) {
            throw first;
        } else if (failure.get() instanceof RuntimeException first) {
            throw first;
        } else if (failure.get() instanceof Error first) {
            throw first;
        }
    }

    /** Not a parallel stream, which would keep the caller's interrupt from a thread that is packing a huge file. */
    private static void runTogether(int threads, Runnable share) {
        Phaser working = new Phaser(1);
        List<FutureTask<Boolean>> helpers = new ArrayList<>();
        while (helpers.size() < threads - 1) {
            FutureTask<Boolean> helper = new FutureTask<>(share, true);
            helpers.add(helper);
            ForkJoinPool.commonPool().execute(() -> {
                if (working.register() >= 0) { // Or else all is done.
                    helper.run();
                    Thread.interrupted(); // The pool's next task is someone else's.
                    working.arriveAndDeregister();
                }
            });
        }
        share.run();
        int phase = working.arriveAndDeregister();
        try {
            working.awaitAdvanceInterruptibly(phase);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        helpers.forEach(helper -> helper.cancel(true));
        working.awaitAdvance(phase);
    }
}
