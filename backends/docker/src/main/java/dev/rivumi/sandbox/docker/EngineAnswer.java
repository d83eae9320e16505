package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import okhttp3.Response;
import okio.BufferedSource;

/** An engine's whole answer to one call. */
record EngineAnswer(int status, JsonNode json) {
    private static final int MAX_BYTES = 32 << 20;

    static EngineAnswer of(Response response) throws IOException {
        BufferedSource body = response.body().source();
        if (body.request(MAX_BYTES + 1)) {
            throw new ProtocolException("it answered with more than " + (MAX_BYTES >> 20) + " MiB");
        }
        return of(response.code(), body.readUtf8());
    }

    static EngineAnswer of(int status, String text) {
        try {
            return new EngineAnswer(status, Engine.JSON.readTree(text));
        } catch (JsonProcessingException e) {
            return new EngineAnswer(status, Engine.JSON.createObjectNode().put("message", text));
        }
    }

    /** Returns an array's elements as text. The engine sends null for an empty one. */
    static List<String> texts(JsonNode array) {
        List<String> texts = new ArrayList<>();
        array.forEach(element -> texts.add(element.asText()));
        return texts;
    }

    boolean succeeded() {
        return status / 100 == 2;
    }

    /** A proxy in front of the engine can answer 404 too, and that says nothing about the container. */
    boolean isNoSuchContainer() {
        return status == 404 && says("no such container");
    }

    /** Docker answers 409 and Podman 500. */
    boolean isNameInUse() {
        return !succeeded() && says("already in use");
    }

    boolean says(String words) {
        return json.path("message").asText().toLowerCase(Locale.ROOT).contains(words);
    }

    /** Returns the body of a success. */
    JsonNode orThrow(String action) {
        if (!succeeded()) {
            throw refusal(action);
        }
        return json;
    }

    SandboxException refusal(String action) {
        return new SandboxException(Kind.FAILED, "The container engine could not " + action + ": " + this + ".");
    }

    @Override
    public String toString() {
        return SandboxTexts.quote(json.path("message").asText()) + " (status " + status + ")";
    }
}
