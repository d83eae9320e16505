package dev.rivumi.springai;

import dev.rivumi.agent.SandboxTools;
import dev.rivumi.runtime.PythonResult;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.tool.ToolCallback;
import org.springframework.ai.tool.ToolCallbackProvider;

/**
 * Gives a chat client the {@link SandboxTools}, with one sandbox for each conversation. Thread-safe.
 *
 * <p>The conversation is the one under {@link ChatMemory#CONVERSATION_ID} in the tool context, which no model can see or
 * change. It must be a string, a number or a UUID. A call without one throws {@link IllegalArgumentException}.
 */
public final class RivumiToolCallbacks implements ToolCallbackProvider {
    private final List<SandboxToolCallback> callbacks;

    private RivumiToolCallbacks(SandboxTools tools) {
        callbacks = tools.definitions().stream()
                .map(definition -> new SandboxToolCallback(tools, definition))
                .toList();
    }

    /** Returns the callbacks of these tools. With Spring Boot there is a bean of them already. */
    public static RivumiToolCallbacks of(SandboxTools tools) {
        return new RivumiToolCallbacks(tools);
    }

    /** Returns a tool context that names the conversation. */
    public static Map<String, Object> context(String conversationId) {
        return Map.of(ChatMemory.CONVERSATION_ID, conversationId);
    }

    /** Returns a tool context that names the conversation, and hands its plots to a consumer on the tool's thread. */
    public static Map<String, Object> context(String conversationId, Consumer<PythonResult.Image> images) {
        return Map.of(
                ChatMemory.CONVERSATION_ID,
                conversationId,
                SandboxToolCallback.IMAGES,
                new SandboxToolCallback.Images(images));
    }

    /** Returns one callback for each tool. It opens no sandbox. */
    @Override
    public ToolCallback[] getToolCallbacks() {
        return callbacks.toArray(ToolCallback[]::new);
    }
}
