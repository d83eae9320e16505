package dev.rivumi.agent.model;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelException.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The words in which providers say that a call gave no answer, and what each means for the agent. */
final class ProviderErrors {
    /** With no statuses it holds for any. An error inside a successful reply has the status 200. */
    private record Rule(Kind kind, Set<Integer> statuses, Pattern words) {
        Rule(Kind kind, Set<Integer> statuses, String... words) {
            this(kind, statuses, Pattern.compile(String.join("|", words), CASE_INSENSITIVE));
        }

        boolean holds(int status, String body) {
            return (statuses.isEmpty() || statuses.contains(status))
                    && words.matcher(body).find();
        }
    }

    /** The first that holds decides. */
    private static final List<Rule> RULES = List.of(
            new Rule(Kind.FINAL, Set.of(), "billing_error", "insufficient_quota", "insufficient balance"),
            new Rule(Kind.FINAL, Set.of(200, 400), "content_filter\"", "(content|cyber|bio)_policy", "invalid_prompt"),
            new Rule(Kind.PROMPT_TOO_LONG, Set.of(413), ""),
            new Rule(
                    Kind.PROMPT_TOO_LONG,
                    Set.of(200, 400, 422, 500),
                    "context[ _](length|size|window|limit)",
                    "(prompt|input)( token length)?( is)? too long",
                    "request_too_large",
                    "input token count.{0,40}exceeds", // Gemini
                    "maximum prompt length", // xAI
                    "exceeded model token limit", // Kimi
                    "reduce the length of the messages", // Groq
                    "range of input length", // Qwen
                    "prompt token count.{0,40}exceeds",
                    "prompt exceeds max",
                    "maximum (allowed input|model) length"),
            new Rule(Kind.STALE_REASONING, Set.of(400), "invalid .?signature.? in .?thinking"),
            new Rule(Kind.TRANSIENT, Set.of(400), "tool_use_failed", "output_parse_failed"), // Groq
            new Rule(
                    Kind.CANNOT_STREAM,
                    Set.of(400, 422),
                    "\"param\":\"stream\"",
                    "stream(ing)?\\W{1,3}(is )?(not |un)supported",
                    "not support stream"),
            new Rule(Kind.NO_SUCH_PATH, Set.of(404), "^(?!.*(model|deployment))"),
            new Rule(Kind.NEEDS_RESPONSES, Set.of(400, 404), "responses", "chatCompletion operation does not work"),
            // The gateway's own 503, which does spend a request.
            new Rule(Kind.TRANSIENT, Set.of(503), "key_unavailable"),
            new Rule(Kind.TURNED_AWAY, Set.of(429, 503, 529), ""));

    /** The reasons to stop that are not an ordinary end. */
    private static final Pattern REFUSED = Pattern.compile(
            "refusal|content_filter.*|sensitive|safety|prohibited_content|recitation|guardrail_intervened",
            CASE_INSENSITIVE);

    private static final Pattern BROKEN = Pattern.compile(
            ".*error|failed|cancelled|abort|insufficient_system_resource|.*malformed_function_call", CASE_INSENSITIVE);
    private static final Pattern CUT_OFF = Pattern.compile(
            "(model_)?length|max_(output_)?tokens|model_context_window_exceeded|incomplete|pause_turn",
            CASE_INSENSITIVE);

    private ProviderErrors() {}

    /** Returns the failure that a response with an error's status stands for. */
    static ModelException ofStatus(int status, JsonValue body, @Nullable String shouldRetry, Duration retryAfter) {
        Kind kind = kind(status, body);
        if (kind == Kind.TRANSIENT || kind == Kind.TURNED_AWAY) {
            kind = "false".equals(shouldRetry) ? Kind.FINAL : kind;
        }
        return new ModelException(kind, "The model call failed with status " + status + detail(body), retryAfter);
    }

    /** Throws if a reply, a part of one or an event is an error. */
    static void requireNoError(JsonValue said) throws ModelException {
        if (!said.get("error").isNull() || said.get("type").text().equals("error")) {
            JsonValue error =
                    said.get("error").isNull() ? said : JsonValue.object().with("error", said.get("error"));
            throw new ModelException(kind(200, error), "The provider failed in its reply" + detail(error));
        }
    }

    /** Throws if the model stopped for a reason that voids what it said, and returns whether it was cut off. */
    static boolean isCutOff(String stopReason) throws ModelException {
        if (REFUSED.matcher(stopReason).matches()) {
            throw refusal();
        }
        if (BROKEN.matcher(stopReason).matches()) {
            throw broken("The model's reply ended in an error.");
        }
        return CUT_OFF.matcher(stopReason).matches();
    }

    static ModelException refusal() {
        return new ModelException(Kind.FINAL, "The model refused, or a content filter stopped it.");
    }

    static ModelException broken(String how) {
        return new ModelException(Kind.TRANSIENT, how);
    }

    private static Kind kind(int status, JsonValue body) {
        String text = body.toString();
        return RULES.stream()
                .filter(rule -> rule.holds(status, text))
                .map(Rule::kind)
                .findFirst()
                .orElse(status == 200 || status == 408 || status == 409 || status >= 500 ? Kind.TRANSIENT : Kind.FINAL);
    }

    private static String detail(JsonValue body) {
        JsonValue error = body.get("error").isNull() ? body : body.get("error");
        String detail = error.isObject() ? error.get("message").text() : error.text();
        return detail.isEmpty() ? "." : ": " + detail;
    }
}
