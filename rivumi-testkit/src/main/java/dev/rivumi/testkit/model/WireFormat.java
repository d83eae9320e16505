package dev.rivumi.testkit.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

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

    /** Frames an event that is named after its {@code type} field. */
    static String event(String type, ObjectNode fields) {
        return "event: " + type + "\ndata: "
                + Json.write(Json.object("type", type).setAll(fields)) + "\n\n";
    }

    ObjectNode whole(ResolvedReply answer);

    StreamEvents stream(ResolvedReply answer);

    /** Returns an error body; by default OpenAI's, which two of the APIs share. */
    default ObjectNode error(int status, String message) {
        String type = status >= 500 ? "server_error" : status == 429 ? "rate_limit_error" : "invalid_request_error";
        String code = status == 401 ? "invalid_api_key" : status == 429 ? "rate_limit_exceeded" : null;
        return Json.object("error", Json.object("message", message, "type", type, "param", null, "code", code));
    }
}
