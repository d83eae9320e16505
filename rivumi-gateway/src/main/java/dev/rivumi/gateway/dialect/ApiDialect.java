package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.http.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One of the model APIs that the gateway serves. Stateless. */
public abstract sealed class ApiDialect permits ChatCompletionsDialect, ResponsesDialect, MessagesDialect {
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
    ApiDialect(String endpoint, Model.Api api, String fields, String... capFields) {
        this.endpoint = endpoint;
        this.api = api;
        this.capFields = List.of(capFields);
        this.fields = Set.of(("model stream " + String.join(" ", capFields) + " " + fields).split("\\s+"));
    }

    /** The dialect served at a path, such as {@code /v1/responses}. */
    public static Optional<ApiDialect> at(String path) {
        return switch (path) {
            case "/v1/chat/completions" -> Optional.of(ChatCompletionsDialect.INSTANCE);
            case "/v1/responses" -> Optional.of(ResponsesDialect.INSTANCE);
            case "/v1/messages" -> Optional.of(MessagesDialect.INSTANCE);
            default -> Optional.empty();
        };
    }

    /** The path below a provider's base URL. */
    public final String endpoint() {
        return endpoint;
    }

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
    String capFieldAt(ProviderProfile provider) {
        return capFields.get(0);
    }

    /** The smallest output cap that the API takes. */
    abstract int leastCap();

    /** The cap for a request that names none, if the operator has set none either. */
    int addedCap() {
        return DEFAULT_OUTPUT_CAP;
    }

    /** Refuses a request that uses a closed side door, and overrides the defaults that are unsafe. */
    abstract void check(RequestValue request, ObjectNode body, ContentSources sources) throws Refusal;

    /** Whether an event might matter to {@link #readEvent}. Nearly all are text deltas, which are not worth parsing. */
    abstract boolean mayMatter(String data);

    abstract void readEvent(JsonNode event, ProviderReply reply);

    /** Reads a reply that is not streamed. */
    abstract void readWhole(JsonNode body, ProviderReply reply);

    /** Whether the text may give the quoted key an object or a string. Much cheaper than parsing it. */
    static boolean mayHave(String text, String quotedKey) {
        for (int at = text.indexOf(quotedKey); at >= 0; at = text.indexOf(quotedKey, at + 1)) {
            if (!text.startsWith(":null", at + quotedKey.length())) {
                return true;
            }
        }
        return false;
    }

    /** Refuses a tool that the agent does not run itself, unless its side door is open. */
    static void checkHostedTool(RequestValue tool) throws Refusal {
        tool.needs(doorOf(tool.type()), "the provider-side tool " + Refusal.quote(tool.type()));
    }

    private static SideDoor doorOf(String toolType) {
        if (toolType.startsWith("mcp")) {
            return SideDoor.REMOTE_MCP;
        }
        if (toolType.startsWith("image_generation") || toolType.startsWith("advisor")) {
            return SideDoor.OTHER_MODELS;
        }
        return toolType.startsWith("file_search") ? SideDoor.FILE_IDS : SideDoor.HOSTED_TOOLS;
    }
}
