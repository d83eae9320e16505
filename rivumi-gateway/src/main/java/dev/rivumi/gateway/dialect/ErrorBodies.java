package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.net.Refusal;

/** Writes and reads the error bodies of the model APIs. */
public final class ErrorBodies {
    /** The code of the refusal that must stop an agent for good. */
    public static final String BUDGET_EXHAUSTED = "budget_exhausted";

    private ErrorBodies() {}

    /** One body that both OpenAI's and Anthropic's clients read. */
    public static String of(Refusal refusal) {
        ObjectNode body = Json.object().put("type", "error");
        body.putObject("error")
                .put("type", typeOf(refusal))
                .put("message", refusal.text())
                .put("code", refusal.code())
                .putNull("param");
        return body.toString();
    }

    /** The message in a provider's error, as one line. */
    public static String summary(String body) {
        JsonNode json = Json.parseOrMissing(body);
        for (String pointer : new String[] {"/error/message", "/error", "/message", "/detail"}) {
            if (json.at(pointer).isTextual()) {
                return Refusal.oneLine(json.at(pointer).asText());
            }
        }
        return Refusal.oneLine(body.strip());
    }

    private static String typeOf(Refusal refusal) {
        if (refusal.code().equals(BUDGET_EXHAUSTED)) {
            return "billing_error"; // With a 400, the one type that no agent CLI retries or works around.
        }
        return switch (refusal.status()) {
            case 401 -> "authentication_error";
            case 403 -> "permission_error";
            case 404 -> "not_found_error";
            case 413 -> "request_too_large";
            case 429 -> "rate_limit_error";
            case 504 -> "timeout_error";
            default -> refusal.status() >= 500 ? "api_error" : "invalid_request_error";
        };
    }
}
