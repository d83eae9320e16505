package dev.rivumi.testkit.model;

import dev.rivumi.core.internal.Deadline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A model provider on loopback that answers from a script. It serves OpenAI Chat Completions, OpenAI Responses and
 * Anthropic Messages, streamed or not as each request asks. Other routes, wrong keys and bodies that are not JSON are
 * refused and use up no reply. Thread-safe.
 */
public final class ScriptedModel implements AutoCloseable {
    private static final int MAX_RECORDED = 1_000;

    private final LoopbackServer server;
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final AtomicReference<@Nullable Throwable> scriptFailure = new AtomicReference<>();
    private final Deque<Reply> script = new ArrayDeque<>();
    private final Deque<ModelRequest> requests = new ArrayDeque<>();
    private Reply otherwise = refusal(400, "The script of this model has no reply left.");
    private @Nullable String key;
    private int requestCount;

    private ScriptedModel(LoopbackServer server) {
        this.server = server;
    }

    /** Starts a model on a free port, with these replies for its first requests. */
    public static ScriptedModel start(Reply... script) {
        List<Reply> replies = List.of(script);
        try {
            ScriptedModel model = new ScriptedModel(new LoopbackServer());
            model.script.addAll(replies);
            model.server.serve(model::respond);
            return model;
        } catch (IOException e) {
            throw new UncheckedIOException("The scripted model cannot listen on loopback.", e);
        }
    }

    /** Adds replies to the end of the script. Each is used once, in the order in which requests arrive. */
    public synchronized ScriptedModel enqueue(Reply... replies) {
        script.addAll(List.of(replies));
        return this;
    }

    /** Sets the reply to every request that finds the script empty. The default is a 400 that says so. */
    public synchronized ScriptedModel otherwise(Reply reply) {
        otherwise = Objects.requireNonNull(reply, "reply");
        return this;
    }

    /** From now on, answers 401 unless a request has this key as its bearer token or its {@code x-api-key}. */
    public synchronized ScriptedModel requireKey(String key) {
        this.key = Objects.requireNonNull(key, "key");
        return this;
    }

    /** Returns the base URL for OpenAI's clients, which ends in {@code /v1}. */
    public URI baseUrl() {
        return URI.create(origin() + "/v1");
    }

    /** Returns the base URL for Anthropic's clients, which add {@code /v1} themselves. */
    public URI origin() {
        return URI.create("http://127.0.0.1:" + server.port());
    }

    /** Returns the latest 1,000 requests, oldest first, including those that were refused. */
    public synchronized List<ModelRequest> requests() {
        return List.copyOf(requests);
    }

    /** Returns how many requests have arrived in all. */
    public synchronized int requestCount() {
        return requestCount;
    }

    /**
     * Waits until at least {@code count} requests have arrived, and returns {@link #requests()}.
     *
     * @throws AssertionError if they have not in time
     */
    public synchronized List<ModelRequest> awaitRequests(int count, Duration timeout) throws InterruptedException {
        Deadline.after(timeout).await(this, () -> requestCount >= count);
        if (requestCount < count) {
            throw new AssertionError(
                    "The model got " + requestCount + " of " + count + " requests within " + timeout + ".");
        }
        return requests();
    }

    /**
     * Stops listening and cuts the replies that are still open. Idempotent.
     *
     * @throws AssertionError if the function of a {@link Reply#from} threw
     */
    @Override
    public void close() {
        closed.complete(null);
        server.close();
        Throwable failure = scriptFailure.getAndSet(null);
        if (failure != null) {
            throw new AssertionError("The model's script failed: " + failure, failure);
        }
    }

    private ReplySender respond(ModelRequest request) {
        Optional<WireFormat> api = WireFormat.serving(request.path());
        boolean isJson = request.json().isObject();
        Reply reply;
        int serial;
        synchronized (this) {
            serial = ++requestCount;
            requests.add(request);
            if (requests.size() > MAX_RECORDED) {
                requests.remove();
            }
            reply = choose(request, api.isPresent(), isJson);
            notifyAll();
        }
        ResolvedReply answer;
        try {
            answer = reply.answer(request, serial);
        } catch (RuntimeException | AssertionError e) {
            scriptFailure.compareAndSet(null, e);
            answer = refusal(400, "The script of this model failed.").answer(request, serial);
        }
        return new ReplySender(api.orElseGet(ChatApi::new), answer, closed);
    }

    private Reply choose(ModelRequest request, boolean knownRoute, boolean isJson) {
        if (key != null
                && !request.header("Authorization").equals(Optional.of("Bearer " + key))
                && !request.header("x-api-key").equals(Optional.of(key))) {
            return refusal(401, "The API key is missing or wrong.");
        }
        if (!knownRoute || !request.method().equals("POST")) {
            // Codex tries a WebSocket first, and falls back to POST at once only on 426.
            boolean webSocket = request.header("Upgrade").orElse("").equalsIgnoreCase("websocket");
            return refusal(webSocket ? 426 : 404, "POST to /chat/completions, /responses or /messages.");
        }
        if (!isJson) {
            return refusal(400, "The request's body is not a JSON object.");
        }
        return script.isEmpty() ? otherwise : script.remove();
    }

    private static Reply refusal(int status, String message) {
        return Reply.error(status, message).withHeader("x-should-retry", "false");
    }
}
