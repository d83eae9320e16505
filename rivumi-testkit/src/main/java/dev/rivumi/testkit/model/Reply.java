package dev.rivumi.testkit.model;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * What a {@link ScriptedModel} answers to one request, in whichever API and form the request asks for. Immutable: each
 * {@code and} and {@code with} method returns a copy.
 */
public final class Reply {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final BiConsumer<ModelRequest, ResolvedReply> fill;

    private Reply(BiConsumer<ModelRequest, ResolvedReply> fill) {
        this.fill = fill;
    }

    /** Returns a reply that says something and, unless a tool call is added, ends the model's turn. */
    public static Reply text(String text) {
        Objects.requireNonNull(text, "text");
        return new Reply((request, answer) -> answer.text = text);
    }

    /** Returns a reply that calls a tool. The arguments are strings, numbers, booleans, and lists and maps of them. */
    public static Reply toolCall(String name, Map<String, ?> arguments) {
        return text("").andToolCall(name, arguments);
    }

    /** Returns a reply that calls a tool with exactly this text as its arguments, which need not be valid JSON. */
    public static Reply toolCall(String name, String arguments) {
        return text("").andToolCall(name, arguments);
    }

    /** Returns an HTTP error in the API's own format. */
    public static Reply error(int status, String message) {
        if (status < 400 || status > 599) {
            throw new IllegalArgumentException("An error's status is between 400 and 599, not " + status + ".");
        }
        Objects.requireNonNull(message, "message");
        return new Reply((request, answer) -> {
            answer.status = status;
            answer.text = message;
        });
    }

    /**
     * Returns a reply that is computed from each request, perhaps on several threads at once. If the function throws,
     * the request is refused and {@link ScriptedModel#close()} fails.
     */
    public static Reply from(Function<ModelRequest, Reply> function) {
        Objects.requireNonNull(function, "function");
        return new Reply((request, answer) -> function.apply(request).fill.accept(request, answer));
    }

    /**
     * Returns the reply at each request's {@link ModelRequest#turn()}, or the last one past the end. Given to {@link
     * ScriptedModel#otherwise}, it leads any number of conversations at once.
     */
    public static Reply byTurn(Reply... replies) {
        List<Reply> turns = List.of(replies);
        if (turns.isEmpty()) {
            throw new IllegalArgumentException("Give a reply for at least the first turn.");
        }
        return from(request -> turns.get(Math.min(request.turn(), turns.size() - 1)));
    }

    /** Returns a copy that calls one more tool in the same turn. */
    public Reply andToolCall(String name, Map<String, ?> arguments) {
        return andToolCall(name, JSON.valueToTree(arguments).toString());
    }

    /** Returns a copy that calls one more tool, with exactly this text as its arguments. */
    public Reply andToolCall(String name, String arguments) {
        Objects.requireNonNull(name, "name");
        Objects.requireNonNull(arguments, "arguments");
        return with((request, answer) -> answer.calls.add(
                new ResolvedReply.Call(answer.serial + "_" + (answer.calls.size() + 1), name, arguments)));
    }

    /** Returns a copy that reports this usage. The default is one token for every four characters. */
    public Reply withUsage(long inputTokens, long outputTokens) {
        return with((request, answer) -> answer.usage = new ResolvedReply.Usage(inputTokens, outputTokens));
    }

    /** Returns a copy that reports no usage, as some compatible servers do. */
    public Reply withoutUsage() {
        return with((request, answer) -> answer.reportsUsage = false);
    }

    /** Returns a copy that says that the request's output cap stopped it. */
    public Reply withOutputCapReached() {
        return with((request, answer) -> answer.capped = true);
    }

    /** Returns a copy that ends as a refusal or a content filter ends a reply, after whatever it has said so far. */
    public Reply withRefusal() {
        return with((request, answer) -> answer.refused = true);
    }

    /** Returns a copy with one more response header, such as {@code retry-after}. */
    public Reply withHeader(String name, String value) {
        if (!name.matches("[!-9;-~]+") || !value.matches("[\\t -~]*")) {
            throw new IllegalArgumentException("A header has a name without spaces and a value of one line, in ASCII.");
        }
        Map.Entry<String, String> header = Map.entry(name, value);
        return with((request, answer) -> answer.headers.add(header));
    }

    /** Returns a copy that goes wrong while it is being sent. */
    public Reply withFault(Fault fault) {
        Objects.requireNonNull(fault, "fault");
        return with((request, answer) -> answer.fault = fault);
    }

    ResolvedReply answer(ModelRequest request, long serial) {
        ResolvedReply answer = new ResolvedReply(request, serial);
        fill.accept(request, answer);
        return answer;
    }

    private Reply with(BiConsumer<ModelRequest, ResolvedReply> change) {
        return new Reply(fill.andThen(change));
    }
}
