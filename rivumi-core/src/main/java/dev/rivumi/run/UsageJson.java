package dev.rivumi.run;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import java.io.IOException;

/** A result's {@code usage}. Results that were stored by an earlier release have only its first three counts. */
final class UsageJson {
    private UsageJson() {}

    static void write(JsonGenerator out, Usage usage) throws IOException {
        out.writeObjectFieldStart("usage");
        out.writeNumberField("modelRequests", usage.modelRequests());
        out.writeNumberField("inputTokens", usage.inputTokens());
        out.writeNumberField("outputTokens", usage.outputTokens());
        out.writeNumberField("cachedInputTokens", usage.cachedInputTokens());
        out.writeNumberField("cacheWriteTokens", usage.cacheWriteTokens());
        out.writeNumberField("reasoningTokens", usage.reasoningTokens());
        Json.writeIfPresent(out, "model", usage.model());
        if (usage.cost().isPresent()) {
            out.writeFieldName("cost");
            out.writeNumber(usage.cost().get().toPlainString());
        }
        out.writeEndObject();
    }

    static Usage read(JsonNode node) {
        Usage counts = Usage.of(
                        Json.requiredNumber(node, "modelRequests"),
                        Json.requiredNumber(node, "inputTokens"),
                        Json.requiredNumber(node, "outputTokens"))
                .withParts(
                        part(node, "cachedInputTokens"), part(node, "cacheWriteTokens"), part(node, "reasoningTokens"));
        Usage named = Json.text(node, "model").map(counts::withModel).orElse(counts);
        return Json.decimal(node, "cost").map(named::withCost).orElse(named);
    }

    private static long part(JsonNode node, String name) {
        return node.hasNonNull(name) ? Json.requiredNumber(node, name) : 0;
    }
}
