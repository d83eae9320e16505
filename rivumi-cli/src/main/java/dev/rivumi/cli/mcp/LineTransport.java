package dev.rivumi.cli.mcp;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import okio.BufferedSource;
import okio.Okio;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * MCP's stdio transport: one message on each line. The SDK's own does not report the end of its input, and stops reading
 * at a line that is no message. Either would leave this process and its sandbox running for nobody. Nor does its session
 * stop a call that the client has cancelled.
 */
final class LineTransport implements McpServerTransportProvider {
    private static final Logger LOG = LoggerFactory.getLogger(LineTransport.class);
    private static final int MAX_LINE_BYTES = 16 << 20;
    private static final String CANCELLED = "notifications/cancelled";

    /** For a client that closes its output straight after its last request. One that waits longer sends SIGTERM. */
    private static final Duration TIME_FOR_LAST_ANSWERS = Duration.ofSeconds(1);

    private final McpJsonMapper mapper;
    private final OutputStream out;
    private final Map<Object, CompletableFuture<Void>> unansweredById = new ConcurrentHashMap<>();
    private @Nullable McpServerSession session;

    LineTransport(McpJsonMapper mapper, OutputStream out) {
        this.mapper = mapper;
        this.out = out;
    }

    @Override
    public void setSessionFactory(McpServerSession.Factory sessions) {
        session = sessions.create(new Replies());
    }

    @Override
    public Mono<Void> notifyClients(String method, Object parameters) {
        return session().sendNotification(method, parameters);
    }

    @Override
    public Mono<Void> closeGracefully() {
        return session().closeGracefully();
    }

    /** Reads until the input ends or breaks, and then calls {@code onEnd}. */
    void start(InputStream in, Runnable onEnd) {
        Thread reader = new Thread(() -> readAll(Okio.buffer(Okio.source(in)), onEnd), "rivumi-mcp");
        reader.setDaemon(true);
        reader.start();
    }

    private void readAll(BufferedSource lines, Runnable onEnd) {
        try {
            while (!lines.exhausted()) {
                String line = lines.readUtf8LineStrict(MAX_LINE_BYTES);
                if (!line.isBlank()) {
                    receive(line);
                }
            }
        } catch (IOException e) {
            LOG.warn("Stopping: the client's message broke off, or was longer than {} bytes.", MAX_LINE_BYTES);
        } finally {
            finishOrCancelRequests();
            onEnd.run();
        }
    }

    private void finishOrCancelRequests() {
        Mono.fromFuture(CompletableFuture.allOf(unansweredById.values().toArray(CompletableFuture[]::new)))
                .timeout(TIME_FOR_LAST_ANSWERS)
                .onErrorComplete()
                .block();
        unansweredById.values().forEach(handling -> handling.cancel(true));
    }

    private void receive(String line) throws IOException {
        JSONRPCMessage message;
        try {
            message = McpSchema.deserializeJsonRpcMessage(mapper, line);
        } catch (IOException | RuntimeException e) {
            Map<String, Object> error =
                    Map.of("code", McpSchema.ErrorCodes.PARSE_ERROR, "message", "The line is no JSON-RPC message.");
            send(Map.of("jsonrpc", McpSchema.JSONRPC_VERSION, "error", error));
            return;
        }
        if (message instanceof JSONRPCNotification notice && CANCELLED.equals(notice.method())) {
            cancel(notice.params());
            return;
        }
        CompletableFuture<Void> handling = session()
                .handle(message)
                .doOnError(failure -> LOG.warn("A message got no answer: {}", failure.toString()))
                .toFuture();
        if (message instanceof JSONRPCRequest request) {
            unansweredById.put(request.id(), handling);
            var unused = handling.whenComplete((nothing, failure) -> unansweredById.remove(request.id(), handling));
        }
    }

    /** Interrupts the tool's thread, which stops its command or cell. The request gets no answer. */
    private void cancel(@Nullable Object parameters) {
        if (parameters instanceof Map<?, ?> named) {
            Optional.<Object>ofNullable(named.get("requestId"))
                    .map(unansweredById::get)
                    .ifPresent(handling -> handling.cancel(true));
        }
    }

    private synchronized void send(Object message) throws IOException {
        out.write(mapper.writeValueAsBytes(message));
        out.write('\n');
        out.flush();
    }

    private McpServerSession session() {
        return Objects.requireNonNull(session, "The server has not been built.");
    }

    private final class Replies implements McpServerTransport {
        @Override
        public Mono<Void> sendMessage(JSONRPCMessage message) {
            return Mono.fromCallable(() -> {
                        send(message);
                        return message;
                    })
                    .then();
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return mapper.convertValue(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return Mono.empty();
        }
    }
}
