package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.SideDoor;
import dev.rivumi.gateway.http.Refusal;
import java.util.List;
import java.util.Set;

/** OpenAI's Chat Completions. */
final class ChatCompletionsDialect extends ApiDialect {
    static final ChatCompletionsDialect INSTANCE = new ChatCompletionsDialect();

    /** Groq and Moonshot have their own places for it. */
    private static final List<String> USAGE_PLACES = List.of("/choices/0/usage", "/x_groq/usage", "/usage");

    private ChatCompletionsDialect() {
        super("chat/completions", Model.Api.OPENAI, """
                messages stream_options temperature top_p stop seed frequency_penalty presence_penalty logit_bias
                logprobs top_logprobs response_format tools tool_choice parallel_tool_calls functions function_call
                reasoning_effort verbosity user safety_identifier metadata prompt_cache_key prompt_cache_retention
                n store modalities audio prediction service_tier web_search_options prompt_cache_options moderation
                """, "max_completion_tokens", "max_tokens");
    }

    /** The options that Responses has too. */
    static void checkAccountOptions(RequestValue request) throws Refusal {
        if (request.get("store").isTrue()) {
            request.get("store").needs(SideDoor.STORED_STATE, "a reply to be stored");
        }
        request.get("prompt_cache_retention")
                .unlessOneOf(Set.of("in_memory", "in-memory"), SideDoor.STORED_STATE, "a prompt to be kept");
        RequestValue caching = request.get("prompt_cache_options");
        caching.get("ttl").unlessOneOf(Set.of("30m"), SideDoor.STORED_STATE, "a prompt to be kept");
        caching.get("comparison_response_id").ifPresentNeeds(SideDoor.STORED_STATE, "a stored response");
        request.get("service_tier").unlessOneOf(Set.of("auto", "default"), SideDoor.PRICING, "a service tier");
    }

    @Override
    String capFieldAt(ProviderProfile provider) {
        return provider.chatCapField();
    }

    @Override
    int leastCap() {
        return 1;
    }

    @Override
    int addedCap() {
        // This API refuses a cap above the model's own, and that is all that the GPT-4o family has.
        return 16_384;
    }

    @Override
    void check(RequestValue request, ObjectNode body, ContentSources sources) throws Refusal {
        checkAccountOptions(request);
        request.get("web_search_options").ifPresentNeeds(SideDoor.HOSTED_TOOLS, "a web search");
        request.get("prediction").ifPresentNeeds(SideDoor.UNMETERED_WORK, "a predicted output");
        request.get("audio").ifPresentNeeds(SideDoor.PRICING, "audio output");
        for (RequestValue modality : request.get("modalities").elements()) {
            modality.unlessOneOf(Set.of("text"), SideDoor.PRICING, "output other than text");
        }
        if (request.get("n").count(1).orElse(1) > 1) {
            request.get("n").needs(SideDoor.MULTIPLE_CHOICES, "more than one choice");
        }
        for (RequestValue tool : request.get("tools").elements()) {
            if (!tool.type().equals("function") && !tool.type().equals("custom")) {
                checkHostedTool(tool);
            }
            ContentSources.checkCacheControl(tool);
        }
        for (RequestValue message : request.get("messages").elements()) {
            message.get("audio").ifPresentNeeds(SideDoor.STORED_STATE, "stored audio");
            sources.checkAll(message.get("content"));
        }
        if (request.get("stream").isTrue()) {
            ObjectNode options =
                    body.get("stream_options") instanceof ObjectNode given ? given : body.putObject("stream_options");
            options.put("include_usage", true);
        }
    }

    @Override
    boolean mayMatter(String data) {
        return mayHave(data, "\"usage\"")
                || mayHave(data, "\"error\"")
                || mayHave(data, "\"finish_reason\"")
                || mayHave(data, "\"refusal\"");
    }

    @Override
    void readEvent(JsonNode event, ProviderReply reply) {
        readWhole(event, reply);
        if (event.path("usage").isObject()) {
            if (event.path("choices").isEmpty()) {
                reply.sawUsageChunk();
            }
            if (event.hasNonNull("error")) {
                reply.end();
            }
        }
    }

    @Override
    void readWhole(JsonNode body, ProviderReply reply) {
        USAGE_PLACES.stream().map(body::at).filter(JsonNode::isObject).forEach(reply.usage()::read);
        for (JsonNode choice : body.path("choices")) {
            reply.stoppedBy(choice.path("finish_reason").asText(""));
            if (!choice.at("/message/refusal").asText("").isBlank()
                    || !choice.at("/delta/refusal").asText("").isBlank()) {
                reply.stoppedBy("refusal");
            }
            if (choice.hasNonNull("error")) {
                reply.failed(choice);
            }
        }
    }
}
