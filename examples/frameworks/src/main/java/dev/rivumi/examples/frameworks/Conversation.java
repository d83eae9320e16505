package dev.rivumi.examples.frameworks;

import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** One user's talk about one CSV file, with a sandbox of its own. If the user just leaves, Rivumi closes the sandbox. */
public final class Conversation implements AutoCloseable {
    /** What the analyst said, and the PNG images that it attached, by name. */
    public record Answer(String text, Map<String, byte[]> images) {}

    private final Sandbox sandbox;
    private final PythonTools tools;
    private final UnaryOperator<String> chat;

    /** The framework's part is to make a chat, with a memory of its own, that has the given tools. */
    Conversation(Rivumi rivumi, byte[] csv, Function<PythonTools, UnaryOperator<String>> framework) {
        // snippet open
        sandbox = rivumi.openSandbox("default", Duration.ofMinutes(15));
        // end snippet
        try {
            sandbox.write(List.of(SandboxFile.of("data.csv", csv)));
            tools = new PythonTools(sandbox);
            chat = framework.apply(tools);
        } catch (RuntimeException e) {
            sandbox.close();
            throw e;
        }
    }

    /** Answers the next question. */
    public synchronized Answer ask(String question) {
        return new Answer(chat.apply(question), tools.takeImages());
    }

    @Override
    public void close() {
        sandbox.close();
    }
}
