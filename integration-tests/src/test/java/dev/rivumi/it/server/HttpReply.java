package dev.rivumi.it.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import okhttp3.Headers;

/** What the server said. */
record HttpReply(int status, Headers headers, String body) {
    /** Returns the status and the refusal's code, as in "400 invalid_json". */
    String refusal() {
        return status + " " + RequestRefusedException.fromJson(body).code();
    }

    JsonNode json() throws IOException {
        return Description.JSON.readTree(body);
    }
}
