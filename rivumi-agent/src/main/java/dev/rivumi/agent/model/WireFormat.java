package dev.rivumi.agent.model;

import dev.rivumi.agent.json.JsonValue;
import java.util.Optional;

/** How one API words a prompt and a reply. */
interface WireFormat {
    /** Builds a whole reply from the events of one stream. */
    interface Assembly {
        void add(JsonValue event);

        /** Takes the {@code [DONE]} that some streams end with. */
        default void addDone() {}

        /** Returns the reply as it would have come without a stream, or nothing if its end has not come. */
        Optional<JsonValue> whole();
    }

    /** What stands for a reply with neither text nor calls, since servers refuse an empty message. */
    String NOTHING = "(nothing)";

    static JsonValue typed(String type) {
        return JsonValue.object().with("type", type);
    }

    static JsonValue message(String role, Object content) {
        return JsonValue.object().with("role", role).with("content", content);
    }

    String path();

    /** Returns all of a request but the model and the stream flag. The gateway adds the output cap. */
    JsonValue request(Prompt prompt, boolean streamed);

    Assembly newAssembly();

    /** Reads a whole reply, and throws if it is a refusal or was broken off. */
    ModelReply reply(JsonValue said) throws ModelException;
}
