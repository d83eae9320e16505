package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.http.Refusal;
import java.util.Set;

/** OpenAI's Responses. */
final class ResponsesDialect extends ApiDialect {
    static final ResponsesDialect INSTANCE = new ResponsesDialect();

    private ResponsesDialect() {
        super("responses", Model.Api.OPENAI, """
                input instructions stream_options temperature top_p top_logprobs text include truncation reasoning
                tools tool_choice parallel_tool_calls max_tool_calls user safety_identifier metadata client_metadata
                prompt_cache_key prompt_cache_retention store service_tier previous_response_id conversation prompt
                background multi_agent context_management prompt_cache_options moderation
                """, "max_output_tokens");
    }

    @Override
    int leastCap() {
        return 16;
    }

    @Override
    void check(RequestValue request, ObjectNode body, ContentSources sources) throws Refusal {
        ChatCompletionsDialect.checkAccountOptions(request);
        request.get("previous_response_id").ifPresentNeeds(SideDoor.STORED_STATE, "a stored response");
        request.get("conversation").ifPresentNeeds(SideDoor.STORED_STATE, "a stored conversation");
        request.get("prompt").ifPresentNeeds(SideDoor.STORED_STATE, "a stored prompt");
        for (RequestValue variable : request.get("prompt").get("variables").endingIn("")) {
            sources.checkAll(variable);
        }
        request.get("multi_agent").ifPresentNeeds(SideDoor.UNMETERED_WORK, "provider-side agents");
        if (request.get("background").isTrue()) {
            request.get("background").needs(SideDoor.UNMETERED_WORK, "a background run");
        }
        if (!request.get("context_management").isBlank()) {
            request.get("context_management").needs(SideDoor.UNMETERED_WORK, "provider-side compaction");
        }
        request.get("reasoning").get("mode").unlessOneOf(Set.of("standard"), SideDoor.PRICING, "a reasoning mode");
        checkTools(request.get("tools"));
        for (RequestValue choice : request.get("tool_choice").objects()) {
            checkTool(choice);
        }
        for (RequestValue item : request.get("input").objects()) {
            checkItem(item, sources);
        }
        for (RequestValue item : request.get("instructions").objects()) {
            checkItem(item, sources);
        }
        if (!request.get("store").isPresent() && !request.isOpen(SideDoor.STORED_STATE)) {
            body.put("store", false); // It defaults to true.
        }
    }

    private static void checkTools(RequestValue tools) throws Refusal {
        for (RequestValue tool : tools.elements()) {
            checkTool(tool);
        }
    }

    private static void checkTool(RequestValue tool) throws Refusal {
        boolean local = switch (tool.type()) {
            case "function", "custom", "namespace", "allowed_tools", "apply_patch", "local_shell" -> true;
            case "tool_search" -> tool.get("execution").text().equals("client");
            case "shell" -> tool.get("environment").type().equals("local");
            default -> false;
        };
        if (!local) {
            checkHostedTool(tool);
        }
        checkTools(tool.get("tools"));
    }

    private static void checkItem(RequestValue item, ContentSources sources) throws Refusal {
        String type = item.type();
        if (isReference(item, type)) {
            item.needs(SideDoor.STORED_STATE, "a reference to a stored item");
        }
        if (type.equals("compaction_trigger")) {
            item.needs(SideDoor.UNMETERED_WORK, "provider-side compaction");
        }
        if (type.startsWith("mcp")) {
            checkHostedTool(item); // Its tools are a server's listing, not definitions.
        } else {
            checkTools(item.get("tools"));
        }
        sources.check(item);
        sources.checkAll(item.get("content"));
        sources.checkAll(item.get("output"));
    }

    /** Ordinary items have ids too. One with nothing else to it is looked up. */
    private static boolean isReference(RequestValue item, String type) throws Refusal {
        return switch (type) {
            // The provider keeps what its own tools did, and finds it by the id.
            case "item_reference",
                    "image_generation_call",
                    "web_search_call",
                    "file_search_call",
                    "code_interpreter_call" -> true;
            case "message" -> item.get("id").isPresent() && !item.get("content").isPresent();
            case "" ->
                item.get("id").isPresent()
                        && !(item.get("role").isPresent() && item.get("content").isPresent());
            case "reasoning", "compaction" ->
                item.get("id").isPresent()
                        && item.get("encrypted_content").isBlank()
                        && item.get("content").isBlank();
            default -> false;
        };
    }

    @Override
    boolean mayMatter(String data) {
        return mayHave(data, "\"response\"") || mayHave(data, "\"error\"") || data.contains("response.completed");
    }

    @Override
    void readEvent(JsonNode event, ProviderReply reply) {
        String type = event.path("type").asText();
        if (type.equals("response.completed") || type.equals("response.incomplete") || type.equals("response.failed")) {
            readWhole(event.path("response"), reply);
            if (type.equals("response.failed")) {
                reply.failed(event.path("response"));
            }
            reply.end();
        }
    }

    @Override
    void readWhole(JsonNode body, ProviderReply reply) {
        reply.usage().read(body.path("usage"));
        reply.stoppedBy(body.path("status").asText(""));
        reply.stoppedBy(body.at("/incomplete_details/reason").asText(""));
        for (JsonNode item : body.path("output")) {
            for (JsonNode part : item.path("content")) {
                if (part.path("type").asText().equals("refusal")) {
                    reply.stoppedBy("refusal");
                }
            }
        }
    }
}
