package dev.rivumi.request;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.Texts;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** A request was refused, and nothing was allocated for it. It carries every problem that was found. */
public final class RequestRefusedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final RequestProblem[] problems;

    /** Creates a refusal of the request as a whole, such as {@link RequestProblem#QUEUE_FULL}. */
    public RequestRefusedException(String code, String message) {
        this(code, message, "");
    }

    /** Creates a refusal of the field with the given JSON Pointer. */
    public RequestRefusedException(String code, String message, String field) {
        this(List.of(new RequestProblem(code, message, field)));
    }

    /** Creates a refusal for one problem or more. */
    public RequestRefusedException(List<RequestProblem> problems) {
        super(problems.stream().map(RequestRefusedException::describe).collect(Collectors.joining("\n")));
        if (problems.isEmpty()) {
            throw new IllegalArgumentException("A refusal needs at least one problem.");
        }
        this.problems = problems.toArray(RequestProblem[]::new);
    }

    /**
     * Reads what {@link #toJson()} wrote.
     *
     * @throws IllegalArgumentException if it is not a refusal
     */
    public static RequestRefusedException fromJson(String json) {
        JsonNode root = Json.parse(json);
        List<RequestProblem> all = Json.list(root, "problems", RequestRefusedException::read);
        return new RequestRefusedException(all.isEmpty() ? List.of(read(root)) : all);
    }

    /** Returns the first problem's code. */
    public String code() {
        return problems[0].code();
    }

    /** Returns the first problem's JSON Pointer. */
    public String field() {
        return problems[0].field();
    }

    /** Returns all problems; the validator stops looking after 100. */
    public List<RequestProblem> problems() {
        return List.of(problems);
    }

    /** Returns the first problem as {@code {"error", "message", "field"}}, with all of them under {@code "problems"}. */
    public String toJson() {
        return Json.write(out -> {
            out.writeStartObject();
            write(out, problems[0]);
            out.writeArrayFieldStart("problems");
            for (RequestProblem problem : problems) {
                out.writeStartObject();
                write(out, problem);
                out.writeEndObject();
            }
            out.writeEndArray();
            out.writeEndObject();
        });
    }

    private static String describe(RequestProblem problem) {
        String place = problem.field().isEmpty() ? "" : " at " + problem.field();
        return Texts.escape(problem.code() + place + ": " + problem.message(), false);
    }

    private static void write(JsonGenerator out, RequestProblem problem) throws IOException {
        out.writeStringField("error", problem.code());
        out.writeStringField("message", problem.message());
        out.writeStringField("field", problem.field());
    }

    private static RequestProblem read(JsonNode node) {
        return new RequestProblem(
                Json.requiredText(node, "error"),
                Json.text(node, "message").orElse(""),
                Json.text(node, "field").orElse(""));
    }
}
