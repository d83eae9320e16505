package dev.rivumi.agent.preset;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.gateway.Model;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** How to configure, start and read one command-line agent. It is all checked as it is read. Immutable. */
public final class CliPreset {
    private static final int MAX_BYTES = 1 << 20;
    private static final String RESPONSES = "openaiResponses";

    /** Neither the token nor the instruction is among them: one comes by file and the other on standard input. */
    private static final Map<String, Function<AgentContext, String>> BUILT_IN = Map.of(
            "model",
            AgentContext::model,
            "tokenFile",
            AgentContext::tokenFile,
            "gatewayUrl",
            run -> run.gatewayUrlInside().toString(),
            "gatewayOrigin",
            run -> run.gatewayUrlInside().toString().replaceFirst("/v1$", ""));

    private final String name;
    private final Map<String, Map<String, PresetTemplate>> apis;
    private final List<PresetTemplate> command;
    private final Map<String, PresetTemplate> variables;
    private final Map<String, PresetTemplate> files;
    private final boolean baselineCommit;
    private final List<OutputSelector> answer;
    private final List<OutputSelector> error;
    private final List<OutputSelector> progress;

    private CliPreset(PresetField root) {
        root.allowing("name", "apis", "command", "variables", "files", "baselineCommit", "answer", "error", "progress");
        name = root.get("name").text();
        PresetField apisField = root.get("apis").allowing("openai", RESPONSES, "anthropic");
        apis = apisField.members(
                api -> api.members(value -> PresetTemplate.of(value, value.text(), BUILT_IN.keySet())));
        Set<String> names = placeholders(apisField);
        command = root.get("command").items(word -> PresetTemplate.of(word, word.text(), names));
        if (command.isEmpty() || command.get(0).text().isEmpty()) {
            throw root.get("command").invalid("a list that starts with the program is required.");
        }
        variables = root.get("variables").members(value -> PresetTemplate.of(value, value.text(), names));
        for (String variable : variables.keySet()) {
            if (!variable.matches("[A-Za-z_]\\w*")) {
                throw root.get("variables").get(variable).invalid("a name is letters, digits and underscores.");
            }
        }
        files = root.get("files").members(file -> PresetTemplate.of(file, content(file), names));
        for (String path : files.keySet()) {
            if (Stream.of(path.split("/", -1)).anyMatch(Set.of("", ".", "..")::contains)) {
                throw root.get("files").get(path).invalid("a plain path relative to the home folder is required.");
            }
        }
        baselineCommit = root.get("baselineCommit").flag();
        answer = root.get("answer").items(OutputSelector::read);
        error = root.get("error").items(OutputSelector::read);
        progress = root.get("progress").items(OutputSelector::read);
    }

    public static CliPreset read(InputStream json) throws IOException {
        byte[] bytes = json.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException("The preset is longer than " + MAX_BYTES + " bytes.");
        }
        try {
            JsonValue root = JsonValue.parse(bytes);
            // Jackson puts this character in place of bytes that it cannot decode.
            if (root.toString().contains("\uFFFD")) {
                throw new IllegalArgumentException("The preset holds bytes that are not text. Save it as UTF-8.");
            }
            return new CliPreset(new PresetField("", root));
        } catch (JsonValue.MalformedException e) {
            throw new IllegalArgumentException("The preset is not valid JSON: " + e.getMessage() + ".", e);
        }
    }

    public String name() {
        return name;
    }

    public boolean speaks(Model.Api api) {
        return apis.containsKey(key(api));
    }

    boolean wantsBaselineCommit() {
        return baselineCommit;
    }

    /** The preset with one run's values filled in. */
    record Filled(List<String> argv, Map<String, String> variables, List<SandboxFile> files) {}

    Filled fill(AgentContext run) {
        Map<String, String> values = new HashMap<>();
        BUILT_IN.forEach((key, value) -> values.put(key, value.apply(run)));
        valuesFor(run).forEach((key, value) -> values.put(key, value.fill(values)));
        Map<String, String> filledVariables = new HashMap<>();
        variables.forEach((key, value) -> filledVariables.put(key, value.fill(values)));
        return new Filled(
                command.stream().map(word -> word.fill(values)).toList(),
                filledVariables,
                files.entrySet().stream()
                        .map(file -> SandboxFile.of(
                                Sandbox.HOME + "/" + file.getKey(),
                                file.getValue().fillQuoted(values)))
                        .toList());
    }

    /** Returns whether the answer is picked from JSON lines, rather than being the output itself. */
    boolean selectsAnswer() {
        return !answer.isEmpty();
    }

    Optional<String> answerIn(JsonValue line) {
        return first(answer, line);
    }

    Optional<String> errorIn(JsonValue line) {
        return first(error, line);
    }

    Optional<String> progressIn(JsonValue line) {
        return first(progress, line);
    }

    private Map<String, PresetTemplate> valuesFor(AgentContext run) {
        Map<String, PresetTemplate> family = apis.getOrDefault(key(run.modelApi()), Map.of());
        return run.modelProtocol() == Model.Protocol.RESPONSES ? apis.getOrDefault(RESPONSES, family) : family;
    }

    private static String key(Model.Api api) {
        return api.name().toLowerCase(Locale.ROOT);
    }

    private static Optional<String> first(List<OutputSelector> selectors, JsonValue line) {
        return selectors.stream()
                .flatMap(selector -> selector.select(line).stream())
                .findFirst();
    }

    /** Returns the placeholders that have a value whichever API a run uses. */
    private Set<String> placeholders(PresetField field) {
        if (apis.containsKey(RESPONSES) && !apis.containsKey("openai")) {
            throw field.invalid("name openai too, whose values serve a model that is not set to Responses.");
        }
        if (apis.isEmpty()) {
            throw field.invalid("name the APIs that it speaks, such as {\"openai\": {}}.");
        }
        Set<String> names = new HashSet<>(apis.values().iterator().next().keySet());
        apis.values().forEach(values -> names.retainAll(values.keySet()));
        names.addAll(BUILT_IN.keySet());
        return names;
    }

    private static String content(PresetField file) {
        if (file.json().isObject()) {
            return file.json().toString();
        }
        return file.json().isArray() ? String.join("\n", file.items(PresetField::text)) + "\n" : file.text();
    }
}
