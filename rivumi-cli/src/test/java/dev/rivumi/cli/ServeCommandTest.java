package dev.rivumi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.client.RivumiClient;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.SubmitOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServeCommandTest {
    private static final String KEY = "any kéy";
    /** The instruction is the agent's script. */
    private static final List<String> AGENT = List.of("--", "sh", "-c", ". \"$RIVUMI_TASK_FILE\"");

    @TempDir
    Path folder;

    private final List<Process> processes = new ArrayList<>();

    @AfterEach
    void stopProcesses() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " \n"})
    void doesNotStartWithoutAKey(String key) {
        Cli cli = Cli.run(key.isEmpty() ? Cli.UNUSED_MODEL : variables(key), "serve", "--port", "0");

        assertThat(cli.status()).isEqualTo(2);
        assertThat(cli.err()).contains("export RIVUMI_API_KEY=");
    }

    @Test
    void aTakenPortIsRefusedBeforeTheStoreIsOpened() throws IOException {
        Path state = folder.resolve("state");
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Cli cli =
                    Cli.run(variables(KEY), "serve", "--port", "" + taken.getLocalPort(), "--state", state.toString());

            assertThat(cli.status()).isEqualTo(2);
            assertThat(cli.err()).contains("Cannot listen on port " + taken.getLocalPort());
            assertThat(state).doesNotExist();
        }
    }

    @Test
    void answersCurlAndDrainsOnSigterm() throws Exception {
        Served server = serve("--port", "0");
        String request = """
                {"instruction": "echo new > a.txt", "files": {"a.txt": "old\\n"}, "allowedPaths": ["a.txt"], "checks": []}
                """;
        RunResult result = RunResult.fromJson(
                curl(server, "/v1/runs?wait=true", "-H", "Content-Type: application/json", "-d", request));
        String run = "/v1/runs/" + result.runId();

        assertThat(result.reason()).contains(RunReason.UNCHECKED);
        assertThat(curl(server, run + "/patch")).isEqualTo(result.patch()).contains("-old\n+new\n");
        assertThat(curl(server, run + "/events"))
                .startsWith("id: 1\nevent: queued\n")
                .contains("event: finished\n");

        try (RivumiClient client =
                RivumiClient.builder(server.url(), KEY).retryFor(Duration.ZERO).build()) {
            RunHandle slow =
                    client.submit(client.request("sleep 3; echo drained").build());
            CompletableFuture<RunResult> waiting = slow.result();
            awaitAgent(slow);
            server.process().toHandle().destroy();

            assertThat(waiting.get().answer()).isEqualTo("drained");
            assertThat(server.process().waitFor()).isZero();
        }
    }

    @Test
    void runsSurviveSigkillAndTheirEventsResumeAfterTheRestart() throws Exception {
        String state = folder.resolve("state").toString();
        Served first = serve("--port", "0", "--state", state, "--max-running", "1", "--max-queued", "1");
        try (RivumiClient client = RivumiClient.builder(first.url(), KEY)
                .retryFor(Duration.ofMinutes(3))
                .build()) {
            RunHandle lost = client.submit(client.request("sleep 600").build());
            awaitAgent(lost);
            RunRequest request = client.request("echo survived").build();
            SubmitOptions once = SubmitOptions.defaults().withIdempotencyKey("once");
            RunHandle queued = client.submit(request, once);
            assertThatThrownBy(() -> client.submit(request)).hasMessageStartingWith("queue_full");

            List<RunEvent> seen = new CopyOnWriteArrayList<>();
            CountDownLatch following = new CountDownLatch(1);
            CompletableFuture<RunResult> followed = CompletableFuture.supplyAsync(() -> queued.follow(0, event -> {
                seen.add(event);
                following.countDown();
            }));
            following.await();
            first.process().destroyForcibly().waitFor();
            serve("--port", "" + first.url().getPort(), "--state", state);

            assertThat(followed.get().answer()).isEqualTo("survived");
            assertThat(seen).hasSizeGreaterThan(2).isEqualTo(queued.events(0, Duration.ZERO));
            assertThat(client.submit(request, once).id()).isEqualTo(queued.id());
            assertThat(lost.await().reason()).contains(RunReason.HOST_LOST);
        }
    }

    @Test
    void aRunThatOutlastsTheDrainGoesOnAfterTheRestartAndItsFollowerSeesNoFailure() throws Exception {
        String state = folder.resolve("state").toString();
        Served first = serve("--port", "0", "--state", state, "--drain-seconds", "0");
        try (RivumiClient client = RivumiClient.builder(first.url(), KEY)
                .retryFor(Duration.ofMinutes(3))
                .build()) {
            RunHandle run = client.submit(
                    client.request("grep -q 'are r[e]suming' $RIVUMI_TASK_FILE || sleep 600; echo resumed")
                            .build());
            CompletableFuture<RunResult> waiting = run.result();
            CompletableFuture<RunResult> followed = CompletableFuture.supplyAsync(() -> run.follow(0, event -> {}));
            awaitAgent(run);

            first.process().toHandle().destroy();
            assertThat(first.process().waitFor()).isZero();
            serve("--port", "" + first.url().getPort(), "--state", state);

            assertThat(waiting.get().answer()).isEqualTo("resumed");
            assertThat(followed.get().attempt()).isEqualTo(2);
        }
    }

    private record Served(Process process, URI url) {}

    private Served serve(String... options) throws IOException {
        List<String> args = new ArrayList<>(List.of("serve"));
        args.addAll(List.of(options));
        args.addAll(AGENT);
        ProcessBuilder builder = Cli.process(folder, args.toArray(String[]::new));
        // The shell reads the key from a file, so that this JVM's locale cannot change its bytes.
        Path key = Files.writeString(folder.resolve("key"), KEY);
        builder.command().addAll(0, List.of("sh", "-c", "RIVUMI_API_KEY=$(cat \"$0\") exec \"$@\"", key.toString()));
        builder.environment().put("LC_ALL", "C.UTF-8");
        Path log = folder.resolve("log" + processes.size());
        Process process = builder.redirectError(log.toFile()).start();
        processes.add(process);
        String line = process.inputReader(UTF_8).readLine();
        assertThat(line).as(Files.readString(log)).startsWith("Listening on http://127.0.0.1:");
        return new Served(process, URI.create(line.substring(line.indexOf("http"))));
    }

    private String curl(Served server, String path, String... options) throws Exception {
        Path headers = Files.writeString(folder.resolve("headers"), "Authorization: Bearer " + KEY);
        List<String> argv = new ArrayList<>(List.of("curl", "-q", "-sS", "--noproxy", "*", "-H", "@" + headers));
        argv.addAll(List.of(options));
        argv.add(server.url() + path);
        Process curl = new ProcessBuilder(argv).redirectErrorStream(true).start();
        String output = new String(curl.getInputStream().readAllBytes(), UTF_8);
        assertThat(curl.waitFor()).as(output).isZero();
        return output;
    }

    private static void awaitAgent(RunHandle run) {
        for (long seen = 0; ; seen++) {
            if (run.events(seen, Duration.ofMinutes(2)).get(0).type().equals(RunEvent.AGENT_STARTED)) {
                return;
            }
        }
    }

    private static Map<String, String> variables(String key) {
        Map<String, String> variables = new HashMap<>(Cli.UNUSED_MODEL);
        variables.put("RIVUMI_API_KEY", key);
        return variables;
    }
}
