package dev.rivumi.runtime;

import dev.rivumi.sandbox.Command;
import java.time.Duration;
import java.util.List;

/**
 * A server, such as PostgreSQL, that runs in each of an environment's sandboxes but the set-up's. Its commands run in a
 * new folder of its own under {@code /tmp}, so what they write there is in no patch and is never saved.
 *
 * <p>Immutable; each method that takes an argument returns a changed copy.
 */
public final class Service {

    private final String name;
    private final List<String> command;
    private final List<String> preparation;
    private final List<String> readinessCheck;
    private final Duration timeout;

    private Service(
            String name,
            List<String> command,
            List<String> preparation,
            List<String> readinessCheck,
            Duration timeout) {
        this.name = name;
        this.command = command;
        this.preparation = preparation;
        this.readinessCheck = readinessCheck;
        this.timeout = timeout;
    }

    /**
     * Returns a service that has a minute to become ready. It needs a {@linkplain #withReadinessCheck readiness check}.
     *
     * @param argv the server, which must stay in the foreground
     * @throws IllegalArgumentException unless the name is up to 63 letters, digits and {@code . _ -}
     */
    public static Service of(String name, String... argv) {
        return new Service(
                Arguments.name("A service's", name),
                Command.of(argv).argv(),
                List.of(),
                List.of(),
                Duration.ofMinutes(1));
    }

    /** Sets a command, such as {@code initdb}, that runs once in each sandbox, before the server first starts. */
    public Service withPreparation(String... argv) {
        return new Service(name, command, Command.of(argv).argv(), readinessCheck, timeout);
    }

    /** Sets the command that exits 0 once the server can be used. It is repeated until it does. */
    public Service withReadinessCheck(String... argv) {
        return new Service(name, command, preparation, Command.of(argv).argv(), timeout);
    }

    /**
     * Sets how long it may take to be prepared and become ready. That is not part of a run's wall time.
     *
     * @throws IllegalArgumentException unless it is positive and at most 10 minutes
     */
    public Service withTimeout(Duration timeout) {
        Arguments.timeout("A service's", timeout, Duration.ofMinutes(10), "10 minutes");
        return new Service(name, command, preparation, readinessCheck, timeout);
    }

    /** Returns the name that messages use. */
    public String name() {
        return name;
    }

    /** Returns the server's command. */
    public List<String> command() {
        return command;
    }

    /** Returns the command that runs first, which is empty if there is none. */
    public List<String> preparation() {
        return preparation;
    }

    /** Returns the readiness check, which is empty until one is set. */
    public List<String> readinessCheck() {
        return readinessCheck;
    }

    /** Returns how long it may take to become ready. */
    public Duration timeout() {
        return timeout;
    }

    @Override
    public String toString() {
        return "Service[" + name + "]";
    }
}
