package dev.rivumi.request;

import static dev.rivumi.core.internal.Texts.number;
import static dev.rivumi.core.internal.Texts.quote;
import static dev.rivumi.request.RequestProblem.CHECK_ARGV_NOT_ALLOWED;
import static dev.rivumi.request.RequestProblem.ENVIRONMENT_NOT_ALLOWED;
import static dev.rivumi.request.RequestProblem.INVALID_ALLOWED_PATH;
import static dev.rivumi.request.RequestProblem.INVALID_INSTRUCTION;
import static dev.rivumi.request.RequestProblem.INVALID_LABELS;
import static dev.rivumi.request.RequestProblem.INVALID_LIMITS;
import static dev.rivumi.request.RequestProblem.MODEL_NOT_ALLOWED;

import dev.rivumi.core.internal.AllowedChecks;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.PathPatterns;
import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Tree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A request on its way through the rules. The JSON reader and the builder both feed one, so they cannot disagree. */
final class RequestValidation {
    static final int MAX_LABELS = 32;
    private static final int MAX_LABEL_NAME = 128;
    private static final int MAX_LABEL_VALUE = 256;
    private static final int MAX_RUN_ID = 128;

    final RequestPolicy policy;
    final ProblemList problems = new ProblemList();
    final FileValidation files;
    final FileValidation hiddenFiles;
    final RequestFields fields = new RequestFields();
    final List<String> warnings = new ArrayList<>();
    Tree repository = Tree.EMPTY;

    // By their index in the request, which a later problem must name.
    private final Map<Integer, String> allowedPaths = new LinkedHashMap<>();
    private final Map<Integer, List<String>> checks = new LinkedHashMap<>();

    RequestValidation(RequestPolicy policy) {
        this.policy = policy;
        this.files = new FileValidation(policy, problems);
        this.hiddenFiles = FileValidation.hidden(policy, problems);
    }

    void instruction(String text) {
        if (text.isBlank()) {
            problems.add(
                    INVALID_INSTRUCTION, "/instruction", "The instruction is empty. Say what the agent should do.");
        } else if (text.codePointCount(0, text.length()) > policy.maxInstructionCharacters()) {
            problems.add(INVALID_INSTRUCTION, "/instruction", instructionTooLong());
        } else if (text.indexOf(0) >= 0 || !Texts.isWellFormed(text)) {
            problems.add(
                    INVALID_INSTRUCTION,
                    "/instruction",
                    "The instruction holds NUL or half a surrogate pair. Remove it.");
        } else {
            fields.instruction = text;
        }
    }

    String instructionTooLong() {
        return "The instruction is longer than " + number(policy.maxInstructionCharacters())
                + " characters. Move the details into a file.";
    }

    boolean admitsAllowedPath(int index) {
        return admits(index, policy.maxAllowedPaths(), INVALID_ALLOWED_PATH, "allowedPaths");
    }

    void allowedPath(int index, String pattern) {
        Optional<String> problem = PathPatterns.problem(pattern);
        if (problem.isPresent()) {
            refuseAllowedPath(index, pattern, problem.get());
        } else {
            allowedPaths.put(index, pattern);
        }
    }

    boolean admitsCheck(int index) {
        return admits(index, policy.maxChecks(), CHECK_ARGV_NOT_ALLOWED, "checks");
    }

    void check(int index, List<String> argv) {
        if (argv.isEmpty()) {
            problems.add(CHECK_ARGV_NOT_ALLOWED, "/checks/" + index, "A check needs at least a program.");
        } else {
            checks.put(index, List.copyOf(argv));
        }
    }

    boolean admitsKeep(int index) {
        return admits(index, policy.maxAllowedPaths(), INVALID_ALLOWED_PATH, "keep");
    }

    void keep(int index, String pattern) {
        PathPatterns.problem(pattern)
                .ifPresentOrElse(
                        problem -> refuseKeep(index, quote(pattern) + " " + problem), () -> fields.keep.add(pattern));
    }

    void refuseKeep(int index, String problem) {
        problems.add(INVALID_ALLOWED_PATH, "/keep/" + index, "The pattern of files to keep " + problem + ".");
    }

    void model(String name) {
        fields.model = name;
        if (!policy.isLeftToServer() && !policy.models().contains(name)) {
            problems.add(MODEL_NOT_ALLOWED, "/model", notListed("model", name, policy.models()));
        }
    }

    void environment(String name) {
        fields.environment = name;
        if (!policy.isLeftToServer() && !policy.environments().containsKey(name)) {
            problems.add(
                    ENVIRONMENT_NOT_ALLOWED,
                    "/environment",
                    notListed("environment", name, policy.environments().keySet()));
        }
    }

    void followUp(String runId) {
        fields.followUp = runId;
        if (runId.isBlank() || !Texts.isPlain(runId, MAX_RUN_ID)) {
            problems.add(RequestProblem.INVALID_FOLLOW_UP, "/followUp", "followUp must be the id of an earlier run.");
        }
    }

    boolean admitsLabel(int index) {
        return admits(index, MAX_LABELS, INVALID_LABELS, "labels");
    }

