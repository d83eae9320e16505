package dev.rivumi.spring.observe;

import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.gateway.Model;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The names of OpenTelemetry's semantic conventions for generative AI, version 1.41. */
final class GenAiConventions {
    static final String OPERATION = "gen_ai.operation.name";
    static final String CHAT = "chat";
    static final String INVOKE_AGENT = "invoke_agent";
    static final String ERROR_TYPE = "error.type";

    private GenAiConventions() {}

    /** The provider is the one whose API the server speaks, as the conventions have it for compatible servers. */
    static Map<String, String> attributesOf(Model model) {
        return Map.of(
                "gen_ai.provider.name", model.api().name().toLowerCase(Locale.ROOT),
                "gen_ai.request.model", model.name());
    }

    /** Never the provider's own words, which may quote a prompt. */
    static Optional<String> errorTypeOf(GatewayEvent.Call call) {
        return call.settlement().providerFailure().map(words -> "provider_failed");
    }
}
