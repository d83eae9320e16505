package dev.rivumi.bench.gateway;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Gateway;
import dev.rivumi.gateway.InMemoryLedger;
import dev.rivumi.gateway.Model;
import dev.rivumi.token.RunClaims;
import dev.rivumi.token.SigningKey;
import dev.rivumi.token.TokenSigner;
import dev.rivumi.token.TokenVerifier;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A streamed 30 KB call beside nginx, and 500 streams at once. Arguments: nginx's path and a scratch folder. */
public final class GatewayBenchmark {
    static final int READ_BYTES = 8 << 10;
    private static final int STREAMS = 500;
    private static final Duration WARM_UP = Duration.ofSeconds(15);
    private static final SigningKey KEY = SigningKey.generate("bench");
    private static final InMemoryLedger LEDGER = new InMemoryLedger();
    private static final List<String> REPLY = reply();

    private GatewayBenchmark() {}

    public static void main(String[] args) throws Exception {
        compare("30 KB call, 100 events one by one", REPLY, args[0], Path.of(args[1]));
        compare("30 KB call, 100 events in one write", List.of(String.join("", REPLY)), args[0], Path.of(args[1]));
        holdStreams();
    }

    private static void compare(String subject, List<String> reply, String nginxPath, Path folder) throws Exception {
        List<byte[]> writes = reply.stream().map(Peer::bytes).toList();
        try (ServerSocket provider = Peer.serve(client -> {
                    for (byte[] write : writes) {
                        client.write(write);
                    }
                });
                Nginx nginx = new Nginx(nginxPath, folder, provider.getLocalPort());
                Gateway gateway = start(provider);
                InMemoryLedger.Account account = LEDGER.activate("run", 1, Integer.MAX_VALUE, Long.MAX_VALUE);
                Peer ours = Peer.connect(gateway.url().getPort(), READ_BYTES);
                Peer theirs = nginx.connect(READ_BYTES)) {
            byte[] request = request(token("run"));
            if (ours.call(request) != theirs.call(request) || account.outputTokens() != 100) {
                throw new IllegalStateException("The gateway did not relay and count the whole reply.");
            }
            int warmUps = 0;
            for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP.toNanos(); warmUps++) {
                ours.call(request);
            }
            List<Timings> times =
                    Timings.interleave(50, 50 + warmUps / 5, () -> ours.call(request), () -> theirs.call(request));
            Report.time(subject, times.get(0), "nginx", times.get(1), Target.atMost(3));
            RuntimeCalls.compare(model(provider), theirs, Files.createTempDirectory(folder, "state"));
        }
    }

    /** The clients and the provider share the heap, so the figure is an upper bound. */
    private static void holdStreams() throws Exception {
        CountDownLatch open = new CountDownLatch(STREAMS);
        CountDownLatch finish = new CountDownLatch(1);
        try (ServerSocket provider = Peer.serve(client -> {
                    client.write(Peer.bytes(String.join("", REPLY.subList(0, 50))));
                    open.countDown();
                    finish.await();
                    client.write(Peer.bytes(String.join("", REPLY.subList(50, REPLY.size()))));
                });
                Gateway gateway = start(provider)) {
            List<Peer> clients = new ArrayList<>();
            for (int i = 0; i < STREAMS; i++) {
                String run = "run-" + i;
                LEDGER.activate(run, 1, 1, Long.MAX_VALUE);
                Peer client = new Peer(
                        gateway.openForAgent(run, 1, Egress.none()).connect().socket(), READ_BYTES);
                client.write(request(token(run)));
                clients.add(client);
            }
            if (!open.await(2, TimeUnit.MINUTES)) {
                throw new IllegalStateException(open.getCount() + " streams never opened.");
            }
            System.gc();
            long used = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            finish.countDown();
            for (Peer client : clients) {
                client.readMessage("HTTP/1.1 200");
                client.close();
            }
            Report.value("Live heap with " + STREAMS + " streams open", used / 1e6, "MB", Target.atMost(256));
        }
    }

    static Gateway.Builder builder() {
        return Gateway.builder()
                .tokenVerifier(TokenVerifier.builder("bench").key(KEY).build())
                .ledger(LEDGER);
    }

    private static Gateway start(ServerSocket provider) throws IOException {
        return builder().model(model(provider)).start();
    }

    private static Model model(ServerSocket provider) {
        return Model.openAi("sk-bench-Zq8xW3vKp0LmN7bT5yHc2Ud9Jf4RaE6gS1oI", "m")
                .withBaseUrl("http://127.0.0.1:" + provider.getLocalPort());
    }

    private static String token(String run) {
        RunClaims claims =
                RunClaims.builder().audience("bench").runId(run).model("m").build();
        return TokenSigner.builder(KEY)
                .build()
                .sign(claims, Duration.ofHours(1))
                .reveal();
    }

    /** Twelve tools and thirty turns of source code, in the proportions of an agent's first few steps. */
    static byte[] request(String token) {
        String tool = """
                {"type":"function","function":{"name":"edit","description":"%s","parameters":{"type":"object",\
                "properties":{"path":{"type":"string"},"text":{"type":"string"}},"required":["path"]}}}""".formatted("Replaces text in a file. ".repeat(25));
        String message = "{\"role\":\"user\",\"content\":\"%s\"}"
                .formatted("def mean(values):\\n    return sum(values) / len(values)  # \\\"mean\\\"\\n".repeat(10));
        String body = """
                {"model":"m","stream":true,"stream_options":{"include_usage":true},"tools":[%s],"messages":[%s]}""".formatted(
                String.join(",", Collections.nCopies(12, tool)), String.join(",", Collections.nCopies(30, message)));

        return Peer.bytes("POST /v1/chat/completions HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + token
                + "\r\nContent-Type: application/json\r\nContent-Length: " + body.length() + "\r\n\r\n" + body);
    }

    private static List<String> reply() {
        String delta = """
                {"id":"chatcmpl-9a8b7c6d5e4f","object":"chat.completion.chunk","created":1798000000,"model":"m",\
                "choices":[{"index":0,"delta":{"content":" word"},"finish_reason":null}],"usage":null}""";
        String usage = "{\"choices\":[],\"usage\":{\"prompt_tokens\":7500,\"completion_tokens\":100}}";
        List<String> parts = new ArrayList<>();
        parts.add("HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n");
        Stream.concat(Collections.nCopies(98, delta).stream(), Stream.of(usage, "[DONE]"))
                .map(data -> "data: " + data + "\n\n")
                .forEach(event -> parts.add(Integer.toHexString(event.length()) + "\r\n" + event + "\r\n"));
        parts.add("0\r\n\r\n");
        return parts;
    }
}
