package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.http.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.LongStream;
import okio.Buffer;

/**
 * A model request that has passed every check and lacks only its final output cap. What is forwarded is what was
 * parsed, written out again, so the provider cannot read it differently.
 */
public final class CheckedRequest {
    private static final int BYTES_PER_TOKEN = 4;
    private static final int TOKENS_PER_IMAGE = 1_600;
    private static final int LEAST_THINKING_BUDGET = 1_024;
    private static final int MOST_CHOICES = 128;
    private static final int MAX_THINKING_BYTES = 4_096;
    /** A reply that must be shorter than this is not worth the price of its input. */
    private static final int LEAST_USEFUL_CAP = 16;

    /** What a call works without, if its server refuses it. Other values of these fields are the agent's affair. */
    private static final Map<String, JsonNode> OPTIONAL = Map.of(
            "stream_options", BoundedJson.parseOrMissing("{\"include_usage\":true}"),
            "include", BoundedJson.parseOrMissing("[\"reasoning.encrypted_content\"]"));

    private final ApiDialect dialect;
    private final boolean streamed;
    private final boolean wantsUsageChunk;
    private final long choices;
    private final long askedCap;
    private final long outputCap;
    private final long inputEstimate;
    /** The few fields that depend on the final cap or on the server. */
    private final ObjectNode adjustable = JsonNodeFactory.instance.objectNode();
    /** All the others, as bytes: a tree can be many times larger, and a request may wait for its budget. */
    private final Buffer others;

    /**
     * Consumes and checks a body.
     *
     * @throws Refusal if it is malformed, names another model, or has an unknown field or a closed side door
     */
    public CheckedRequest(ApiDialect dialect, Buffer bytes, RequestRules rules) throws Refusal {
        this.dialect = dialect;
        ObjectNode body = parse(bytes, rules.openDoors().contains(SideDoor.DUPLICATE_KEYS));
        RequestValue request = RequestValue.root(body, rules.openDoors());
        checkFields(body, dialect, rules.extraFields());
        pinModel(request, body, rules.model());
        streamed = request.get("stream").isTrue();
        wantsUsageChunk = request.get("stream_options").get("include_usage").isTrue();
        ContentSources sources = new ContentSources();
        dialect.check(request, body, sources);
        choices = request.get("n").count(1).orElse(1);
        if (choices > MOST_CHOICES) {
            throw request.get("n").mustBe("at most " + MOST_CHOICES);
        }
        askedCap = takeCaps(request, body).orElse(rules.outputCap().orElse(dialect.addedCap()));
        outputCap = Math.min(askedCap, rules.outputCap().orElse(ApiDialect.DEFAULT_OUTPUT_CAP));
        takeThinking(request.get("thinking"), body);
        OPTIONAL.forEach((field, value) -> {
            if (value.equals(body.get(field))) {
                adjustable.set(field, body.remove(field));
            }
        });
        others = BoundedJson.write(body);
        inputEstimate = (others.size() - sources.inlineBytes()) / BYTES_PER_TOKEN
                + (long) sources.inlineCount() * TOKENS_PER_IMAGE;
    }

    public ApiDialect dialect() {
        return dialect;
    }

    /** About how many bytes it takes up. */
    public long size() {
        return others.size();
    }

    public boolean isStreamed() {
        return streamed;
    }

    /** A guess at the input tokens, from the size of the request. */
    public long inputEstimate() {
        return inputEstimate;
    }

    /** The cap that the request asks for, lowered to the operator's. */
    public long outputCap() {
        return outputCap;
    }

    /** The most output that a cap lets the provider write, over all choices. */
    public long mostOutput(long cap) {
        return cap * choices;
    }

    /** The largest cap within so many output tokens; empty if they are too few for a useful reply. */
    public OptionalLong capWithin(long outputTokens) {
        long cap = Math.min(outputCap, Math.floorDiv(outputTokens, choices));
        return cap >= Math.min(outputCap, LEAST_USEFUL_CAP) ? OptionalLong.of(cap) : OptionalLong.empty();
    }

    /** Frees the body, once it will not be sent again. */
    public void discard() {
        others.clear();
    }

