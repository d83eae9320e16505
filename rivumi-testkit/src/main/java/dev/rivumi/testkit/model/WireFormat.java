package dev.rivumi.testkit.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.core.internal.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The wire format of one model API. */
interface WireFormat {
    String STREAM_ERROR = "The scripted model failed in mid-stream.";

    /** Judges by the end of the path, so that any base URL works. */
    static Optional<WireFormat> serving(String pathAndQuery) {
        String path = pathAndQuery.split("\\?", 2)[0];
        if (path.endsWith("/chat/completions")) {
            return Optional.of(new ChatApi());
        }
        if (path.endsWith("/responses")) {
            return Optional.of(new ResponsesApi());
        }
        return path.endsWith("/messages") ? Optional.of(new MessagesApi()) : Optional.empty();
    }

    /** Returns an object of alternating names and values. */
    static ObjectNode object(@Nullable Object... fields) {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        for (int i = 0; i < fields.length; i += 2) {
            object.putPOJO(String.valueOf(fields[i]), fields[i + 1]);
        }
        return object;
    }

    /** Returns a missing node if the text is not JSON. */
    static JsonNode parse(String text) {
        try {
            return Json.parse(text);
        } catch (IllegalArgumentException e) {
            return MissingNode.getInstance();
        }
    }

    /** Frames an event that is named after its {@code type} field. */
    static String event(String type, ObjectNode fields) {
        return "event: " + type + "\ndata: " + object("type", type).setAll(fields) + "\n\n";
    }

    ObjectNode whole(ResolvedReply answer);

    StreamEvents stream(ResolvedReply answer);

    /** Returns an error body; by default OpenAI's, which two of the APIs share. */
    default ObjectNode error(int status, String message) {
        String type = status >= 500 ? "server_error" : status == 429 ? "rate_limit_error" : "invalid_request_error";
        String code = status == 401 ? "invalid_api_key" : status == 429 ? "rate_limit_exceeded" : null;
        return object("error", object("message", message, "type", type, "param", null, "code", code));
    }
}
