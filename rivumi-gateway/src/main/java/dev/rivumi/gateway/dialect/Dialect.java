package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.http.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One of the model APIs that the gateway serves. Stateless. */
public abstract sealed class Dialect permits ChatCompletions, Responses, Messages {
    static final int DEFAULT_OUTPUT_CAP = 32_000;

    private final String endpoint;
    private final Model.Api api;
    private final Set<String> fields;
    private final List<String> capFields;

    /**
     * Describes an API.
     *
     * @param fields the known top-level fields besides the model, the stream flag and the caps, divided by spaces
     * @param capFields the fields that cap the output
     */
    Dialect(String endpoint, Model.Api api, String fields, String... capFields) {
        this.endpoint = endpoint;
        this.api = api;
        this.capFields = List.of(capFields);
        this.fields = Set.of(("model stream " + String.join(" ", capFields) + " " + fields).split("\\s+"));
    }

    /** The dialect served at a path, such as {@code /v1/responses}. */
    public static Optional<Dialect> at(String path) {
        return switch (path) {
            case "/v1/chat/completions" -> Optional.of(ChatCompletions.INSTANCE);
            case "/v1/responses" -> Optional.of(Responses.INSTANCE);
            case "/v1/messages" -> Optional.of(Messages.INSTANCE);
            default -> Optional.empty();
        };
    }

    /** The path below a provider's base URL. */
    public final String endpoint() {
        return endpoint;
    }

    /** The family that the dialect belongs to. */
    public final Model.Api api() {
        return api;
    }

    final boolean knows(String field) {
        return fields.contains(field);
    }

    final List<String> capFields() {
        return capFields;
    }

    /** The field in which a provider takes the cap, as far as is known beforehand. */
    String capFieldAt(Provider provider) {
        return capFields.get(0);
    }

    /** The smallest output cap that the API takes. */
    abstract int leastCap();

    /** The cap for a request that names none, if the operator has set none either. */
    int addedCap() {
        return DEFAULT_OUTPUT_CAP;
    }

    /** Refuses a request that uses a closed side door, and overrides the defaults that are unsafe. */
    abstract void check(RequestValue request, ObjectNode body, Sources sources) throws Refusal;

    /** Whether an event might matter to {@link #readEvent}. Nearly all are text deltas, which are not worth parsing. */
    abstract boolean mayMatter(String data);

    abstract void readEvent(JsonNode event, Reply reply);

    /** Reads a reply that is not streamed. */
    abstract void readWhole(JsonNode body, Reply reply);
}
