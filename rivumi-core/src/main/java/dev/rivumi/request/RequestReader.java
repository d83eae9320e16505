package dev.rivumi.request;

import static com.fasterxml.jackson.core.JsonToken.START_ARRAY;
import static com.fasterxml.jackson.core.JsonToken.START_OBJECT;
import static dev.rivumi.request.RequestProblem.CHECK_ARGV_NOT_ALLOWED;
import static dev.rivumi.request.RequestProblem.ENVIRONMENT_NOT_ALLOWED;
import static dev.rivumi.request.RequestProblem.INVALID_ALLOWED_PATH;
import static dev.rivumi.request.RequestProblem.INVALID_INSTRUCTION;
import static dev.rivumi.request.RequestProblem.INVALID_JSON;
import static dev.rivumi.request.RequestProblem.INVALID_LABELS;
import static dev.rivumi.request.RequestProblem.INVALID_LIMITS;
import static dev.rivumi.request.RequestProblem.INVALID_SOURCE_PATH;
import static dev.rivumi.request.RequestProblem.INVALID_WARNINGS;
import static dev.rivumi.request.RequestProblem.MODEL_NOT_ALLOWED;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.rivumi.core.internal.ServerHooks;
import dev.rivumi.core.internal.Texts;
import java.io.IOException;
import java.io.Reader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Streams a JSON request into a {@link RequestValidation}. */
final class RequestReader {
    private static final int MAX_DEPTH = 32;
    private static final int MAX_NAME_LENGTH = 4096;
    private static final int MAX_CHECK_LENGTH = 128 * 1024;
    private static final List<String> LIMITS =
            Stream.of(LimitField.values()).map(limit -> limit.jsonName).toList();

    /** The request's fields, each with the code and the words for a value that is missing or of the wrong type. */
    private enum Field {
        INSTRUCTION("instruction", true, INVALID_INSTRUCTION, "a string"),
        FILES("files", true, INVALID_SOURCE_PATH, "an object of paths and their text, or a list of files"),
        ALLOWED_PATHS("allowedPaths", true, INVALID_ALLOWED_PATH, "a list such as [\"src/**\"]; [] is read-only"),
        CHECKS("checks", true, CHECK_ARGV_NOT_ALLOWED, "a list such as [[\"git\", \"diff\", \"--check\"]], or []"),
        MAY_CHANGE_TESTS("mayChangeTests", false, INVALID_JSON, "true or false"),
        MUST_FAIL_FIRST("mustFailFirst", false, INVALID_JSON, "true or false"),
        HIDDEN_FILES(
                "hiddenFiles", false, INVALID_SOURCE_PATH, "an object of paths and their text, or a list of files"),
        KEEP("keep", false, INVALID_ALLOWED_PATH, "a list such as [\"reports/**\"]"),
        MODEL("model", false, MODEL_NOT_ALLOWED, "the name of one of the operator's models"),
        ENVIRONMENT("environment", false, ENVIRONMENT_NOT_ALLOWED, "the name of one of the operator's environments"),
        FOLLOW_UP("followUp", false, RequestProblem.INVALID_FOLLOW_UP, "the id of an earlier run"),
        LABELS("labels", false, INVALID_LABELS, "an object of strings"),
        LIMITS("limits", false, INVALID_LIMITS, "an object such as {\"maxSteps\": 12}"),
        REPOSITORY("repository", false, INVALID_SOURCE_PATH, "a list of files, as Rivumi wrote it"),
        WARNINGS("warnings", false, INVALID_WARNINGS, "a list of strings");

        static final List<String> NAMES =
                Stream.of(values()).map(field -> field.jsonName).toList();

        final String jsonName;
        final boolean required;
        final String code;
        final String expected;

        Field(String jsonName, boolean required, String code, String expected) {
            this.jsonName = jsonName;
            this.required = required;
            this.code = code;
            this.expected = expected;
        }

        static Field named(String name) {
            return List.of(values()).get(NAMES.indexOf(name));
        }
    }

    private final JsonParser parser;
    private final HeapMeter heap;
    private final ServerHooks server;
    private final RequestValidation validation;
    private final ProblemList problems;
    private final JsonCursor json;
    private final ContentReader contents;
    private int labelCount;
    private long checkLength;

