package dev.rivumi.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.client.RivumiClient;
import dev.rivumi.gateway.Model;
import dev.rivumi.it.durability.ChildJvm;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.server.RivumiServer;
import dev.rivumi.testkit.FakeRuns;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.Logger;
import okhttp3.Call;
import okhttp3.EventListener;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The whole log of a host and its libraries, at its most verbose, while a run's secrets go wherever text can go. */
class LoggingTest {
    private static final String KEY = "sk-made-up-provider-key";
    private static final String SERVER_KEY = "made-up-server-key";
    private static final String GIT_PASSWORD = "made-up-git-password";
    private static final String CLUSTER_TOKEN = "made-up-cluster-token";
    private static final String KUBECONFIG = """
            current-context: test
            clusters: [{name: test, cluster: {server: "%s"}}]
            contexts: [{name: test, context: {cluster: test, user: test, namespace: test}}]
            users: [{name: test, user: {token: %s}}]
            """;
    private static final String CONTENT = "private-file-content";
    private static final String FILE = CONTENT + "\n[main] ERROR forged\033[2J\u009b2J";

    private static final String AGENT = LocalRunFixture.GATEWAY_CLIENT + """
            import socket, urllib.parse
            text = open('notes.txt').read() + open(os.environ['RIVUMI_TOKEN_FILE']).read()
            print(call()[0], call()[0], call(model=text)[0] >= 400)
            gateway = urllib.parse.urlparse(os.environ['RIVUMI_GATEWAY_URL'])
            for head in text, 'GET /routes/%s HTTP/1.1\\r\\nHost: %s' % (urllib.parse.quote(text), gateway.netloc):
                with socket.create_connection((gateway.hostname, gateway.port)) as connection:
                    connection.sendall(head.encode() + b'\\r\\n\\r\\n')
                    connection.recv(1)
            print(text)
            """;

    @Test
    void theLogNamesTheRunAndHoldsNoSecretAndNoTextOfTheSandbox(@TempDir Path folder) throws Exception {
        try (ScriptedModel model = ScriptedModel.start(Reply.text(FILE), Reply.error(400, KEY + " " + FILE))
                        .requireKey(KEY);
                ScriptedModel cluster = ScriptedModel.start();
                ChildJvm host = new ChildJvm(
                        folder,
                        LoggedHost.class,
                        model.baseUrl().toString(),
                        cluster.baseUrl().resolve("/").toString())) {
            assertThat(host.finish()).as(host.log()).isZero();

            String run = host.reports("run").get(0).get(0);
            String token = host.reports("token").get(0).get(0);
            assertThat(host.reports("calls")).containsExactly(List.of("200", "400", "True"));
            assertThat(host.log())
                    .contains(
                            "DEBUG dev.rivumi.gateway",
                            "A listener failed on run " + run,
                            "A call to /v1/runs failed",
                            "okhttp3",
                            "Bearer [secret]",
                            "Bearer [secret-1]",
                            "The cluster refused")
                    .doesNotContain(
                            KEY,
                            SERVER_KEY,
                            CLUSTER_TOKEN,
                            GIT_PASSWORD,
                            token.substring(token.lastIndexOf('.') + 1),
                            CONTENT,
                            "forged")
                    .doesNotContainPattern("[\\p{Cc}&&[^\\n\\t]]");
            assertThat(host.log().lines().filter(line -> line.matches(".* dev\\.rivumi\\.(gateway|runtime)\\S* - .*")))
                    .isNotEmpty()
                    .allMatch(line -> line.contains(run));
        }
    }

    /** Needs a JVM of its own, because a logger's level is fixed when it is made. */
    static final class LoggedHost {
        public static void main(String[] args) throws IOException {
            System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "trace");
            Logger root = Logger.getLogger("");
            root.setLevel(Level.ALL);
            root.getHandlers()[0].setLevel(Level.ALL);
            runThroughTheServer(args[0]);
            serveFailingRuns();
            askACluster(args[1]);
        }

        /** As OkHttp's logging interceptor at its most verbose, in both of its places, and a listener besides. */
        private static OkHttpClient loggingClient() {
            Interceptor logging = chain -> {
                Response response = chain.proceed(chain.request());
                for (Request request : List.of(chain.request(), response.request())) {
                    System.err.println(
                            "intercepted " + request.url() + request.headers().toMultimap());
                }
                return response;
            };
            EventListener listener = new EventListener() {
                @Override
                public void requestHeadersEnd(Call call, Request request) {
                    System.err.println(request.headers().toMultimap());
                }
            };
            return new OkHttpClient.Builder()
                    .addInterceptor(logging)
                    .addNetworkInterceptor(logging)
                    .eventListener(listener)
                    .build();
        }

        private static Path cloneWithAPassword() throws IOException {
            Path clone = Files.createTempDirectory("clone");
            Files.writeString(clone.resolve("notes.txt"), FILE);
            new ProcessBuilder(
                            "sh",
                            "-c",
                            "git init -q && git add . && git remote add origin https://me:$0@example.com/a",
                            GIT_PASSWORD)
                    .directory(clone.toFile())
                    .start()
                    .onExit()
                    .join();
            return clone;
        }

        private static void askACluster(String url) throws IOException {
            Path kubeconfig =
                    Files.writeString(Files.createTempFile("kube", ".yaml"), KUBECONFIG.formatted(url, CLUSTER_TOKEN));
            try (SandboxProvider cluster =
                    SandboxProviders.load("kubernetes", Map.of("kubeconfig", kubeconfig.toString(), "image", "any"))) {
                System.err.println(cluster.probe());
            }
        }

        private static void runThroughTheServer(String baseUrl) throws IOException {
            Agent agent = context -> {
                CommandResult result = context.runInside(Command.of("python3", "-c", AGENT));
                String output = result.stdout().text();
                System.out.println("token " + context.token());
                System.out.println("calls " + output.lines().findFirst().orElse(""));
                context.progress(output);
                return AgentOutcome.failed(output);
            };
            try (Rivumi rivumi = Rivumi.builder()
                            .model(Model.openAi(KEY, "pinned").withBaseUrl(baseUrl))
                            .agent(agent)
                            .listener(event -> {
                                throw quoting(event.message());
                            })
                            .httpClient(loggingClient())
                            .build();
                    RivumiServer server = RivumiServer.builder(rivumi)
                            .key("owner", SERVER_KEY)
                            .start();
                    RivumiClient client = RivumiClient.builder(server.url(), SERVER_KEY)
                            .httpClient(loggingClient())
                            .build()) {
                RunResult result = client.run(client.request("Read it.")
                        .directory(cloneWithAPassword())
                        .build());
                System.out.println("run " + result.runId());
            }
        }

        private static void serveFailingRuns() throws IOException {
            FakeRuns runs = new FakeRuns().otherwise(request -> {
                throw quoting(request.instruction());
            });
            try (RivumiServer server =
                            RivumiServer.builder(runs).key("owner", SERVER_KEY).start();
                    RivumiClient client = RivumiClient.builder(server.url(), SERVER_KEY)
                            .retryFor(Duration.ZERO)
                            .build()) {
                client.submit(client.request(FILE).build());
            } catch (RequestRefusedException expected) {
                // The server has logged why.
            }
        }

        /** As parsers do, which quote the input that they choke on. */
        private static RuntimeException quoting(String text) {
            RuntimeException failure = new IllegalStateException(text, new NumberFormatException(text));
            failure.addSuppressed(new IOException(text));
            return failure;
        }
    }
}
