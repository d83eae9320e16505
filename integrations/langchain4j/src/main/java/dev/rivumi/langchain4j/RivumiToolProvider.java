package dev.rivumi.langchain4j;

import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.model.ModelProvider;
import dev.langchain4j.service.Result;
import dev.langchain4j.service.memory.ChatMemoryService;
import dev.langchain4j.service.tool.ToolExecution;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.langchain4j.service.tool.ToolProvider;
import dev.langchain4j.service.tool.ToolProviderRequest;
import dev.langchain4j.service.tool.ToolProviderResult;
import dev.rivumi.agent.SandboxTools;
import dev.rivumi.agent.ToolDefinition;
import dev.rivumi.agent.ToolOutput;
import dev.rivumi.runtime.PythonResult;
import dev.rivumi.runtime.Rivumi;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives an AI service the {@link SandboxTools}, with one sandbox for each memory id. Make one and share it, since it holds
 * the Python sessions. Thread-safe. Each {@code with} method returns a copy that has the same sessions.
 */
public final class RivumiToolProvider implements ToolProvider {
    private final SandboxTools tools;
    private final List<ToolSpecification> specifications;
    private final Function<Object, String> keys;
    private final @Nullable Boolean imagesToModel;

    private RivumiToolProvider(SandboxTools tools, Function<Object, String> keys, @Nullable Boolean imagesToModel) {
        this.tools = tools;
        this.specifications = tools.definitions().stream()
                .map(RivumiToolProvider::specification)
                .toList();
        this.keys = keys;
        this.imagesToModel = imagesToModel;
    }

    /** Returns a provider whose sandboxes have the default options. */
    public static RivumiToolProvider of(Rivumi rivumi) {
        return of(SandboxTools.of(rivumi));
    }

    /** Returns a provider of these tools. */
    public static RivumiToolProvider of(SandboxTools tools) {
        return new RivumiToolProvider(tools, RivumiToolProvider::plainKey, null);
    }

    /**
     * Returns a copy that turns each memory id into its sandbox's key with this function. Without one, a memory id must be
     * a string, a number or a UUID, and is itself the key.
     */
    public RivumiToolProvider withKeys(Function<Object, String> keys) {
        return new RivumiToolProvider(tools, Objects.requireNonNull(keys, "keys"), imagesToModel);
    }

    /**
     * Returns a copy that does or does not show plots to the model. By default only an Anthropic model gets them, because
     * LangChain4j fails the call if an API, such as Chat Completions, takes no image in a tool's result.
     */
    public RivumiToolProvider withImagesToModel(boolean imagesToModel) {
        return new RivumiToolProvider(tools, keys, imagesToModel);
    }

    /** Returns the plots that were made during one call of an AI service, in order. */
    public static List<PythonResult.Image> images(Result<?> result) {
        return result.toolExecutions().stream()
                .map(ToolExecution::resultObject)
                .filter(ToolOutput.class::isInstance)
                .flatMap(output -> ((ToolOutput) output).images().stream())
                .toList();
    }

    /**
     * Returns the tools of the request's memory id. Its sandbox is opened by the first call of one.
     *
     * @throws IllegalArgumentException if the request has no memory id that gives a key
     */
    @Override
    public ToolProviderResult provideTools(ToolProviderRequest request) {
        boolean showImages = imagesToModel != null
                ? imagesToModel
                : request.invocationContext().modelProvider() == ModelProvider.ANTHROPIC;
        ToolExecutor executor = new SandboxToolExecutor(tools, keys.apply(request.chatMemoryId()), showImages);
        ToolProviderResult.Builder provided = ToolProviderResult.builder();
        specifications.forEach(specification -> provided.add(specification, executor));
        return provided.build();
    }

    private static String plainKey(@Nullable Object memoryId) {
        if (memoryId == null || memoryId.equals(ChatMemoryService.DEFAULT) || memoryId.equals("")) {
            throw new IllegalArgumentException("This call has no memory id, so all callers would share one sandbox."
                    + " Give the method a @MemoryId parameter, or name a key with withKeys.");
        }
        if (memoryId instanceof String || memoryId instanceof Number || memoryId instanceof UUID) {
            return memoryId.toString();
        }
        throw new IllegalArgumentException("Two memory ids of " + memoryId.getClass() + " may have the same text, and"
                + " would then share a sandbox. Use a string, a number or a UUID, or make the key with withKeys.");
    }

    private static ToolSpecification specification(ToolDefinition tool) {
        String json = "{\"name\":\"" + tool.name() + "\",\"parameters\":" + tool.inputSchema() + "}";
        return ToolSpecification.fromJson(json).toBuilder()
                .description(tool.description())
                .build();
    }
}
