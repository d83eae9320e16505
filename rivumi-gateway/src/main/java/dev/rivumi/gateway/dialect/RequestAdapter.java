package dev.rivumi.gateway.dialect;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okio.Buffer;

/** Fits one request to a server that can only be known by its complaints about a parameter. A cap is always sent. */
public final class RequestAdapter {
    private static final int MOST_CHANGES = 3;
    /** With less room than this for a reply, it is the prompt that must shrink, which only the agent can see to. */
    private static final int LEAST_ROOM = 1_024;

    private static final Pattern NAMES_CAP = Pattern.compile(
            "max_?(completion_|output_?|new_)?tokens|in the (completion|output)|output tokens", CASE_INSENSITIVE);
    private static final Pattern NAMES_PROMPT = Pattern.compile("context|prompt|input.tokens", CASE_INSENSITIVE);
    private static final Pattern WINDOW = Pattern.compile(
            "(?:maximum context length (?:is|of) |max_model_len=(?:max_total_tokens=)?"
                    + "|context limit: \\d+ \\+ \\d+ > |max_new_tokens` must be <= )([1-9]\\d{2,8})",
            CASE_INSENSITIVE);
    private static final Pattern TOO_LARGE =
            Pattern.compile("too large|at most|less than|maximum (allowed|value)|range|exceeds|<=", CASE_INSENSITIVE);
    private static final Pattern NOT_TAKEN = Pattern.compile(
            "unsupported|not (supported|permitted|allowed)|unrecognized|unknown|unexpected|extra_forbidden",
            CASE_INSENSITIVE);
    private static final Pattern TOKEN_COUNT = Pattern.compile("\\b\\d{4,9}\\b");

    private final CheckedRequest request;
    private ProviderQuirks quirks;
    private long cap;
    private int changes;

    /** Starts from what is known of the server, and from the cap that the budget allows. */
    public RequestAdapter(CheckedRequest request, ProviderQuirks quirks, long cap) {
        this.request = request;
        this.quirks = quirks;
        this.cap = Math.min(cap, Math.min(quirks.largestCap(), roomIn(quirks.window())));
    }

    /** Returns the body to send now. */
    public Buffer body() {
        return request.finish(cap, quirks);
    }

    /**
     * Returns what the last body assumed. Keep it only once that body was served: an error may echo the agent's text,
     * but the agent cannot make the same request fail with one parameter and work with another.
     */
    public ProviderQuirks quirks() {
        return quirks;
    }

    /** Takes the body of a 400 or 422, and returns whether {@link #body} is now worth sending again. */
    public boolean answers(String error) {
        if (++changes > MOST_CHANGES) {
            return false;
        }
        JsonNode json = BoundedJson.parseOrMissing(error);
        String complaint = json.isContainerNode() ? json.toString() : error; // Spells its strings without escapes.
        Matcher window = WINDOW.matcher(complaint);
        boolean namesCap = NAMES_CAP.matcher(complaint).find();
        if (window.find()) {
            return namesCap && fitWindow(Long.parseLong(window.group(1)));
        }
        if (NOT_TAKEN.matcher(complaint).find() && (renameCap(complaint) || dropField(complaint))) {
            return true;
        }
        if (!namesCap || !TOO_LARGE.matcher(complaint).find()) {
            return false;
        }
        return NAMES_PROMPT.matcher(complaint).find() ? halveCap() : lowerCap(complaint);
    }

    private boolean fitWindow(long window) {
        long refused = cap;
        long room = roomIn(window);
        // If the cap seemed to fit, the prompt has more tokens than its size suggests.
        cap = room < refused ? room : Math.max(refused / 2, leastRoomIn(window));
        quirks = quirks.withWindow(window);
        return cap < refused && request.inputEstimate() < window;
    }

    /** The limit depends on this prompt, in a way that is not known, so there is nothing to remember. */
    private boolean halveCap() {
        cap /= 2;
        return cap >= LEAST_ROOM;
    }

    private boolean renameCap(String complaint) {
        Optional<String> other = request.dialect().capFields().stream()
                .filter(field -> complaint.contains(quirks.capField()) && !field.equals(quirks.capField()))
                .findFirst();
        other.ifPresent(field -> quirks = quirks.withCapField(field));
        return other.isPresent();
    }

    private boolean dropField(String complaint) {
        Optional<String> refused = request.optionalFields().stream()
                .filter(field ->
                        complaint.contains(field) && !quirks.unknownFields().contains(field))
                .findFirst();
        refused.ifPresent(field -> quirks = quirks.withUnknownField(field));
        return refused.isPresent();
    }

    /** However it is worded, such a complaint states the limit, and no number between that and the cap. */
    private boolean lowerCap(String complaint) {
        OptionalLong limit = TOKEN_COUNT
                .matcher(ErrorBodies.summary(complaint))
                .results()
                .mapToLong(number -> Long.parseLong(number.group()))
                .filter(tokens -> tokens < cap && tokens >= LEAST_ROOM)
                .max();
        limit.ifPresent(tokens -> {
            cap = tokens;
            quirks = quirks.withLargestCap(tokens);
        });
        return limit.isPresent();
    }

    /** Allows for a third more input than was estimated, as code has. */
    private long roomIn(long window) {
        return Math.max(window - request.inputEstimate() * 4 / 3, leastRoomIn(window));
    }

    private static long leastRoomIn(long window) {
        return Math.min(LEAST_ROOM, window / 4);
    }
}
