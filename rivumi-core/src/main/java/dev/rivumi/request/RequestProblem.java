package dev.rivumi.request;

import java.io.Serializable;
import java.util.Objects;

/**
 * One reason for a refusal. Later releases may add codes.
 *
 * @param code what kind of problem it is, usually one of the constants here
 * @param message the cause and the remedy, for people
 * @param field a JSON Pointer into the request; empty for the request as a whole
 */
public record RequestProblem(String code, String message, String field) implements Serializable {
    /** The body is not one well-formed JSON object in a Unicode encoding, or repeats a field. */
    public static final String INVALID_JSON = "invalid_json";
    /** The contract has no such field. */
    public static final String UNKNOWN_FIELD = "unknown_field";
    /** The instruction is missing, blank, too long or not text. */
    public static final String INVALID_INSTRUCTION = "invalid_instruction";
    /** The operator has not listed the model. */
    public static final String MODEL_NOT_ALLOWED = "model_not_allowed";
    /** The operator has not listed the environment. */
    public static final String ENVIRONMENT_NOT_ALLOWED = "environment_not_allowed";
    /** A file's path or a link's target breaks the path rules, or the files are missing or cannot be read. */
    public static final String INVALID_SOURCE_PATH = "invalid_source_path";
    /** Two paths are the same, make a file also a folder, or are too alike for the policy. */
    public static final String DUPLICATE_SOURCE_PATH = "duplicate_source_path";
    /** A file's content is missing, broken or of a kind that the policy does not admit. */
    public static final String INVALID_FILE_CONTENT = "invalid_file_content";
    /** One file is too large. */
    public static final String SOURCE_FILE_TOO_LARGE = "source_file_too_large";
    /** The files are too many, or too large together. */
    public static final String SOURCE_TREE_TOO_LARGE = "source_tree_too_large";
    /** The body is too large. */
    public static final String REQUEST_TOO_LARGE = "request_too_large";
    /** The allowed paths are missing or too many, or one is malformed. */
    public static final String INVALID_ALLOWED_PATH = "invalid_allowed_path";
    /** The checks are missing or too many, or one is not among those that the operator allows. */
    public static final String CHECK_ARGV_NOT_ALLOWED = "check_argv_not_allowed";
    /** A limit is not a whole number within the policy's range. */
    public static final String INVALID_LIMITS = "invalid_limits";
    /** The labels are too many, or one is malformed. */
    public static final String INVALID_LABELS = "invalid_labels";
    /** The warnings are too many, or one is malformed. */
    public static final String INVALID_WARNINGS = "invalid_warnings";
    /** The run to follow up is not one of this owner's, or its id is malformed. */
    public static final String INVALID_FOLLOW_UP = "invalid_follow_up";
    /** The run to follow up has not ended. Trying again later may succeed. */
    public static final String FOLLOW_UP_NOT_FINISHED = "follow_up_not_finished";
    /** Too many runs are waiting. Trying again later may succeed. */
    public static final String QUEUE_FULL = "queue_full";
    /** The idempotency key was already used for a different request. */
    public static final String IDEMPOTENCY_CONFLICT = "idempotency_conflict";
    /** A file is given by a digest whose content the host does not have. Upload it, and submit again. */
    public static final String CONTENT_MISSING = "content_missing";

    /** The caller's key is missing or wrong. */
    public static final String UNAUTHORIZED = "unauthorized";
    /** The host cannot accept runs now, as when its store is down or it is closing. */
    public static final String UNAVAILABLE = "unavailable";

    /** Refuses nulls. */
    public RequestProblem {
        Objects.requireNonNull(code, "code");
        Objects.requireNonNull(message, "message");
        Objects.requireNonNull(field, "field");
    }
}
