package dev.rivumi.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.ToolSpec;
import dev.rivumi.agent.model.ToolCallReader;
import java.time.Instant;
import java.util.List;

/** Any arguments give every tool a bounded result, and no write leaves the allowed paths or drops a byte order mark. */
public final class ToolArgumentsFuzzer {
    private static final String MARK = "\uFEFF";

    private ToolArgumentsFuzzer() {}

    /** The input is the arguments of a call, as the model wrote them. */
    public static void fuzzerTestOneInput(byte[] input) {
        MemoryWorkspace workspace = new MemoryWorkspace();
        Toolbox toolbox = Toolbox.forFiles(workspace, path -> path.startsWith("src/"))
                .with(new CommandTools(workspace, Instant::now).tools());
        JsonValue arguments = JsonValue.of(new String(input, UTF_8));
        for (ToolSpec tool : toolbox.specs()) {
            workspace.files.clear();
            workspace.write("src/a.txt", "one\r\ntwo\nthr\u00e9e\rtwo".getBytes(UTF_8));
            workspace.write("src/marked.txt", (MARK + "one\r\n").getBytes(UTF_8));

            ToolResult result =
                    toolbox.call(new ToolCallReader().read(JsonValue.NULL, JsonValue.of(tool.name()), arguments));

            assertTrue(!result.text().isEmpty() && result.text().length() < 30_000, tool.name());
            for (String path : workspace.files.keySet()) {
                assertTrue(
                        path.startsWith("src/") && !List.of(path.split("/", -1)).contains(".."), path);
            }
            if (tool.name().equals("write_file")) {
                assertTrue(new String(workspace.files.get("src/marked.txt"), UTF_8).startsWith(MARK));
            }
        }
    }
}
