package dev.rivumi.it.soak;

import static dev.rivumi.it.durability.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.it.durability.Hosts;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Submits runs through a host that takes none, and follows each to its end. */
final class Callers implements AutoCloseable {
    private static final int OWNERS = 7;
    private static final List<RunScenario> SCENARIOS = List.of(RunScenario.values());

    /** A run, as its caller saw it. */
    record Followed(RunScenario scenario, RunResult result, List<String> eventTypes) {}

    private final Random random;
    private final Semaphore room;
    private final AutoCloseable pool;
    private final Rivumi front;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<Followed>> runs = new ArrayList<>();

    Callers(SoakStorage storage, String modelUrl, Random random) {
        this.random = random;
        room = new Semaphore(storage.hostDisks().size() * (SoakHost.MAX_RUNNING + 4));
        Rivumi.Builder builder = Hosts.builder(new FakeProvider(), modelUrl).lease(SoakHost.LEASE);
        pool = Hosts.useStore(builder, storage.store());
        front = builder.build();
    }

    int submitted() {
        return runs.size();
    }

    /** Submits one run, unless no room comes free soon. There is room for a few more than the hosts run at once. */
    void submitAny() throws InterruptedException {
        if (room.tryAcquire(100, TimeUnit.MILLISECONDS)) {
            start(SCENARIOS.get(random.nextInt(SCENARIOS.size())));
        }
    }

    void submit(RunScenario scenario) throws InterruptedException {
        room.acquire();
        start(scenario);
    }

    private void start(RunScenario scenario) {
        SubmitOptions options = SubmitOptions.defaults()
                .withOwner("owner" + random.nextInt(OWNERS))
                .withIdempotencyKey("run" + runs.size());
        int cancelAfterMillis = random.nextInt(1_500);
        runs.add(threads.submit(() -> {
            try {
                return follow(scenario, options, cancelAfterMillis);
            } finally {
                room.release();
            }
        }));
    }

    /** Waits for every run so far. */
    List<Followed> awaitAll() throws Exception {
        List<Followed> followed = new ArrayList<>();
        for (Future<Followed> run : runs) {
            followed.add(run.get());
        }
        return followed;
    }

    @Override
    public void close() throws Exception {
        threads.shutdownNow();
        front.close();
        pool.close();
    }

    private Followed follow(RunScenario scenario, SubmitOptions options, int cancelAfterMillis)
            throws InterruptedException {
        RunHandle run = onceAvailable(() -> front.submit(scenario.request(front), options));
        if (scenario == RunScenario.IS_CANCELLED) {
            Thread.sleep(cancelAfterMillis);
            onceAvailable(Executors.callable(run::cancel, true));
        }
        List<RunEvent> events = new ArrayList<>();
        RunResult result = run.follow(0, events::add);
        assertThat(run.events(events.size(), Duration.ZERO))
                .as("events after the terminal one")
                .isEmpty();
        return new Followed(
                scenario, result, events.stream().map(RunEvent::type).toList());
    }

    private static <T> T onceAvailable(Callable<T> call) {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(500))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreExceptionsMatching(thrown -> thrown instanceof RequestRefusedException refusal
                        && refusal.code().equals(RequestProblem.UNAVAILABLE))
                .until(call, answer -> true);
    }
}