    void label(String name, String value) {
        if (name.isEmpty() || !Texts.isPlain(name, MAX_LABEL_NAME) || !Texts.isPlain(value, MAX_LABEL_VALUE)) {
            refuseLabel(name);
        } else {
            fields.labels.put(name, value);
        }
    }

    void refuseLabel(String name) {
        problems.add(
                INVALID_LABELS,
                Json.pointer("/labels", name),
                "A label has a name of 1 to " + MAX_LABEL_NAME + " characters and a string value of at most "
                        + MAX_LABEL_VALUE + ", without control characters.");
    }

    boolean admitsWarning(int index) {
        return admits(index, WarningBounds.MAX_COUNT, RequestProblem.INVALID_WARNINGS, "warnings");
    }

    void limit(LimitField limit, long value) {
        if (value < 1 || value > most(limit)) {
            refuseLimit(limit);
        } else {
            fields.limits.put(limit, value);
        }
    }

    void refuseLimit(LimitField limit) {
        String range = limit == LimitField.COST
                ? "a number from " + limit.written(1) + " to " + limit.written(most(limit))
                : "a whole number from 1 to " + number(most(limit));
        problems.add(INVALID_LIMITS, "/limits/" + limit.jsonName, limit.jsonName + " must be " + range + ".");
    }

    /** Applies the rules that span fields, and returns the request or refuses it. */
    RunRequest finish() {
        Tree accepted = files.finish();
        Tree hiddenTree = hiddenFiles.finish();
        FileValidation history = FileValidation.ofRepository(policy, problems);
        history.addAll(repository.entries());
        repository = history.finish();
        allowedPaths.forEach((index, pattern) -> {
            if (PathPatterns.isExactName(pattern) && files.isFolder(pattern)) {
                refuseAllowedPath(index, pattern, "is a folder; allow what is in it with " + quote(pattern + "/**"));
            }
        });
        String chosen = Objects.requireNonNullElse(fields.environment, RequestPolicy.DEFAULT_ENVIRONMENT);
        if (policy.environments().containsKey(chosen) && !policy.isLeftToServer()) {
            checks.forEach((index, argv) -> requireAllowed(index, argv, policy.allowedChecks(chosen)));
        }
        if (fields.mustFailFirst && checks.isEmpty()) {
            problems.add(CHECK_ARGV_NOT_ALLOWED, "/checks", "mustFailFirst needs a check that can fail. Add one.");
        }
        if (fields.limits.containsKey(LimitField.COST) && policy.lacksPrices(fields.model)) {
            problems.add(
                    INVALID_LIMITS,
                    "/limits/maxCost",
                    "maxCost needs the model's prices, and it has none. The operator can give them with"
                            + " Model.withPrices, OPENAI_PRICES or ANTHROPIC_PRICES. Or limit maxTokens instead.");
        }
        if (!hiddenTree.isEmpty() && checks.isEmpty()) {
            problems.add(CHECK_ARGV_NOT_ALLOWED, "/checks", "hiddenFiles needs a check that runs them. Add one.");
        }
        if (!fields.keep.isEmpty() && checks.isEmpty()) {
            problems.add(CHECK_ARGV_NOT_ALLOWED, "/checks", "keep needs a check that makes the files. Add one.");
        }
        problems.refuseIfAny();
        fields.allowedPaths.addAll(allowedPaths.values());
        fields.checks.addAll(checks.values());
        return new RunRequest(
                policy, fields, new Loaded(accepted, repository, WarningBounds.fit(warnings)), hiddenTree);
    }

    private long most(LimitField limit) {
        return policy.isLeftToServer()
                ? limit.ceiling
                : Math.min(limit.ceiling, policy.maxLimits().get(limit));
    }

    private boolean admits(int index, int most, String code, String field) {
        if (index == most) {
            problems.add(code, "/" + field, field + " may have at most " + number(most) + " entries.");
        }
        return index < most;
    }

    private void refuseAllowedPath(int index, String pattern, String problem) {
        problems.add(
                INVALID_ALLOWED_PATH,
                "/allowedPaths/" + index,
                "The allowed path " + quote(pattern) + " " + problem + ".");
    }

    private void requireAllowed(int index, List<String> argv, AllowedChecks listed) {
        if (listed.exact().contains(argv) || listed.templates().stream().anyMatch(template -> template.allows(argv))) {
            return;
        }
        List<String> allowed = Stream.concat(
                        listed.exact().stream().map(RequestValidation::show),
                        listed.templates().stream().map(CheckTemplate::toString))
                .toList();
        problems.add(
                CHECK_ARGV_NOT_ALLOWED,
                "/checks/" + index,
                "The check " + show(argv) + " is not allowed. A check must equal, argument for argument, one of: "
                        + (allowed.isEmpty() ? "(none)" : String.join(", ", allowed))
                        + ". Only the operator can allow another.");
    }

    static String show(List<String> argv) {
        return Texts.escape(Texts.shorten(Json.write(out -> Json.writeList(out, argv)), 300), false);
    }

    private static String notListed(String kind, String name, Collection<String> listed) {
        return "The " + kind + " " + quote(name) + " is not allowed. Leave the field out"
                + (listed.isEmpty() ? "." : ", or use one of: " + String.join(", ", listed) + ".");
    }
}
