package dev.rivumi.agent.model;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelException.Kind;

/** One conversation with a model, in whichever API its server turns out to need. */
public final class ModelClient {
    /** The APIs that the agent speaks. */
    public enum Api {
        CHAT_COMPLETIONS,
        RESPONSES,
        MESSAGES
    }

    private final GatewayClient gateway;
    private final String name;
    private final ToolCallReader toolCalls = new ToolCallReader();
    private Api api;
    private boolean mayChangeApi = true;
    private boolean streams = true;

    public ModelClient(GatewayClient gateway, String name, Api api) {
        this.gateway = gateway;
        this.name = name;
        this.api = api;
    }

    /** Makes exactly one call. It asks for a stream, since only there can a slow model be told from a dead one. */
    public ModelReply complete(Prompt prompt) throws ModelException {
        WireFormat format = switch (api) {
            case CHAT_COMPLETIONS -> new ChatCompletionsFormat(toolCalls);
            case RESPONSES -> new ResponsesFormat(toolCalls);
            case MESSAGES -> new MessagesFormat(toolCalls);
        };
        JsonValue request = format.request(prompt, streams).with("model", name).with("stream", streams);
        ModelReply reply = format.reply(gateway.post(format.path(), request, format.newAssembly()));
        // The history now holds a reply in this API's words.
        mayChangeApi = false;
        return reply;
    }

    /** Changes later calls so that they avoid a failure of this kind, and returns false if there is no such change. */
    public boolean avoid(Kind failure) {
        return switch (failure) {
            case NEEDS_RESPONSES -> changeApi(Api.CHAT_COMPLETIONS, Api.RESPONSES);
            case NO_SUCH_PATH -> changeApi(Api.RESPONSES, Api.CHAT_COMPLETIONS);
            case CANNOT_STREAM -> stopStreaming();
            default -> false;
        };
    }

    private boolean changeApi(Api from, Api to) {
        if (api != from || !mayChangeApi) {
            return false;
        }
        api = to;
        mayChangeApi = false;
        return true;
    }

    private boolean stopStreaming() {
        boolean streamed = streams;
        streams = false;
        return streamed;
    }
}
