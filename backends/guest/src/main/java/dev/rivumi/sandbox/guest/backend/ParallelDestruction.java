package dev.rivumi.sandbox.guest.backend;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Destroys many sandboxes at once, so that a silent backend costs one timeout and not one for each. */
final class ParallelDestruction {
    private static final int AT_ONCE = 64;

    private ParallelDestruction() {}

    /** Returns every failure. The wait is bounded even if a backend's is not, and an interrupt does not cut it short. */
    static List<RuntimeException> destroyAll(List<Launch> launches, Duration timeoutOfEach) {
        long millis = timeoutOfEach.toMillis() * (1 + launches.size() / AT_ONCE);
        ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE, SandboxThreads.named("rivumi-backend-close"));
        Map<String, CompletableFuture<Void>> destructions = new LinkedHashMap<>();
        for (Launch launch : launches) {
            destructions.put(
                    launch.spec().id(),
                    CompletableFuture.runAsync(launch::destroy, threads).orTimeout(millis, TimeUnit.MILLISECONDS));
        }
        List<RuntimeException> failures = new ArrayList<>();
        destructions.forEach((id, destruction) -> {
            try {
                destruction.join();
            } catch (CompletionException e) {
                failures.add(explain(id, e));
            }
        });
        threads.shutdownNow();
        return failures;
    }

    private static SandboxException explain(String id, CompletionException failure) {
        Throwable cause = failure.getCause();
        return cause instanceof SandboxException known
                ? known
                : new SandboxException(
                        cause instanceof TimeoutException ? Kind.TIMED_OUT : Kind.FAILED,
                        "Sandbox " + id + " is not confirmed gone. Destroy it again.",
                        cause);
    }
}
