package dev.rivumi.gateway.dialect;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.gateway.http.Refusal;
import java.util.Optional;
import java.util.regex.Pattern;

/** Writes and reads the error bodies of the model APIs. */
public final class ErrorBodies {
    /** The code of the refusal that must stop an agent for good. */
    public static final String BUDGET_EXHAUSTED = "budget_exhausted";

    private static final Pattern DELAY =
            Pattern.compile("(?:\"retryDelay\"\\s*:\\s*\"|(?:retry|try again) in )(\\d{1,6}(?:\\.\\d{1,9})?)s");

    private ErrorBodies() {}

    /** One body that both OpenAI's and Anthropic's clients read. */
    public static String of(Refusal refusal) {
        ObjectNode body = JsonNodeFactory.instance.objectNode().put("type", "error");
        body.putObject("error")
                .put("type", typeOf(refusal))
                .put("message", refusal.text())
                .put("code", refusal.code())
                .putNull("param");
        return body.toString();
    }

    /** Returns a provider's error without the list that Gemini puts around it. */
    public static String unwrapped(String body) {
        JsonNode first = BoundedJson.parseOrMissing(body).path(0);
        return first.has("error") ? first.toString() : body.strip();
    }

    /** The delay that a provider's error asks for, as Gemini's does in place of a header, in whole seconds. */
    public static Optional<String> delaySeconds(String body) {
        return DELAY.matcher(body)
                .results()
                .map(delay -> (long) Math.ceil(Double.parseDouble(delay.group(1))))
                .max(Long::compare)
                .map(String::valueOf);
    }

    /** The message in a provider's error, as one line. */
    public static String summary(String body) {
        JsonNode json = BoundedJson.parseOrMissing(body);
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
