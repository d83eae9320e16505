package dev.rivumi.langchain4j;

import dev.langchain4j.code.CodeExecutionEngine;
import dev.rivumi.agent.SandboxTools;
import dev.rivumi.agent.ToolOutput;
import dev.rivumi.runtime.PythonResult;
import java.util.Objects;
import java.util.function.Consumer;

/** Runs Python in the session of one key, so that variables and files stay between calls. Thread-safe. */
public final class RivumiCodeExecutionEngine implements CodeExecutionEngine {
    private final SandboxTools tools;
    private final String key;
    private final Consumer<PythonResult.Image> images;

    private RivumiCodeExecutionEngine(SandboxTools tools, String key, Consumer<PythonResult.Image> images) {
        this.tools = Objects.requireNonNull(tools, "tools");
        this.key = Objects.requireNonNull(key, "key");
        this.images = Objects.requireNonNull(images, "images");
    }

    /** Returns an engine for this key. It holds nothing itself, so one can be made for each request. */
    public static RivumiCodeExecutionEngine of(SandboxTools tools, String key) {
        return new RivumiCodeExecutionEngine(tools, key, image -> {});
    }

    /** Returns a copy that hands each plot to this consumer, on the calling thread. */
    public RivumiCodeExecutionEngine withImages(Consumer<PythonResult.Image> images) {
        return new RivumiCodeExecutionEngine(tools, key, images);
    }

    /** Runs Python for at most two minutes, and returns what it printed, its last value and any traceback. */
    @Override
    public String execute(String code) {
        ToolOutput output = tools.runPython(key, code);
        output.images().forEach(images);
        return output.text();
    }
}
