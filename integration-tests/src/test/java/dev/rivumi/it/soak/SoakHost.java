package dev.rivumi.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.it.durability.Hosts;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.RunObserver;
import dev.rivumi.sandbox.SandboxProviders;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;

/**
 * The program of a host's JVM. It reports the runs that it takes and the sandboxes that it makes, closes on SIGTERM, and
 * obeys the lines {@code open}, {@code close}, {@code health} and {@code count}.
 */
final class SoakHost implements RunObserver {
    /** The default. A shorter one runs out on a machine that is merely busy. */
    static final Duration LEASE = Duration.ofSeconds(20);

    static final int MAX_RUNNING = 10;
    static final String CAN_WORK = "can work";

    /** Shorter than most runs, so that a restart moves them. */
    private static final Duration DRAIN = Duration.ofMillis(100);

    private final String store;
    private final String modelUrl;
    private final String bwrap;
    private final AgentGate gate;
    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private Rivumi rivumi;

    private SoakHost(String store, String modelUrl, String bwrap, AgentGate gate) {
        this.store = store;
        this.modelUrl = modelUrl;
        this.bwrap = bwrap;
        this.gate = gate;
    }

    /** Takes the store, the model's URL, the path of bubblewrap and that of the gate. */
    public static void main(String[] arguments) throws Exception {
        SoakHost host = new SoakHost(arguments[0], arguments[1], arguments[2], new AgentGate(Path.of(arguments[3])));
        Runtime.getRuntime().addShutdownHook(new Thread(host::close));
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String order = orders.readLine(); order != null; order = orders.readLine()) {
            switch (order) {
                case "open" -> host.open();
                case "close" -> host.close();
                case "health" ->
                    System.out.println("health " + host.rivumi.health().cause().orElse(CAN_WORK));
                default ->
                    System.out.println("count " + JvmResources.ofThisJvm().asWords());
            }
            System.out.println("done " + order);
        }
        System.exit(0);
    }

    @Override
    public Stage attemptStarted(String runId, int attempt, Optional<String> traceParent) {
        System.out.println("took " + runId);
        return new Stage() {};
    }

    private synchronized void open() {
        FlakyDestroys backend = new FlakyDestroys(SandboxProviders.load("local", Map.of("bwrap", bwrap)));
        parts.push(backend);
        Rivumi.Builder builder = Hosts.builder(backend, modelUrl)
                .agent(context -> RunScenario.play(context, backend, gate))
                .observer(this)
                .maxRunning(MAX_RUNNING)
                .lease(LEASE)
                .drainTimeout(DRAIN);
        parts.push(Hosts.useStore(builder, store));
        rivumi = builder.build();
        parts.push(rivumi);
    }

    private synchronized void close() {
        rivumi = null;
        try {
            while (!parts.isEmpty()) {
                parts.pop().close();
            }
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
