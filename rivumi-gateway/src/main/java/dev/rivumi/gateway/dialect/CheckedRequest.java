package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.net.Refusal;
import java.util.OptionalLong;
import java.util.Set;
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

    private final Dialect dialect;
    private final boolean streamed;
    private final boolean wantsUsageChunk;
    private final long choices;
    private final long askedCap;
    private final long outputCap;
    private final long inputEstimate;
    /** The few fields that depend on the final cap. */
    private final ObjectNode capped = Json.object();
    /** All the others, as bytes: a tree can be many times larger, and a request may wait for its budget. */
    private final Buffer others;

    /**
     * Consumes and checks a body.
     *
     * @throws Refusal if it is malformed, names another model, or has an unknown field or a closed side door
     */
    public CheckedRequest(Dialect dialect, Buffer bytes, Model model, Set<SideDoor> open, Set<String> extraFields)
            throws Refusal {
        this.dialect = dialect;
        ObjectNode body = Json.parseRequest(bytes, open.contains(SideDoor.DUPLICATE_KEYS));
        Place request = Place.root(body, open);
        checkFields(body, dialect, extraFields);
        pinModel(request, body, model.name());
        streamed = request.get("stream").isTrue();
        wantsUsageChunk = request.get("stream_options").get("include_usage").isTrue();
        Sources sources = new Sources();
        dialect.check(request, body, sources);
        choices = request.get("n").count(1).orElse(1);
        if (choices > MOST_CHOICES) {
            throw request.get("n").mustBe("at most " + MOST_CHOICES);
        }
        askedCap = takeCaps(request, body).orElse(model.outputCap().orElse(dialect.addedCap()));
        outputCap = Math.min(askedCap, model.outputCap().orElse(Dialect.DEFAULT_OUTPUT_CAP));
        takeThinking(request.get("thinking"), body);
        others = Json.write(body);
        inputEstimate = (others.size() - sources.inlineBytes()) / BYTES_PER_TOKEN
                + (long) sources.inlineCount() * TOKENS_PER_IMAGE;
    }

    /** Whether the reply is to be an event stream. */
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

    /** The largest cap that so many tokens pay for; empty if they pay for no useful reply. */
    public OptionalLong capWithin(long tokens) {
        long cap = Math.min(outputCap, Math.floorDiv(tokens - inputEstimate, choices));
        return cap >= Math.min(outputCap, LEAST_USEFUL_CAP) ? OptionalLong.of(cap) : OptionalLong.empty();
    }

    /** Returns the body to forward. Call it once. */
    public Buffer finish(long cap) {
        for (String field : dialect.capFields()) {
            if (capped.has(field)) {
                capped.put(field, Math.min(cap, capped.path(field).asLong(cap)));
            }
        }
        if (cap < askedCap && capped.get("thinking") instanceof ObjectNode thinking) {
            lowerThinking(thinking, cap);
        }
        // Joins the two objects, leaving out the braces between them.
        Buffer body = new Buffer();
        body.write(others, others.size() - 1);
        return body.writeByte(',').write(Json.write(capped).readByteString().substring(1));
    }

    /** Returns a follower for the provider's reply to this request. */
    public Reply newReply(KeyFilter keyFilter) {
        return new Reply(dialect, keyFilter, wantsUsageChunk);
    }

    /** The API wants a thinking budget below the cap, and has a least one. */
    private void lowerThinking(ObjectNode thinking, long cap) {
        if (thinking.path("budget_tokens").asLong(-1) < cap) {
            return;
        }
        if (cap > LEAST_THINKING_BUDGET) {
            thinking.put("budget_tokens", cap - 1);
        } else {
            capped.putObject("thinking").put("type", "disabled");
        }
    }

    private OptionalLong takeCaps(Place request, ObjectNode body) throws Refusal {
        long largest = -1;
        for (String field : dialect.capFields()) {
            OptionalLong cap = request.get(field).count(dialect.leastCap());
            body.remove(field);
            if (cap.isPresent()) {
                capped.put(field, cap.getAsLong());
                largest = Math.max(largest, cap.getAsLong());
            }
        }
        if (largest < 0) {
            capped.putNull(dialect.capFields().get(0));
        }
        return largest < 0 ? OptionalLong.empty() : OptionalLong.of(largest);
    }

    private void takeThinking(Place thinking, ObjectNode body) throws Refusal {
        if (dialect == Messages.INSTANCE && thinking.isPresent()) {
            thinking.get("budget_tokens").count(0);
            JsonNode value = body.remove("thinking");
            if (Json.write(value).size() > MAX_THINKING_BYTES) {
                throw thinking.mustBe("a small object");
            }
            capped.set("thinking", value);
        }
    }

    private static void pinModel(Place request, ObjectNode body, String pinned) throws Refusal {
        Place model = request.get("model");
        if (model.isPresent() && !model.text().equals(pinned)) {
            throw new Refusal(
                    403,
                    "model_not_allowed",
                    "The request names the model " + Refusal.quote(model.text()) + ", but this run is pinned to "
                            + Refusal.quote(pinned) + ". Give the agent that name, or start the run with the other.");
        }
        body.put("model", pinned);
    }

    private static void checkFields(ObjectNode body, Dialect dialect, Set<String> extraFields) throws Refusal {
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
}
