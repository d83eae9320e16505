package dev.rivumi.agent.tool;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelReply.ToolCall;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.ToolSpec;
import dev.rivumi.core.internal.Texts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The agent's tools. Whatever is wrong with a call becomes a result that tells the model how to correct it. */
public final class Toolbox {
    private static final int MAX_SUBJECT_CHARS = 200;

    private final Map<String, Tool> tools = new LinkedHashMap<>();

    private Toolbox(Collection<Tool> first, Collection<Tool> then) {
        Stream.concat(first.stream(), then.stream()).forEach(tool -> tools.put(tool.name(), tool));
    }

    /** Returns the tools that list, search, read and change files. */
    public static Toolbox forFiles(Workspace workspace, Predicate<String> mayChange) {
        return new Toolbox(new FolderTools(workspace).tools(), new FileTools(workspace, mayChange).tools());
    }

    /** Returns a copy with more tools. */
    public Toolbox with(List<Tool> more) {
        return new Toolbox(tools.values(), more);
    }

    public static ToolResult failure(ToolCall call, String problem) {
        return new ToolResult(call.id(), "Error: " + Texts.shorten(problem, OutputExcerpt.MAX_LENGTH), true);
    }

    public List<ToolSpec> specs() {
        return tools.values().stream().map(Toolbox::spec).toList();
    }

    /** Returns the path, pattern or command that a call is about. */
    public String subject(ToolCall call) {
        Tool tool = tools.get(call.name());
        String subject = tool == null
                ? ""
                : call.arguments().get(tool.parameters().get(0).name()).text();
        return Texts.shorten(subject, MAX_SUBJECT_CHARS);
    }

    public ToolResult call(ToolCall call) {
        Tool tool = tools.get(call.name());
        if (tool == null) {
            return failure(call, "There is no such tool. Use one of " + String.join(", ", tools.keySet()) + ".");
        }
        if (!call.problem().isEmpty()) {
            return failure(call, call.problem());
        }
        try {
            return new ToolResult(call.id(), tool.action().run(new ToolArguments(call.arguments())), false);
        } catch (ToolException e) {
            return failure(call, String.valueOf(e.getMessage()));
        }
    }

    private static ToolSpec spec(Tool tool) {
        JsonValue properties = JsonValue.object();
        List<String> required = new ArrayList<>();
        for (Tool.Parameter parameter : tool.parameters()) {
            properties = properties.with(
                    parameter.name(),
                    JsonValue.object().with("type", parameter.type()).with("description", parameter.description()));
            if (parameter.isRequired()) {
                required.add(parameter.name());
            }
        }
        JsonValue schema = JsonValue.object()
                .with("type", "object")
                .with("properties", properties)
                .with("required", required);
        return new ToolSpec(tool.name(), tool.description(), schema);
    }
}
