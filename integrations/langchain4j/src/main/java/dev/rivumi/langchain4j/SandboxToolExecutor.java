package dev.rivumi.langchain4j;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.Content;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.TextContent;
import dev.langchain4j.invocation.InvocationContext;
import dev.langchain4j.service.tool.ToolExecutionResult;
import dev.langchain4j.service.tool.ToolExecutor;
import dev.rivumi.agent.SandboxTools;
import dev.rivumi.agent.ToolOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Carries out calls in the sandbox of one key. */
record SandboxToolExecutor(SandboxTools tools, String key, boolean showImages) implements ToolExecutor {
    @Override
    public String execute(ToolExecutionRequest request, Object memoryId) {
        return call(request).text();
    }

    @Override
    public ToolExecutionResult executeWithContext(ToolExecutionRequest request, InvocationContext context) {
        ToolOutput output = call(request);
        List<Content> contents = new ArrayList<>(List.of(TextContent.from(output.text())));
        // Anthropic refuses a failed result that holds anything but text.
        if (showImages && !output.failed()) {
            output.images().forEach(image -> contents.add(ImageContent.from(image.base64(), "image/png")));
        }
        return ToolExecutionResult.builder()
                .result(output)
                .resultContents(contents)
                .isError(output.failed())
                .build();
    }

    private ToolOutput call(ToolExecutionRequest request) {
        return tools.call(key, request.name(), Objects.requireNonNullElse(request.arguments(), ""));
    }
}
