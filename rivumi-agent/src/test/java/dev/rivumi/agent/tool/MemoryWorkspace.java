package dev.rivumi.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** A workspace without Bash. Any other command floods. */
public final class MemoryWorkspace implements Workspace {
    public final Map<String, byte[]> files = new HashMap<>();

    @Override
    public List<Entry> list(String folder, Predicate<String> enter, int maxEntries) throws ToolException {
        if (files.size() > maxEntries) {
            throw ToolException.tooMany(maxEntries);
        }
        return files.entrySet().stream()
                .map(file -> new Entry(file.getKey(), Type.FILE, file.getValue().length))
                .toList();
    }

    @Override
    public void read(List<String> paths, int maxBytes, BiConsumer<String, byte[]> consumer) throws ToolException {
        for (String path : paths) {
            byte[] content = files.get(path);
            if (content == null) {
                throw ToolException.notFound(path);
            }
            consumer.accept(path, content);
        }
    }

    @Override
    public void write(String path, byte[] content) {
        files.put(path, content);
    }

    @Override
    public boolean keeps(String path) {
        return true;
    }

    @Override
    public BackgroundProcess start(List<String> argv, OutputStream output) throws ToolException {
        throw new ToolException("It has no processes.");
    }

    @Override
    public OptionalInt run(List<String> argv, Duration timeout, OutputStream output) {
        PrintStream out = new PrintStream(output, true, UTF_8);
        if (argv.get(0).equals("bash")) {
            return OptionalInt.of(127);
        }
        out.print("first" + "-".repeat(100_000) + "last");
        return OptionalInt.of(0);
    }
}
