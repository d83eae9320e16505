package dev.rivumi.agent;

import dev.rivumi.agent.conversation.ConversationRegistry;
import dev.rivumi.agent.conversation.ConversationTools;
import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.runtime.PythonResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Shell, file and Python tools for the model of any agent framework, with one sandbox for each key. They are the bundled
 * agent's tools and {@code run_python}. Thread-safe.
 *
 * <p>Make one and share it. It keeps each key's Python variables and background commands for as long as that key's
 * sandbox runs on this host, and needs no closing.
 */
public final class SandboxTools {
    private final Rivumi rivumi;
    private final SandboxOptions options;
    private final ConversationRegistry conversations = new ConversationRegistry();
    private final List<ToolDefinition> definitions = ConversationTools.specs().stream()
            .map(spec -> new ToolDefinition(
                    spec.name(), spec.description(), spec.parameters().toString()))
            .toList();

    private SandboxTools(Rivumi rivumi, SandboxOptions options) {
        this.rivumi = Objects.requireNonNull(rivumi, "rivumi");
        this.options = options;
    }

    /** Returns tools whose sandboxes have the {@linkplain SandboxOptions#defaults() default options}. */
    public static SandboxTools of(Rivumi rivumi) {
        return of(rivumi, SandboxOptions.defaults());
    }

    /**
     * Returns tools whose sandboxes have this environment, owner, idle time and labels.
     *
     * @throws IllegalArgumentException if the options have a key, since each call brings its own
     */
    public static SandboxTools of(Rivumi rivumi, SandboxOptions options) {
        if (options.key().isPresent()) {
            throw new IllegalArgumentException("Each call of a tool brings its own key. Give options without one.");
        }
        return new SandboxTools(rivumi, options);
    }

    /** Returns what to tell the model. It opens no sandbox, and no tool has an argument that names one. */
    public List<ToolDefinition> definitions() {
        return definitions;
    }

    /**
     * Carries out a model's call in the key's sandbox, which is opened or resumed if need be. What the model can correct,
     * such as an unknown tool or bad arguments, is an output that has {@linkplain ToolOutput#failed() failed}.
     *
     * @param key the conversation's id, which must come from the application and never from the model
     * @param arguments a JSON object, as the model wrote it
     * @throws IllegalArgumentException if the key is empty
     * @throws dev.rivumi.sandbox.SandboxException if the sandbox cannot be opened, or its backend fails, or the calling thread is interrupted, which stops the command or cell
     */
    public ToolOutput call(String key, String tool, String arguments) {
        List<PythonResult> cells = new ArrayList<>();
        ToolResult result =
                conversations.in(rivumi.openSandbox(options.withKey(key))).call(tool, arguments, cells::add);
        return new ToolOutput(
                result.text(),
                cells.stream().flatMap(cell -> cell.images().stream()).toList(),
                result.failed() || !cells.stream().allMatch(PythonResult::succeeded));
    }

    /** Runs Python in the key's session, as a {@link #call} of {@code run_python} does. */
    public ToolOutput runPython(String key, String code) {
        return call(
                key,
                ConversationTools.RUN_PYTHON,
                JsonValue.object().with("code", code).toString());
    }
}
