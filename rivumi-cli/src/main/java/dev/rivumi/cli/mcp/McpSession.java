package dev.rivumi.cli.mcp;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.agent.SandboxTools;
import dev.rivumi.agent.ToolDefinition;
import dev.rivumi.agent.ToolOutput;
import dev.rivumi.config.internal.RemedyWording;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves one client, which has one sandbox and its own runs. Closing ends them all. */
public final class McpSession implements AutoCloseable {
    private final ObjectMapper jackson = new ObjectMapper();
    private final McpJsonMapper mapper = new JacksonMcpJsonMapper(jackson);
    private final String key = "mcp-" + UUID.randomUUID();
    private final List<McpTool> tools = new ArrayList<>();
    private final Rivumi rivumi;
    private final RemedyWording remedies;
    private @Nullable McpRunTools runs;

    public McpSession(Rivumi rivumi, RemedyWording remedies) {
        this.rivumi = rivumi;
        this.remedies = remedies;
        // Runs use the same environment, whose set-up may be one for their projects.
        SandboxTools sandbox = SandboxTools.of(rivumi, SandboxOptions.defaults().withOptionalSetup());
        for (ToolDefinition tool : sandbox.definitions()) {
            tools.add(new McpTool(
                    tool.name(),
                    tool.description(),
                    tool.inputSchema(),
                    arguments -> resultOf(sandbox.call(key, tool.name(), arguments.toString()))));
        }
    }

    /** Adds the tools that submit, follow and cancel runs on these folders. */
    public void offerRuns(NamedFolders folders, Function<RunResult, String> describe) {
        runs = new McpRunTools(rivumi, folders, describe);
        tools.addAll(runs.tools());
    }

    /** Serves on threads of its own, and calls {@code onEnd} when the input ends. */
    public void start(InputStream in, OutputStream out, Runnable onEnd) {
        LineTransport transport = new LineTransport(mapper, out);
        McpServer.sync(transport)
                .serverInfo(
                        "rivumi",
                        Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unknown"))
                .instructions("The file, command and Python tools work in a sandbox of this session's own, whose"
                        + " /workspace starts empty. They cannot see the user's files.")
                .jsonMapper(mapper)
                .capabilities(
                        McpSchema.ServerCapabilities.builder().tools(false).build())
                .tools(tools.stream().map(this::specification).toList())
                .build();
        transport.start(in, onEnd);
    }

    @Override
    public void close() {
        try {
            if (runs != null) {
                runs.cancelAll();
            }
        } finally {
            rivumi.deleteSandbox(SandboxOptions.defaults().withKey(key));
        }
    }

    private SyncToolSpecification specification(McpTool tool) {
        return new SyncToolSpecification(
                McpSchema.Tool.builder(tool.name(), mapper, tool.inputSchema())
                        .description(tool.description())
                        .build(),
                (exchange, request) -> call(tool, request));
    }

    /** A failure is a result, which the model can read, rather than an error of the protocol. */
    private CallToolResult call(McpTool tool, CallToolRequest request) {
        try {
            return tool.action().apply(jackson.valueToTree(Objects.requireNonNullElse(request.arguments(), Map.of())));
        } catch (RuntimeException e) {
            String problem = remedies.reword(Objects.requireNonNullElse(e.getMessage(), e.toString()));
            return CallToolResult.builder()
                    .addTextContent(problem)
                    .isError(true)
                    .build();
        }
    }

    private static CallToolResult resultOf(ToolOutput output) {
        CallToolResult.Builder result =
                CallToolResult.builder().addTextContent(output.text()).isError(output.failed());
        output.images()
                .forEach(image -> result.addContent(McpSchema.ImageContent.builder(image.base64(), "image/png")
                        .build()));
        return result.build();
    }
}
