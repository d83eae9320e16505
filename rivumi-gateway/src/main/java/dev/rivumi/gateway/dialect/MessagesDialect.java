package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.http.Refusal;
import java.util.Set;

/** Anthropic's Messages. */
final class MessagesDialect extends ApiDialect {
    static final MessagesDialect INSTANCE = new MessagesDialect();

    private MessagesDialect() {
        super("messages", Model.Api.ANTHROPIC, """
                messages system temperature top_p top_k stop_sequences tools tool_choice thinking metadata
                output_config output_format cache_control context_management mcp_servers container thread diagnostics
                fallbacks compaction speed service_tier inference_geo billing_policy
                """, "max_tokens");
    }

    @Override
    int leastCap() {
        return 0;
    }

    @Override
    void check(RequestValue request, ObjectNode body, ContentSources sources) throws Refusal {
        if (!request.get("mcp_servers").isBlank()) {
            request.get("mcp_servers").needs(SideDoor.REMOTE_MCP, "remote MCP servers");
        }
        request.get("container").ifPresentNeeds(SideDoor.HOSTED_TOOLS, "a provider-side container");
        request.get("container").ifPresentNeeds(SideDoor.STORED_STATE, "a provider-side container");
        request.get("thread").ifPresentNeeds(SideDoor.STORED_STATE, "a stored thread");
        request.get("diagnostics").ifPresentNeeds(SideDoor.STORED_STATE, "diagnostics of stored requests");
        request.get("fallbacks").ifPresentNeeds(SideDoor.OTHER_MODELS, "fallback models");
        request.get("compaction").ifPresentNeeds(SideDoor.UNMETERED_WORK, "provider-side compaction");
        for (RequestValue edit : request.get("context_management").get("edits").elements()) {
            if (!edit.type().startsWith("clear_")) {
                edit.needs(SideDoor.UNMETERED_WORK, "the context edit " + Refusal.quote(edit.type()));
            }
        }
        request.get("speed").unlessOneOf(Set.of("standard"), SideDoor.PRICING, "a speed");
        request.get("service_tier").unlessOneOf(Set.of("auto", "standard_only"), SideDoor.PRICING, "a service tier");
        request.get("inference_geo").ifPresentNeeds(SideDoor.PRICING, "a region");
        request.get("billing_policy").ifPresentNeeds(SideDoor.PRICING, "a billing policy");
        ContentSources.checkCacheControl(request);
        for (RequestValue tool : request.get("tools").elements()) {
            checkTool(tool);
        }
        checkBlocks(request.get("system"), sources);
        for (RequestValue message : request.get("messages").elements()) {
            checkBlocks(message.get("content"), sources);
        }
    }

    private static void checkBlocks(RequestValue content, ContentSources sources) throws Refusal {
        for (RequestValue block : content.objects()) {
            String type = block.type();
            if (type.equals("container_upload")) {
                block.needs(SideDoor.FILE_IDS, "a stored file");
            }
            if (type.equals("server_tool_use") || type.startsWith("mcp_") || type.endsWith("_tool_result")) {
                checkHostedTool(block);
                sources.checkHostedResult(block);
                continue;
            }
            if (type.equals("tool_addition")) {
                checkAddedTools(block);
            }
            sources.check(block);
            checkBlocks(block.get("content"), sources);
            checkBlocks(block.get("tool_changes"), sources);
        }
    }

    /** An added tool is a definition, a wrapper around one, or a reference to a tool that was checked already. */
    private static void checkAddedTools(RequestValue holder) throws Refusal {
        for (String key : new String[] {"tool", "tools", "definition"}) {
            for (RequestValue tool : holder.get(key).objects()) {
                if (!tool.type().equals("tool_definition") && !tool.type().equals("tool_reference")) {
                    checkTool(tool);
                }
                checkAddedTools(tool);
            }
        }
    }

    private static void checkTool(RequestValue tool) throws Refusal {
        if (!tool.type().isEmpty() && !tool.type().equals("custom")) {
            checkHostedTool(tool);
        }
        ContentSources.checkCacheControl(tool);
    }

    @Override
    boolean mayMatter(String data) {
        return mayHave(data, "\"usage\"")
                || mayHave(data, "\"error\"")
                || data.contains("message_stop")
                || data.contains("message_delta");
    }

    @Override
    void readEvent(JsonNode event, ProviderReply reply) {
        switch (event.path("type").asText()) {
            case "message_start" -> reply.usage().readInput(event.at("/message/usage"));
            case "message_delta" -> {
                reply.usage().read(event.path("usage"));
                reply.stoppedBy(event.at("/delta/stop_reason").asText(""));
            }
            case "message_stop" -> reply.end();
            default -> {}
        }
    }

    @Override
    void readWhole(JsonNode body, ProviderReply reply) {
        reply.usage().read(body.path("usage"));
        reply.stoppedBy(body.path("stop_reason").asText(""));
    }
}
