package dev.rivumi.agent.workspace;

import dev.rivumi.agent.tool.ToolException;
import dev.rivumi.agent.tool.Workspace;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The workspace as an agent beside the sandbox sees it. A failure of the sandbox itself is not the model's to hear. */
public final class SandboxWorkspace implements Workspace {
    private static final int MAX_SIBLINGS = 100_000;

    private final Supplier<Sandbox> sandbox;
    private final Predicate<String> kept;
    private final Function<Command, Optional<String>> reasonToDeny;

    public SandboxWorkspace(
            Supplier<Sandbox> sandbox, Predicate<String> kept, Function<Command, Optional<String>> reasonToDeny) {
        this.sandbox = sandbox;
        this.kept = kept;
        this.reasonToDeny = reasonToDeny;
    }

    @Override
    public List<Entry> list(String folder, Predicate<String> enter, int maxEntries) throws ToolException {
        try {
            return sandbox.get().walk(absolute(folder), enter, maxEntries).stream()
                    .map(info -> new Entry(info.path(), Type.valueOf(info.type().name()), info.size()))
                    .toList();
        } catch (SandboxException e) {
            throw e.kind() == Kind.LIMIT_EXCEEDED ? ToolException.tooMany(maxEntries) : forModel(e, folder, "folder");
        }
    }

    @Override
    public void read(List<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) throws ToolException {
        int[] done = {0};
        try {
            sandbox.get().read(paths, maxBytesEach, (path, content) -> consumer.accept(paths.get(done[0]++), content));
        } catch (SandboxException e) {
            String path = paths.get(Math.min(done[0], paths.size() - 1));
            throw e.kind() == Kind.LIMIT_EXCEEDED
                    ? ToolException.tooLarge(path, maxBytesEach)
                    : forModel(e, path, "regular file");
        }
    }

    @Override
    public void write(String path, byte[] content) throws ToolException {
        try {
            Optional<FileInfo> existing = find(path);
            if (existing.isPresent() && existing.get().type() != FileInfo.Type.FILE) {
                throw ToolException.notPlain(path, "regular file");
            }
            SandboxFile file = SandboxFile.of(path, content);
            sandbox.get()
                    .write(List.of(existing.map(info -> file.withMode(info.mode() & 0777))
                            .orElse(file)));
        } catch (SandboxException e) {
            throw e.kind() == Kind.LIMIT_EXCEEDED
                    ? new ToolException("Cannot write '" + path + "': " + e.getMessage())
                    : forModel(e, path, "regular file");
        }
    }

    @Override
    public boolean keeps(String path) {
        return kept.test(path);
    }

    @Override
    public OptionalInt run(List<String> argv, Duration timeout, OutputStream output) {
        CommandResult result = sandbox.get().run(writingTo(output, argv).withTimeout(timeout));
        return result.timedOut() ? OptionalInt.empty() : OptionalInt.of(result.exitCode());
    }

    @Override
    public BackgroundProcess start(List<String> argv, OutputStream output) throws ToolException {
        try {
            return new SandboxProcess(
                    sandbox.get().start(writingTo(output, argv).withStdin(new byte[0])));
        } catch (SandboxException e) {
            throw switch (e.kind()) {
                case UNSUPPORTED ->
                    new ToolException("This sandbox cannot keep a command in the background. Start it with & and use"
                            + " it within one run_command.");
                case LIMIT_EXCEEDED, FAILED -> new ToolException("It could not be started: " + e.getMessage());
                default -> throw e;
            };
        }
    }

    @Override
    public void approve(List<String> argv) throws ToolException {
        Optional<String> reason = reasonToDeny.apply(Command.of(argv));
        if (reason.isPresent()) {
            throw new ToolException("The command was denied: " + reason.get());
        }
    }

    private static Command writingTo(OutputStream output, List<String> argv) {
        // Two pipes would lose the order in which the streams were written.
        List<String> merged = new ArrayList<>(List.of("sh", "-c", "exec \"$@\" 2>&1", "sh"));
        merged.addAll(argv);
        return Command.of(merged).withMaxOutputBytes(0).withListener((stderr, bytes) -> {
            try {
                output.write(bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private Optional<FileInfo> find(String path) {
        try {
            return sandbox.get().walk(absolute(Workspace.parent(path)), folder -> false, MAX_SIBLINGS).stream()
                    .filter(info -> info.path().equals(Workspace.name(path)))
                    .findAny();
        } catch (SandboxException e) {
            if (e.kind() == Kind.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static String absolute(String folder) {
        return folder.isEmpty() ? Sandbox.WORKSPACE : Sandbox.WORKSPACE + "/" + folder;
    }

    private static ToolException forModel(SandboxException failure, String path, String expected) {
        return switch (failure.kind()) {
            case NOT_FOUND -> ToolException.notFound(path);
            case BAD_PATH -> ToolException.notPlain(path, expected);
            case FAILED -> new ToolException("Cannot use '" + path + "': " + failure.getMessage());
            default -> throw failure;
        };
    }
}
