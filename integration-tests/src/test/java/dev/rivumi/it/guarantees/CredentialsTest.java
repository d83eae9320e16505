package dev.rivumi.it.guarantees;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.testkit.model.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** G1, G3 and G4: what an agent holds, and what that is good for. */
class CredentialsTest extends LocalRunFixture {
    @Test
    void g1TheKeyReachesTheProviderAndNothingElse(@TempDir Path state) throws IOException {
        String secretPart = key.substring(3, 16);
        model.enqueue(Reply.text("Hello."), Reply.error(401, "Incorrect API key provided: " + key));
        String lookAround = "env; cat /proc/self/environ /proc/$$/cmdline";
        assertThat(unconfined(Map.of("OPENAI_API_KEY", key), List.of("sh", "-c", lookAround)))
                .contains(secretPart);
        Agent agent = python("print(call(), call(), flush=True)\nos.system('" + lookAround
                + "; cat /proc/[0-9]*/environ /proc/1/cmdline; grep -r sk- /run /tmp /home /etc/hosts /workspace')");

        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream stderr = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        StringBuilder seen = new StringBuilder();
        try (Rivumi rivumi = host(agent).stateFolder(state).build()) {
            RunHandle run = rivumi.submit(request(rivumi).build());
            seen.append(run.follow(0, event -> seen.append(event.toJson())).toJson());
        } finally {
            System.setErr(stderr);
        }

        assertThat(model.requests())
                .hasSize(2)
                .allSatisfy(call -> assertThat(call.header("Authorization")).contains("Bearer " + key));
        assertThat(seen).contains("Hello.", "RIVUMI_MODEL=pinned").doesNotContain(secretPart);
        assertThat(log.toString(UTF_8)).doesNotContain(secretPart);
        assertThat(bytesUnder(state)).contains("Hello.").doesNotContain(secretPart);
    }

    @Test
    void theTokenIsInAPrivateRemovableFileAndNowhereElse() {
        RunResult result = run(shell("""
                token=$(cat "$RIVUMI_TOKEN_FILE")
                stat -c %a "$RIVUMI_TOKEN_FILE"; stat -f -c %T "$RIVUMI_TOKEN_FILE"
                case $(cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null | tr '\\0' ' ') in
                  *"$token"*) echo exposed;; *RIVUMI_TOKEN_FILE=/*) echo hidden;; esac
                rm "$RIVUMI_TOKEN_FILE" && cat "$RIVUMI_TASK_FILE"
                """));

        assertThat(result.answer().lines()).containsExactly("600", "tmpfs", "hidden", "Make the tests pass.");
    }

    @Test
    void g3ATokenServesOneRunAndOneModelUntilTheRunEnds() throws Exception {
        CompletableFuture<AgentContext> first = new CompletableFuture<>();
        CountDownLatch finishFirst = new CountDownLatch(1);
        AtomicReference<String> token = new AtomicReference<>();
        Agent agent = context -> {
            if (first.complete(context)) {
                finishFirst.await();
                return AgentOutcome.of(context.runInside(Command.of("true")));
            }
            return AgentOutcome.of(context.runInside(Command.of(
                            "python3",
                            "-c",
                            GATEWAY_CLIENT
                                    + "print(call()[0], call(token=input())[0] >= 400, call(model='another')[0] >= 400)")
                    .withStdin(token.get().getBytes(UTF_8))));
        };
        try (Rivumi rivumi = host(agent).build()) {
            RunHandle firstRun = rivumi.submit(request(rivumi).build());
            URI gateway = first.get().gatewayUrl();
            token.set(first.get().token());
            assertThat(status(gateway, token.get())).isEqualTo(200);

            assertThat(rivumi.run(request(rivumi).build()).answer().strip()).isEqualTo("200 True True");

            finishFirst.countDown();
            assertThat(firstRun.await().cleanup().revoked()).isTrue();
            assertThat(status(gateway, token.get())).isBetween(400, 403);
            assertThat(model.requestCount()).isEqualTo(2);
        }
    }

    @Test
    void g4OfFiftyCallsAtOnceOnlyMaxStepsPlusTwoReachTheProvider() {
        RunResult result = run(host(python("""
                import concurrent.futures, sys
                with concurrent.futures.ThreadPoolExecutor(50) as pool:
                    print(sum(status == 200 for status, _ in pool.map(lambda _: call(), range(50))))
                sys.exit(1)
                """)), request -> request.maxSteps(1));

        assertThat(model.requestCount()).isEqualTo(3);
        assertThat(result.usage().modelRequests()).isEqualTo(3);
        assertThat(result.agent().orElseThrow().stdout().strip()).isEqualTo("3");
        assertEnded(result, RunReason.BUDGET_EXHAUSTED);
    }

    private static int status(URI gateway, String token) throws IOException {
        HttpURLConnection call = (HttpURLConnection)
                URI.create(gateway + "/chat/completions").toURL().openConnection();
        try {
            call.setRequestProperty("Authorization", "Bearer " + token);
            call.setRequestProperty("Content-Type", "application/json");
            call.setDoOutput(true);
            call.getOutputStream().write("{\"model\":\"pinned\",\"messages\":[]}".getBytes(UTF_8));
            return call.getResponseCode();
        } finally {
            call.disconnect();
        }
    }

    private static String bytesUnder(Path folder) throws IOException {
        StringBuilder all = new StringBuilder();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                all.append(Files.readString(file, ISO_8859_1));
            }
        }
        return all.toString();
    }
}
