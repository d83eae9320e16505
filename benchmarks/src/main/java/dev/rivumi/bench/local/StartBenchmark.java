package dev.rivumi.bench.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Creating a sandbox, running {@code true} and destroying it. Arguments, if any: codex, then sandbox-runtime's driver. */
public final class StartBenchmark {
    /** The same namespaces around the least that can run a program, with no limit, filter or change of user. */
    private static final String[] BARE =
            ("bwrap --unshare-all --die-with-parent --ro-bind /usr /usr --symlink usr/bin /bin"
                            + " --symlink usr/lib /lib --symlink usr/lib64 /lib64 --proc /proc --dev /dev --tmpfs /tmp /bin/true")
                    .split(" ", -1);

    private StartBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (SandboxProvider provider = SandboxProviders.load("local")) {
            Report.note("Local backend", provider.probe());
            Timings.Task ours = () -> {
                try (Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
                    Rounds.run(sandbox, "/bin/true");
                }
            };
            Timings.Task bare = () -> Rounds.spawn(BARE);

            List<Timings> alone = Timings.interleave(300, 300, ours, bare);
            Report.time("Create, true, destroy", alone.get(0), "bubblewrap", alone.get(1), Target.atMost(1.5));
            List<Timings> crowd = Rounds.crowded(1, 6, ours, bare);
            Report.time("The same, 50 at once", crowd.get(0), "bubblewrap", crowd.get(1), Target.atMost(1.5));

            if (arguments.length > 0) {
                beside("codex sandbox", ours, () -> Rounds.spawn(arguments[0], "sandbox", "--", "/bin/true"));
                try (Driver driver = new Driver(List.of(arguments).subList(1, arguments.length))) {
                    beside("sandbox-runtime", ours, driver::runTrue);
                }
            }
        }
    }

    private static void beside(String name, Timings.Task ours, Timings.Task peer) throws Exception {
        List<Timings> alone = Timings.interleave(10, 50, ours, peer);
        Report.speed("Create, true, destroy", alone.get(0), name, alone.get(1), Target.atLeast(1));
        List<Timings> crowd = Rounds.crowded(0, 3, ours, peer);
        Report.speed("The same, 50 at once", crowd.get(0), name, crowd.get(1), Target.atLeast(1));
    }

    /** A warm Node process that runs {@code true} through the library for each line, and answers "line status". */
    private static final class Driver implements AutoCloseable {
        private final Process process;
        private final AtomicInteger lastRequest = new AtomicInteger();
        private final Map<String, CompletableFuture<String>> statuses = new ConcurrentHashMap<>();

        Driver(List<String> argv) throws IOException {
            process = new ProcessBuilder(argv)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            BufferedReader answers = process.inputReader(UTF_8);
            Thread reader = new Thread(() -> answers.lines()
                    .map(line -> line.split(" ", 2))
                    .forEach(answer -> status(answer[0]).complete(answer[1])));
            reader.setDaemon(true);
            reader.start();
        }

        void runTrue() throws Exception {
            String request = Integer.toString(lastRequest.incrementAndGet());
            OutputStream requests = process.getOutputStream();
            requests.write((request + "\n").getBytes(UTF_8));
            requests.flush();
            String status = status(request).get(1, TimeUnit.MINUTES);
            if (!status.equals("0")) {
                throw new IOException("sandbox-runtime ended with " + status + ".");
            }
        }

        private CompletableFuture<String> status(String request) {
            return statuses.computeIfAbsent(request, unused -> new CompletableFuture<>());
        }

        @Override
        public void close() throws IOException {
            process.getOutputStream().close();
            process.onExit().join();
        }
    }
}
