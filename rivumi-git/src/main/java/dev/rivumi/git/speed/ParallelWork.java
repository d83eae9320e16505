package dev.rivumi.git.speed;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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

    /** Returns once every worker has ended. The first failure stops the others, and is thrown. */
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
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        IntStream.range(0, Math.min(workers, Runtime.getRuntime().availableProcessors()))
                .parallel()
                .forEach(unused -> {
                    try {
                        worker.work(next);
                    } catch (IOException | RuntimeException e) {
                        taken.set(items.size());
                        failure.compareAndSet(null, e);
                    }
                });
        if (failure.get() instanceof IOException first) {
            throw first;
        } else if (failure.get() instanceof RuntimeException first) {
            throw first;
        }
    }
}
