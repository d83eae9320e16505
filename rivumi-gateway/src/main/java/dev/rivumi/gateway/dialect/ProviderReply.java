package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.http.Refusal;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows one reply from the provider: what it used, whether it failed, and whether all of it has come. */
public final class ProviderReply {
    private static final Pattern REFUSED = Pattern.compile(
            "refusal|content_filter.*|sensitive|safety|prohibited_content|recitation|guardrail_intervened",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern BROKEN = Pattern.compile(
            ".*error|failed|cancelled|abort|insufficient_system_resource|.*malformed_function_call",
            Pattern.CASE_INSENSITIVE);

    private final ApiDialect dialect;
    private final KeyFilter keyFilter;
    private final boolean wantsUsageChunk;
    private final ReportedUsage usage;
    private boolean atUsageChunk;
    private boolean ended;
    private @Nullable JsonNode error;
    private @Nullable String badEnding;

    ProviderReply(ApiDialect dialect, KeyFilter keyFilter, boolean wantsUsageChunk) {
        this.dialect = dialect;
        this.keyFilter = keyFilter;
        this.wantsUsageChunk = wantsUsageChunk;
        this.usage = new ReportedUsage(dialect.api() == Model.Api.ANTHROPIC);
    }

    /** Takes an event's data, and returns what the agent may see of it, if anything. */
    public Optional<String> onEvent(String type, String data) {
        atUsageChunk = false;
        if (data.equals("[DONE]")) {
            ended |= dialect == ChatCompletionsDialect.INSTANCE;
            return Optional.of(data);
        }
        if (!type.equals("error") && !data.stripLeading().startsWith("{")) {
            return Optional.of(keyFilter.inError(data)); // No API sends this, so it is a server's complaint.
        }
        if (!type.equals("error") && !dialect.mayMatter(data)) {
            return Optional.of(data);
        }
        JsonNode event = BoundedJson.parseOrMissing(data);
        dialect.readEvent(event, this);
        if (type.equals("error") || isError(event)) {
            error = event;
        }
        if (error != null) {
            return Optional.of(keyFilter.inError(data));
        }
        // A client that did not ask for this chunk may not survive its empty list of choices.
        return atUsageChunk && !wantsUsageChunk ? Optional.empty() : Optional.of(data);
    }

    /** Notes the clean end of the stream's bytes. Some compatible servers send the usage and then no [DONE]. */
    public void onEndOfBytes() {
        ended |= atUsageChunk;
    }

    /** Takes a whole reply, and returns what the agent may see of it; empty if it is no JSON object. */
    public Optional<String> onBody(String text) {
        JsonNode body = BoundedJson.parseOrMissing(text);
        if (!body.isObject()) {
            return Optional.empty();
        }
        dialect.readWhole(body, this);
        ended = true;
        if (isError(body)) {
            error = body;
        }
        return Optional.of(
                error == null && !body.has("detail") && !body.path("message").isTextual()
                        ? text
                        : keyFilter.inError(text));
    }

    /** Whether the last of the reply has come. */
    public boolean hasEnded() {
        return ended;
    }

    /** The error that the provider sent after its 200, without any part of the key. */
    public Optional<String> error() {
        return Optional.ofNullable(error).map(body -> ErrorBodies.summary(keyFilter.inError(body.toString())));
    }

    /** Why the reply is no answer, if it is none: an error, a refusal or a content filter. It holds no key. */
    public Optional<String> failure() {
        return error().map(message -> "The provider failed: " + message).or(() -> Optional.ofNullable(badEnding));
    }

    /** The tokens to charge, given the estimate and the cap that were reserved. */
    public TokenCharge charge(long reservedInput, long reservedOutput) {
        return usage.charge(ended, reservedInput, reservedOutput);
    }

    /** Whether the provider reported that the output reached a cap. */
    public boolean reached(long cap) {
        return ended && usage.output() >= cap;
    }

    ReportedUsage usage() {
        return usage;
    }

    /** Takes the provider's word for why the model stopped. */
    void stoppedBy(String reason) {
        if (REFUSED.matcher(reason).matches()) {
            badEnding = "The model refused, or a content filter stopped it: " + quoted(reason) + ".";
        } else if (BROKEN.matcher(reason).matches()) {
            badEnding = "The provider failed: its reply ended with " + quoted(reason) + ".";
        }
    }

    private String quoted(String text) {
        return Refusal.quote(Refusal.oneLine(keyFilter.inText(text)));
    }

    void sawUsageChunk() {
        atUsageChunk = true;
    }

    void failed(JsonNode holder) {
        error = holder;
    }

    void end() {
        ended = true;
    }

    private static boolean isError(JsonNode body) {
        return body.hasNonNull("error")
                || body.path("type").asText().equals("error")
                || body.path("object").asText().equals("error");
    }
}
