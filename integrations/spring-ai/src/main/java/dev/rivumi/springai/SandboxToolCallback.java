package dev.rivumi.springai;

import dev.rivumi.agent.SandboxTools;
import dev.rivumi.agent.ToolOutput;
import dev.rivumi.runtime.PythonResult;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.model.ToolContext;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.definition.DefaultToolDefinition;
import org.springframework.ai.tool.definition.ToolDefinition;
import org.springframework.ai.tool.execution.DefaultToolCallResultConverter;

/** One tool, which runs in the sandbox of the conversation that the tool context names. */
record SandboxToolCallback(SandboxTools tools, dev.rivumi.agent.ToolDefinition tool) implements ToolCallback {
    static final String IMAGES = "rivumi_images";

    /** Where the plots go, in the tool context under {@link #IMAGES}. */
    record Images(Consumer<PythonResult.Image> consumer) {}

    @Override
    public ToolDefinition getToolDefinition() {
        return new DefaultToolDefinition(tool.name(), tool.description(), tool.inputSchema());
    }

    @Override
    public String call(String arguments) {
        return call(arguments, null);
    }

    @Override
    public String call(@Nullable String arguments, @Nullable ToolContext toolContext) {
        Map<String, Object> context = toolContext == null ? Map.of() : toolContext.getContext();
        ToolOutput output = tools.call(key(context), tool.name(), Objects.requireNonNullElse(arguments, ""));
        if (context.get(IMAGES) instanceof Images images) {
            output.images().forEach(images.consumer());
        }
        // Some of Spring AI's models parse every tool's result as JSON.
        return new DefaultToolCallResultConverter().convert(output.text(), String.class);
    }

    private static String key(Map<String, Object> context) {
        Object id = context.get(ChatMemory.CONVERSATION_ID);
        if (id instanceof String || id instanceof Number || id instanceof UUID) {
            return id.toString();
        }
        throw new IllegalArgumentException(
                "The tool context has no conversation id that is a string, a number or a"
                        + " UUID, so there is no sandbox to use. Add toolContext(RivumiToolCallbacks.context(id)) to the prompt.");
    }
}
