package dev.rivumi.testkit.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.function.Executable;

/** One rule being tried. It has its own folder in the shared sandbox, and what it opens is closed when it ends. */
final class RuleTrial implements AutoCloseable {
    static final int MIB = 1 << 20;

    private static final String READY = "ready";

    final BackendUnderTest backend;
    private final String folder;
    private final Deque<Runnable> cleanUps = new ConcurrentLinkedDeque<>();
    private boolean folderExists;

    RuleTrial(BackendUnderTest backend, String folder) {
        this.backend = backend;
        this.folder = folder;
    }

    /** Returns the shared sandbox, once this rule's folder is in it. */
    synchronized Sandbox sandbox() {
        if (!folderExists) {
            backend.shared().write(List.of(SandboxFile.of(path(".keep"), "")));
            folderExists = true;
        }
        return backend.shared();
    }

    /** How long something may take that should be prompt. */
    Duration maxWait() {
        return backend.maxWait();
    }

    /** Returns the path, from the workspace, of a name in this rule's folder. */
    String path(String name) {
        return folder + "/" + name;
    }

    void write(SandboxFile... files) {
        sandbox().write(List.of(files));
    }

    String text(String name) {
        return new String(sandbox().read(path(name), MIB), UTF_8);
    }

    boolean exists(String name) {
        return exists(sandbox(), name);
    }

    private boolean exists(Sandbox sandbox, String name) {
        return sandbox.walk(folder, below -> false, 100).stream()
                .anyMatch(entry -> entry.path().equals(name));
    }

    /** Returns a shell script as a command for any sandbox. In it, {@code sleep $FOREVER} outlasts the rule. */
    Command script(String script, String... arguments) {
        List<String> argv = new ArrayList<>(List.of("sh", "-c", script, "sh"));
        argv.addAll(List.of(arguments));
        return Command.of(argv)
                .withVariable("FOREVER", Long.toString(backend.forever().toSeconds() + 1))
                .withTimeout(backend.maxWait());
    }

    /** Runs a command in this rule's folder. */
    CommandResult run(Command command) {
        return sandbox().run(command.withFolder(folder));
    }

    /** Runs a script in this rule's folder, where it must succeed, and returns its output. */
    String sh(String script, String... arguments) {
        return outputOf(run(script(script, arguments)));
    }

    boolean has(String program) {
        return run(script("command -v \"$1\"", program)).succeeded();
    }

    /**
     * Starts a script that creates the file {@code $READY} and then runs on, and returns once the file is there. A file
     * is the sign, not output, so that a backend which cannot stream is tried too.
     */
    <T> BackgroundCall<T> whenReady(Sandbox sandbox, String script, Function<Command, T> runner)
            throws InterruptedException {
        sandbox.write(List.of(SandboxFile.of(path(".keep"), "")));
        Command endless =
                script(script).withFolder(folder).withVariable("READY", READY).withTimeout(backend.forever());
        BackgroundCall<T> running = BackgroundCall.start("the command", () -> runner.apply(endless));
        onClose(running::interrupt);
        Deadline deadline = Deadline.after(backend.maxWait());
        while (!exists(sandbox, READY)) {
            if (running.isDone()) {
                fail("the command ended early: " + running.await(backend.maxWait()));
            }
            assertFalse(deadline.passed(), "the command did not get ready");
            Thread.sleep(20);
        }
        return running;
    }

    /** Starts a command in this rule's folder, to be killed when the rule ends. */
    RunningCommand start(Command command) {
        return start(sandbox(), command.withFolder(folder));
    }

    RunningCommand start(Sandbox sandbox, Command command) {
        RunningCommand running = unlessUnsupported(() -> sandbox.start(command.withTimeout(backend.forever())));
        onClose(running::kill);
        return running;
    }

    /** Reads a command's output until it holds the text, and returns what was read. */
    String awaitOutput(RunningCommand command, String wanted) {
        StringBuilder seen = new StringBuilder();
        while (seen.indexOf(wanted) < 0) {
            Output more = command.readStdout(backend.maxWait());
            assertTrue(more.totalBytes() > 0, () -> "'" + wanted + "' did not come, but '" + seen + "'");
            seen.append(more.text());
        }
        return seen.toString();
    }

    CommandResult resultOf(RunningCommand command) throws ExecutionException, InterruptedException, TimeoutException {
        return command.result().get(backend.maxWait().toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Skips the rule if the backend refuses an optional part of the SPI in the proper way. */
    static <T> T unlessUnsupported(Supplier<T> call) {
        try {
            return call.get();
        } catch (SandboxException e) {
            if (e.kind() == Kind.UNSUPPORTED) {
                abort("the backend refuses it: " + e.getMessage());
            }
            throw e;
        }
    }

    /** Creates a sandbox for this rule alone. */
    Sandbox create() {
        return create(spec -> spec);
    }

    Sandbox create(UnaryOperator<SandboxSpec.Builder> change) {
        SandboxSpec spec = change.apply(backend.spec()).build();
        onClose(() -> destroy(backend.provider(), spec.id()));
        return backend.provider().create(spec);
    }

    void destroy(Sandbox sandbox) {
        destroy(backend.provider(), sandbox.id());
    }

    void destroy(SandboxProvider provider, String id) {
        BackgroundCall.within(backend.timeToDestroy(), "destroy", () -> provider.destroy(id));
    }

    SandboxProvider openAnotherProvider() {
        SandboxProvider provider = backend.suite.openProvider();
        onClose(() -> BackgroundCall.within(backend.timeToDestroy(), "closing a provider", provider::close));
        return provider;
    }

    void onClose(Runnable cleanUp) {
        cleanUps.addFirst(cleanUp);
    }

    @Override
    public void close() {
        assertAll("clean-up", cleanUps.stream().map(cleanUp -> cleanUp::run));
    }

    static String outputOf(CommandResult result) {
        assertTrue(result.succeeded(), () -> "a command failed: " + describe(result));
        return result.stdout().text();
    }

    static String describe(CommandResult result) {
        return result.ending() + " with status " + result.exitCode() + ": "
                + SandboxTexts.quote(result.stderr().text());
    }

    static SandboxException assertFails(Kind kind, String what, Executable call) {
        Throwable thrown = assertThrows(Throwable.class, call, what);
        if (thrown instanceof AssertionError late) {
            throw late;
        }
        SandboxException failure = assertInstanceOf(SandboxException.class, thrown, () -> what + " threw " + thrown);
        assertEquals(kind, failure.kind(), () -> what + " failed with '" + failure.getMessage() + "'");
        return failure;
    }

    static byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    static String marker() {
        return UUID.randomUUID().toString();
    }
}