    private RequestReader(
            JsonParser parser,
            StringBypassReader bypass,
            HeapMeter heap,
            ServerHooks server,
            RequestValidation validation) {
        this.parser = parser;
        this.heap = heap;
        this.server = server;
        this.validation = validation;
        this.problems = validation.problems;
        this.json = new JsonCursor(parser, bypass, problems);
        this.contents = new ContentReader(json, heap);
    }

    static RunRequest read(Reader body, RequestValidation validation, ServerHooks server) throws IOException {
        // Content bypasses the parser, so this is the longest string that it must hold. Past that it gives up.
        long longest = validation.policy.maxInstructionCharacters() * 2L;
        JsonFactory factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .maxStringLength((int) Math.max(longest, 1 << 20))
                        .build())
                .build();
        HeapMeter heap = new HeapMeter(server);
        StringBypassReader bypass = new StringBypassReader(body, heap::add);
        try (JsonParser parser = factory.createParser(bypass)) {
            return new RequestReader(parser, bypass, heap, server, validation).read();
        }
    }

    private RunRequest read() throws IOException {
        try (contents) {

            if (parser.nextToken() != START_OBJECT) {
                throw problems.fatal(INVALID_JSON, "", "A request is one JSON object, starting with '{'.");
            }
            Set<String> given = json.fields("", Field.NAMES, name -> read(Field.named(name)));
            if (parser.nextToken() != null) {
                throw malformed("There is more after the request's closing '}'");
            }
            for (Field field : Field.values()) {
                if (field.required && !given.contains(field.jsonName)) {
                    refuse(field, " is required. Give ");
                }
            }
        } catch (StreamConstraintsException e) {
            throw overflow();
        } catch (JsonProcessingException e) {
            throw malformed(SyntaxErrors.explain(e));
        }
        return validation.finish();
    }

    private void read(Field field) throws IOException {
        boolean wellTyped = switch (field) {
            case INSTRUCTION -> string(Integer.MAX_VALUE, validation::instruction);
            case FILES -> files(validation.files);
            case HIDDEN_FILES -> files(validation.hiddenFiles);
            case ALLOWED_PATHS -> list(this::allowedPath);
            case CHECKS -> list(this::check);
            case KEEP -> list(this::keep);
            case MAY_CHANGE_TESTS -> flag(value -> validation.fields.mayChangeTests = value);
            case MUST_FAIL_FIRST -> flag(value -> validation.fields.mustFailFirst = value);
            case MODEL -> string(MAX_NAME_LENGTH, validation::model);
            case ENVIRONMENT -> string(MAX_NAME_LENGTH, validation::environment);
            case FOLLOW_UP -> string(MAX_NAME_LENGTH, validation::followUp);
            case LABELS -> labels();
            case LIMITS -> limits();
            case REPOSITORY -> repository();
            case WARNINGS -> list(this::warning);
        };
        if (!wellTyped) {
            refuse(field, " must be ");
        }
    }

    private boolean string(int maxLength, Consumer<String> use) throws IOException {
        String value = json.string(maxLength);
        if (value != null) {
            use.accept(value);
        }
        return value != null;
    }

    private boolean flag(Consumer<Boolean> use) {
        use.accept(json.is(JsonToken.VALUE_TRUE));
        return json.is(JsonToken.VALUE_TRUE) || json.is(JsonToken.VALUE_FALSE);
    }

    private boolean list(JsonCursor.ElementVisitor visitor) throws IOException {
        if (!json.is(START_ARRAY)) {
            return false;
        }
        json.elements(visitor);
        return true;
    }

    private boolean files(FileValidation files) throws IOException {
        return new FilesReader(json, contents, heap, server, files, problems).read();
    }

    private boolean repository() throws IOException {
        FileValidation files = FileValidation.ofRepository(validation.policy, problems);
        boolean wellTyped = files(files);
        validation.repository = files.finish();
        return wellTyped;
    }

    private void warning(int index) throws IOException {
        if (!validation.admitsWarning(index)) {
            return;
        }
        String warning = json.string(2 * WarningBounds.MAX_LENGTH);
        if (warning != null && WarningBounds.isValid(warning)) {
            validation.warnings.add(warning);
        } else {
            problems.add(
                    INVALID_WARNINGS,
                    "/warnings/" + index,
                    "A warning is a string of at most " + Texts.number(WarningBounds.MAX_LENGTH)
                            + " characters, without control characters.");
        }
    }

    private void allowedPath(int index) throws IOException {
        if (validation.admitsAllowedPath(index)
                && !string(MAX_NAME_LENGTH, pattern -> validation.allowedPath(index, pattern))) {
            problems.add(
                    INVALID_ALLOWED_PATH,
                    "/allowedPaths/" + index,
                    "An allowed path is a short string such as \"src/**\".");
        }
    }

    private void keep(int index) throws IOException {
        if (validation.admitsKeep(index) && !string(MAX_NAME_LENGTH, pattern -> validation.keep(index, pattern))) {
            validation.refuseKeep(index, "must be a short string such as \"reports/**\"");
        }
    }

    private void check(int index) throws IOException {
        if (!validation.admitsCheck(index)) {
            return;
        }
        List<String> argv = new ArrayList<>();
        checkLength = 0;
        boolean isList = list(ignored -> {
            String argument = json.string(MAX_CHECK_LENGTH);
            checkLength += argument == null ? MAX_CHECK_LENGTH + 1 : argument.length() + 32;
            if (argument != null && checkLength <= MAX_CHECK_LENGTH) {
                argv.add(argument);
            }
        });
        if (isList && checkLength <= MAX_CHECK_LENGTH) {
            validation.check(index, argv);
        } else {
            problems.add(
                    CHECK_ARGV_NOT_ALLOWED,
                    "/checks/" + index,
                    "A check is a short list of strings such as [\"git\", \"diff\", \"--check\"], not a shell line.");
        }
    }

    private boolean labels() throws IOException {
        if (!json.is(START_OBJECT)) {
            return false;
        }
        json.members(name -> {
            if (labelCount > RequestValidation.MAX_LABELS || !validation.admitsLabel(labelCount++)) {
                return;
            }
            if (validation.fields.labels.containsKey(name)) {
                json.refuseRepeat("/labels", name);
            } else if (!string(MAX_NAME_LENGTH, value -> validation.label(name, value))) {
                validation.refuseLabel(name);
            }
        });
        return true;
    }

    private boolean limits() throws IOException {
        if (!json.is(START_OBJECT)) {
            return false;
        }
        json.fields("/limits", LIMITS, name -> {
            LimitField limit = List.of(LimitField.values()).get(LIMITS.indexOf(name));
            Long value = limit == LimitField.COST ? money() : json.wholeNumber();
            if (value == null) {
                validation.refuseLimit(limit);
            } else {
                validation.limit(limit, value);
            }
        });
        return true;
    }

    private @Nullable Long money() throws IOException {
        BigDecimal amount = json.decimal();
        return amount == null ? null : LimitField.countOf(amount);
    }

    private void refuse(Field field, String verb) {
        problems.add(field.code, "/" + field.jsonName, field.jsonName + verb + field.expected + ".");
    }

    /** Names what passed one of the parser's own caps. */
    private RequestRefusedException overflow() {
        String field = here();
        if (json.is(JsonToken.VALUE_STRING) && field.equals("/instruction")) {
            return problems.fatal(INVALID_INSTRUCTION, field, validation.instructionTooLong());
        }
        if (json.is(JsonToken.VALUE_STRING) && (field.startsWith("/files/") || field.startsWith("/hiddenFiles/"))) {
            return problems.fatal(RequestProblem.SOURCE_FILE_TOO_LARGE, field, validation.files.tooLarge("This file"));
        }
        return malformed(
                parser.getParsingContext().getNestingDepth() > MAX_DEPTH
                        ? "It is nested more than " + MAX_DEPTH + " levels deep"
                        : "A name, number or string is far too long");
    }

    private RequestRefusedException malformed(String cause) {
        return problems.fatal(
                INVALID_JSON, here(), "The request is not valid JSON at " + json.location() + ". " + cause + ".");
    }

    private String here() {
        return Texts.escape(
                Texts.shorten(parser.getParsingContext().pathAsPointer().toString(), MAX_NAME_LENGTH), false);
    }
}