    /** Returns the body to forward, with its cap in the one field that the server heeds. */
    public Buffer finish(long cap, ProviderQuirks quirks) {
        ObjectNode rest = adjustable.deepCopy().put(quirks.capField(), cap).remove(quirks.unknownFields());
        if (cap < askedCap && rest.get("thinking") instanceof ObjectNode thinking) {
            lowerThinking(thinking, cap);
        }
        // Joins the two objects, leaving out the braces between them.
        Buffer body = new Buffer();
        others.copyTo(body, 0, others.size() - 1);
        return body.writeByte(',')
                .write(BoundedJson.write(rest).readByteString().substring(1));
    }

    /** The fields that it has and could do without. */
    List<String> optionalFields() {
        return OPTIONAL.keySet().stream().filter(adjustable::has).toList();
    }

    /** Returns the filter for the provider's reply to this request, which also has these headers. */
    public KeyFilter newKeyFilter(String key, String headers) {
        return new KeyFilter(key, others, BoundedJson.write(adjustable).writeUtf8(headers));
    }

    public ProviderReply newReply(KeyFilter keyFilter) {
        return new ProviderReply(dialect, keyFilter, wantsUsageChunk);
    }

    /** The API wants a thinking budget below the cap, and has a least one. */
    private static void lowerThinking(ObjectNode thinking, long cap) {
        if (thinking.path("budget_tokens").asLong(-1) < cap) {
            return;
        }
        if (cap > LEAST_THINKING_BUDGET) {
            thinking.put("budget_tokens", cap - 1);
        } else {
            thinking.removeAll().put("type", "disabled");
        }
    }

    private OptionalLong takeCaps(RequestValue request, ObjectNode body) throws Refusal {
        LongStream.Builder caps = LongStream.builder();
        for (String field : dialect.capFields()) {
            request.get(field).count(dialect.leastCap()).ifPresent(caps::add);
            body.remove(field);
        }
        return caps.build().min();
    }

    private void takeThinking(RequestValue thinking, ObjectNode body) throws Refusal {
        if (dialect == MessagesDialect.INSTANCE && thinking.isPresent()) {
            thinking.get("budget_tokens").count(0);
            JsonNode value = body.remove("thinking");
            if (BoundedJson.write(value).size() > MAX_THINKING_BYTES) {
                throw thinking.mustBe("a small object");
            }
            adjustable.set("thinking", value);
        }
    }

    private static void pinModel(RequestValue request, ObjectNode body, String pinned) throws Refusal {
        RequestValue model = request.get("model");
        if (model.isPresent() && !model.text().equals(pinned)) {
            throw new Refusal(
                    403,
                    "model_not_allowed",
                    "The request names the model " + Refusal.quote(model.text()) + ", but this run is pinned to "
                            + Refusal.quote(pinned) + ". Give the agent that name, or start the run with the other.");
        }
        body.put("model", pinned);
    }

    private static void checkFields(ObjectNode body, ApiDialect dialect, Set<String> extraFields) throws Refusal {
        for (var field : body.properties()) {
            if (!dialect.knows(field.getKey()) && !extraFields.contains(field.getKey())) {
                throw new Refusal(
                        400,
                        "unknown_field",
                        "The request has the unknown field " + Refusal.quote(field.getKey())
                                + ". The operator can allow it with Model.allowingFields.");
            }
        }
    }

    private static ObjectNode parse(Buffer body, boolean allowDuplicates) throws Refusal {
        try {
            if (BoundedJson.parse(body, allowDuplicates) instanceof ObjectNode object) {
                return object;
            }
        } catch (StreamConstraintsException e) {
            throw Refusal.invalid("The body nests too deeply, or has too many values or too long a key or number.");
        } catch (IOException | NumberFormatException e) {
            if (String.valueOf(e.getMessage()).startsWith("Duplicate field")) {
                throw RequestValue.closed(SideDoor.DUPLICATE_KEYS, "a key twice in one JSON object");
            }
        }
        throw Refusal.invalid("The body must be one JSON object in UTF-8, uncompressed, with nothing after it.");
    }
}
