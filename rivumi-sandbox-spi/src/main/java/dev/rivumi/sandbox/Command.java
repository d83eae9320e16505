package dev.rivumi.sandbox;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A program and its arguments, which no shell ever reads. Immutable: each {@code with} method returns a copy. */
public final class Command {
    /** Receives output as it arrives, in pieces that follow neither lines nor characters. */
    @FunctionalInterface
    public interface OutputListener {
        /**
         * Called for one piece at a time and never after {@link Sandbox#run} has returned. It sees all output, also past
         * the cap. A slow listener slows the command; one that throws kills it, and {@code run} throws the same.
         */
        void onOutput(boolean stderr, byte[] bytes);
    }

    private static final class Options {
        Map<String, String> variables = Map.of();
        String folder = Sandbox.WORKSPACE;
        Duration timeout = Duration.ofMinutes(10);
        int maxOutputBytes = 1 << 20;

        @Nullable
        Supplier<InputStream> stdin;

        @Nullable
        OutputListener listener;
    }

    private final List<String> argv;
    private final Options options;

    private Command(List<String> argv, Options options) {
        this.argv = argv;
        this.options = options;
    }

    /** Returns a command that runs in the workspace with no input, for at most 10 minutes, keeping 1 MiB a stream. */
    public static Command of(String... argv) {
        return of(List.of(argv));
    }

    /** Returns a command, as {@link #of(String...)} does. */
    public static Command of(List<String> argv) {
        List<String> copy = List.copyOf(argv);
        if (copy.isEmpty() || copy.get(0).isEmpty()) {
            throw new IllegalArgumentException("A command needs a program as its first argument.");
        }
        copy.forEach(argument -> Texts.requireExact(argument, "An argument"));
        return new Command(copy, new Options());
    }

    /** Returns a copy with one more environment variable. Pass secrets in files instead. */
    public Command withVariable(String name, String value) {
        Texts.requireVariable(name, value);
        Map<String, String> variables = new LinkedHashMap<>(options.variables);
        variables.put(name, value);
        return with(copy -> copy.variables = Map.copyOf(variables));
    }

    /** Returns a copy that starts in another folder. */
    public Command withFolder(String folder) {
        Texts.requireExact(folder, "A folder");
        return with(copy -> copy.folder = folder.startsWith("/") ? folder : Sandbox.WORKSPACE + "/" + folder);
    }

    /** Returns a copy that is killed, with all that it started, after the given time. */
    public Command withTimeout(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new IllegalArgumentException("A timeout must be positive, not " + timeout + ".");
        }
        return with(copy -> copy.timeout = timeout);
    }

    /** Returns a copy that keeps this many bytes of each stream: the first half and the last half. */
    public Command withMaxOutputBytes(int maxOutputBytes) {
        if (maxOutputBytes < 0) {
            throw new IllegalArgumentException("An output cap must not be negative.");
        }
        return with(copy -> copy.maxOutputBytes = maxOutputBytes);
    }

    /** Returns a copy that reads these bytes as standard input. */
    public Command withStdin(byte[] stdin) {
        byte[] bytes = stdin.clone();
        return with(copy -> copy.stdin = () -> new ByteArrayInputStream(bytes));
    }

    /**
     * Returns a copy that reads this stream as standard input, and so can run only once. Another thread reads the
     * stream. The command does not wait for its end, and the caller closes it.
     */
    public Command withStdin(InputStream stdin) {
        Objects.requireNonNull(stdin, "stdin");
        return with(copy -> copy.stdin = () -> stdin);
    }

    /** Returns a copy that streams its output to a listener. */
    public Command withListener(OutputListener listener) {
        Objects.requireNonNull(listener, "listener");
        return with(copy -> copy.listener = listener);
    }

    /** Returns the program and its arguments. */
    public List<String> argv() {
        return argv;
    }

    /** Returns the variables that it adds to the sandbox's. */
    public Map<String, String> variables() {
        return options.variables;
    }

    /** Returns the absolute path of its working folder. */
    public String folder() {
        return options.folder;
    }

    /** Returns how long it may run. */
    public Duration timeout() {
        return options.timeout;
    }

    /** Returns how many bytes of each stream are kept. */
    public int maxOutputBytes() {
        return options.maxOutputBytes;
    }

    /** Opens its standard input. Without one, the command reads the end of input at once. */
    public Optional<InputStream> openStdin() {
        return Optional.ofNullable(options.stdin).map(Supplier::get);
    }

    /** Returns the listener for its output. */
    public Optional<OutputListener> listener() {
        return Optional.ofNullable(options.listener);
    }

    @Override
    public String toString() {
        return argv.toString();
    }

    private Command with(Consumer<Options> change) {
        Options copy = new Options();
        copy.variables = options.variables;
        copy.folder = options.folder;
        copy.timeout = options.timeout;
        copy.maxOutputBytes = options.maxOutputBytes;
        copy.stdin = options.stdin;
        copy.listener = options.listener;
        change.accept(copy);
        return new Command(argv, copy);
    }
}
