package dev.rivumi.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.JsonText;
import dev.rivumi.core.internal.ServerHooks;
import dev.rivumi.core.internal.Texts;
import java.io.ByteArrayInputStream;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Makes requests that satisfy a policy, from JSON or from a builder. Immutable and thread-safe.
 *
 * <p>Every method refuses with a {@link RequestRefusedException} that lists all the problems found.
 */
public final class RequestValidator {
    private final RequestPolicy policy;

    private RequestValidator(RequestPolicy policy) {
        this.policy = Objects.requireNonNull(policy, "policy");
    }

    /** Returns a validator for the policy. */
    public static RequestValidator of(RequestPolicy policy) {
        return new RequestValidator(policy);
    }

    /** Returns the JSON Schema (draft 2020-12) of a request under {@link RequestPolicy#defaults()}. */
    public static String jsonSchema() {
        try (InputStream in = RequestValidator.class.getResourceAsStream("request.schema.json")) {
            return new String(Objects.requireNonNull(in, "request.schema.json").readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns its policy. */
    public RequestPolicy policy() {
        return policy;
    }

    /** Starts a request with the given instruction. */
    public RunRequest.Builder request(String instruction) {
        RequestFields fields = new RequestFields();
        fields.instruction = Objects.requireNonNull(instruction, "instruction");
        return new RunRequest.Builder(policy, fields);
    }

    /**
     * Reads a request in UTF-8, UTF-16 or UTF-32, with or without a byte order mark, and leaves the stream open. The
     * caps apply while it reads, and content goes to temporary files. It sets no deadline: give a network stream one of
     * its own.
     *
     * @throws IOException only if the stream itself fails, or the temporary folder is full
     */
    public RunRequest parse(InputStream json) throws IOException {
        return parse(json, ServerHooks.NONE);
    }

    /** Reads a request whose files may be given by digest. It is for Rivumi's own modules. */
    public RunRequest parse(InputStream json, ServerHooks server) throws IOException {
        RequestValidation validation = new RequestValidation(policy);
        try {
            return RequestReader.read(
                    JsonText.of(new CappedRequestBody(json, policy.maxRequestBytes())), validation, server);
        } catch (CappedRequestBody.TooLargeException e) {
            throw tooLarge(validation.problems);
        } catch (CharConversionException e) {
            throw validation.problems.fatal(RequestProblem.INVALID_JSON, "", SyntaxErrors.BROKEN_TEXT + ".");
        }
    }

    /** Reads a request from a file, as {@link #parse(InputStream)} does. */
    public RunRequest parse(Path file) throws IOException {
        if (Files.size(file) > policy.maxRequestBytes()) {
            throw tooLarge(new ProblemList());
        }
        try (InputStream json = Files.newInputStream(file)) {
            return parse(json);
        }
    }

    /** Reads a request from its bytes, as {@link #parse(InputStream)} does. */
    public RunRequest parse(byte[] json) {
        if (json.length > policy.maxRequestBytes()) {
            throw tooLarge(new ProblemList());
        }
        try {
            return parse(new ByteArrayInputStream(json));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads a request from JSON text, whose size is taken as that of its UTF-8. */
    public RunRequest parse(String json) {
        if (json.length() > policy.maxRequestBytes() || json.getBytes(UTF_8).length > policy.maxRequestBytes()) {
            throw tooLarge(new ProblemList());
        }
        try {
            return RequestReader.read(JsonText.of(json), new RequestValidation(policy), ServerHooks.NONE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Returns the request as it stands under this policy, sharing its files. A host calls this on whatever it is
     * handed, since anyone can make a request under a laxer policy. It is free if the policy is the same object.
     */
    public RunRequest validate(RunRequest request) {
        return request.policy() == policy ? request : request.toBuilder(policy).build();
    }

    private RequestRefusedException tooLarge(ProblemList problems) {
        return problems.fatal(
                RequestProblem.REQUEST_TOO_LARGE,
                "",
                "The request is larger than " + Texts.number(policy.maxRequestBytes()) + " bytes. Send fewer files.");
    }
}
