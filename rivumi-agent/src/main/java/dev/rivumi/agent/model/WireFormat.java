package dev.rivumi.agent.model;

import dev.rivumi.agent.json.Json;
import java.util.Optional;

/** How one API words a prompt and a reply. */
interface WireFormat {
    /** Builds a whole reply from the events of one stream. */
    interface Assembly {
        void add(Json event);

        /** Takes the {@code [DONE]} that some streams end with. */
        default void addDone() {}

        /** Returns the reply as it would have come without a stream, or nothing if its end has not come. */
        Optional<Json> whole();
    }

    /** What stands for a reply with neither text nor calls, since servers refuse an empty message. */
    String NOTHING = "(nothing)";

    static Json typed(String type) {
        return Json.object().with("type", type);
    }

    static Json message(String role, Object content) {
        return Json.object().with("role", role).with("content", content);
    }

    String path();

    /** Returns all of a request but the model and the stream flag. The gateway adds the output cap. */
    Json request(Prompt prompt, boolean streamed);

    Assembly newAssembly();

    /** Reads a whole reply, and throws if it is a refusal or was broken off. */
    Reply reply(Json said) throws ModelException;
}
