package dev.rivumi.sandbox;

import dev.rivumi.sandbox.internal.SandboxTexts;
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
         * Called for one piece at a time and never after the command's result has come. It sees all output, also past
         * the cap. A slow listener slows the command; one that throws kills it, and {@code run} throws the same.
         */
        void onOutput(boolean stderr, byte[] bytes);
    }

    private static final class Options {
        Map<String, String> variables = Map.of();
        String folder = Sandbox.WORKSPACE;
        int maxOutputBytes = 1 << 20;

        @Nullable
        Duration timeout;

        @Nullable
        TerminalSize terminal;

        @Nullable
        Supplier<InputStream> stdin;

        @Nullable
        OutputListener listener;
    }

    private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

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
        copy.forEach(argument -> SandboxTexts.requireExact(argument, "An argument"));
        return new Command(copy, new Options());
    }

    /** Returns a copy with one more environment variable. Pass secrets in files instead. */
    public Command withVariable(String name, String value) {
        SandboxTexts.requireVariable(name, value);
        Map<String, String> variables = new LinkedHashMap<>(options.variables);
        variables.put(name, value);
        return with(copy -> copy.variables = Map.copyOf(variables));
    }

    /** Returns a copy that starts in another folder. */
    public Command withFolder(String folder) {
        SandboxTexts.requireExact(folder, "A folder");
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

    /**
     * Returns a copy that runs under a terminal of this size. All its output is then standard output, with the
     * terminal's echo and line ends.
     */
    public Command withTerminal(int columns, int rows) {
        TerminalSize size = new TerminalSize(columns, rows);
        return with(copy -> copy.terminal = size);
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

    /** Returns how long {@link Sandbox#run} lets it run. */
    public Duration timeout() {
        return givenTimeout().orElse(DEFAULT_TIMEOUT);
    }

    /** Returns the timeout, if it was given one. No other applies to {@link Sandbox#start}. */
    public Optional<Duration> givenTimeout() {
        return Optional.ofNullable(options.timeout);
    }

    /** Returns the size of its terminal, if it has one. */
    public Optional<TerminalSize> terminal() {
        return Optional.ofNullable(options.terminal);
    }

    /** Returns how many bytes of each stream are kept. */
    public int maxOutputBytes() {
        return options.maxOutputBytes;
    }

    /**
     * Opens its standard input, for a backend that has no terminals. Without one, the command reads the end of input at
     * once.
     *
     * @throws SandboxException {@code UNSUPPORTED} if it has a terminal, so that such a backend cannot overlook that
     */
    public Optional<InputStream> openStdin() {
        if (options.terminal != null) {
            throw SandboxException.unsupported("give a command a terminal");
        }
        return openInput();
    }

    /** Opens its standard input, or what is to be typed at its terminal, for a backend that has terminals. */
    public Optional<InputStream> openInput() {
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
        copy.terminal = options.terminal;
        copy.maxOutputBytes = options.maxOutputBytes;
        copy.stdin = options.stdin;
        copy.listener = options.listener;
        change.accept(copy);
        return new Command(argv, copy);
    }
}
