package dev.rivumi.it.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.testkit.model.Fault;
import dev.rivumi.testkit.model.ModelRequest;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;

/** Many runs, 32 at a time, most of them unlucky. It has a JVM to itself, so that what it holds can be counted. */
final class Soak {
    private static final int AT_ONCE = 32;
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Hashes rather than ids, so that remembering them takes little of the heap under test. */
    private final Set<Long> sandboxes = ConcurrentHashMap.newKeySet();

    private Soak() {}

    /** Takes the number of runs and the seed. */
    public static void main(String[] args) throws Exception {
        Soak soak = new Soak();
        Random random = new Random(Long.parseLong(args[1]));
        // Whatever is loaded or started once for a JVM's life does not count as left behind.
        soak.runAll(List.of(Fate.values()), random);
        Resources before = soak.resources();

        Fate[] fates = Fate.values();
        long start = System.nanoTime();
        Resources loaded = soak.runAll(
                random.ints(Integer.parseInt(args[0]), 0, fates.length)
                        .mapToObj(i -> fates[i])
                        .toList(),
                random);
        System.out.println(args[0] + " runs, seed " + args[1] + ", "
                + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s");
        System.out.println("before:       " + before);
        System.out.println("before close: " + loaded);
        assertThat(loaded.cgroups()).as("cgroups of an idle instance").isZero();
        assertThat(loaded.heapKib() - before.heapKib())
                .as("KiB of heap of an idle instance")
                .isLessThan(24 << 10);
        Resources after = await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofSeconds(1))
                .pollInSameThread()
                .until(soak::resources, now -> now.areBackTo(before));
        System.out.println("after:        " + after);
    }

    /** Returns what is held once every run has ended, while the instance is still open. */
    private Resources runAll(List<Fate> fates, Random random) throws Exception {
        ExecutorService callers = Executors.newFixedThreadPool(AT_ONCE);
        try (ScriptedModel model = ScriptedModel.start().otherwise(Reply.from(Soak::reply));
                FlakyDestroys provider = new FlakyDestroys(SandboxProviders.load("local"));
                Rivumi rivumi = Rivumi.builder()
                        .backend(provider)
                        .model(Model.openAi("made-up", "m")
                                .withBaseUrl(model.baseUrl().toString()))
                        .agent(context -> Fate.play(context, provider))
                        .policy(RequestPolicy.builder().allowCheck("true").build())
                        .maxRunning(AT_ONCE)
                        .build()) {
            List<Callable<String>> runs = new ArrayList<>();
            for (Fate fate : fates) {
                int cancelAfterMillis = random.nextInt(1_000);
                runs.add(() -> runOne(rivumi, fate, cancelAfterMillis));
            }
            Map<String, Integer> endings = new TreeMap<>();
            for (Future<String> ending : callers.invokeAll(runs)) {
                endings.merge(ending.get(), 1, Integer::sum);
            }
            runs.clear();
            System.out.println(endings);
            await("the reaper")
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> provider.list(Map.of()).orElseThrow().isEmpty());
            return resources();
        } finally {
            callers.shutdownNow();
        }
    }

    private String runOne(Rivumi rivumi, Fate fate, int cancelAfterMillis) throws InterruptedException {
        RunHandle run = rivumi.submit(rivumi.request(fate.name())
                .file("a", "a\n")
                .allow("a")
                .check("true")
                .wallTime(Duration.ofSeconds(fate == Fate.HANGS ? 1 : 120))
                .build());
        if (fate == Fate.IS_CANCELLED) {
            Thread.sleep(cancelAfterMillis);
            run.cancel();
        }
        List<RunEvent> events = new ArrayList<>();
        RunResult result = run.follow(0, events::add);
        for (RunEvent event : events) {
            if (event.type().equals(RunEvent.SANDBOX_READY)) {
                sandboxes.add(hash(event.attributes().get("sandbox")));
            }
        }

        RunReason reason = result.reason().orElseThrow();
        assertThat(reason).as("%s: %s", fate, result.message()).isIn(fate.endings());
        assertThat(run.events(events.size(), Duration.ZERO))
                .as("events after the terminal one")
                .isEmpty();
        assertThat(run.current().reason()).as("the stored state").contains(reason);
        return reason.id();
    }

    private static Reply reply(ModelRequest request) {
        if (request.body().contains(Fate.PROVIDER_REFUSES.name())) {
            return Reply.error(500, "Out of order.");
        }
        Reply reply = Reply.text("Fine.");
        return request.body().contains(Fate.PROVIDER_HANGS_UP.name())
                ? reply.withFault(Fault.disconnect(Fault.Point.MID_EVENT))
                : reply;
    }

    private Resources resources() throws IOException {
        return Resources.now(name -> ID.matcher(name).results().anyMatch(id -> sandboxes.contains(hash(id.group()))));
    }

    private static long hash(String id) {
        return UUID.fromString(id).getLeastSignificantBits();
    }
}
