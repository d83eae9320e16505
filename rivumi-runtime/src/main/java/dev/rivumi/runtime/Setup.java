package dev.rivumi.runtime;

import dev.rivumi.request.AllowedPaths;
import dev.rivumi.runtime.presets.SetupPreset;
import dev.rivumi.sandbox.Command;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Commands that install a project's dependencies, such as {@code npm ci}, and the files that they depend on. They run in
 * a sandbox of their own, with those files, the environment's egress and no token. What they leave in the workspace and
 * in {@code HOME} is given to the agent and the checks, and is reused until the files change.
 *
 * <p>Immutable; each method that takes an argument returns a changed copy.
 */
public final class Setup {

    private final List<List<String>> commands;
    private final AllowedPaths inputs;
    private final Duration timeout;

    private Setup(List<List<String>> commands, AllowedPaths inputs, Duration timeout) {
        this.commands = commands;
        this.inputs = inputs;
        this.timeout = timeout;
    }

    /** Returns a set-up that runs one command, sees no file, and may take 15 minutes. */
    public static Setup of(String... argv) {
        return new Setup(List.of(), AllowedPaths.of(List.of()), Duration.ofMinutes(15)).withCommand(argv);
    }

    /**
     * Returns the set-up that fetches a Maven project's dependencies and plugins, and the distribution that its {@code
     * mvnw} needs. It sees the build files alone, and keeps nothing that is built.
     */
    public static Setup maven() {
        return from(SetupPreset.MAVEN);
    }

    /**
     * Returns the set-up that fetches a Gradle project's dependencies and plugins, and the distribution that its {@code
     * gradlew} needs. It sees the build files and the build logic alone, and keeps nothing that is built.
     */
    public static Setup gradle() {
        return from(SetupPreset.GRADLE);
    }

    /** Returns the set-up that fills {@code node_modules}, with workspaces or without, by the lock file if there is one. */
    public static Setup npm() {
        return from(SetupPreset.NPM);
    }

    /**
     * Returns the set-up that installs what a Python project declares for running and testing it, in requirements files,
     * {@code pyproject.toml}, {@code setup.cfg} or {@code setup.py}. Its own code is imported from the workspace.
     */
    public static Setup pip() {
        return from(SetupPreset.PIP);
    }

    /** Adds a command, which runs once the earlier ones have succeeded. */
    public Setup withCommand(String... argv) {
        return new Setup(join(commands, List.of(Command.of(argv).argv())), inputs, timeout);
    }

    /**
     * Adds files of the request that the commands see, as names or globs in the syntax of {@link AllowedPaths}.
     *
     * @throws IllegalArgumentException if one is malformed
     */
    public Setup withInputs(String... patterns) {
        return new Setup(commands, AllowedPaths.of(join(inputs.patterns(), List.of(patterns))), timeout);
    }

    /**
     * Sets how long the commands may take together. It is not part of a run's wall time.
     *
     * @throws IllegalArgumentException unless it is positive and at most 24 hours
     */
    public Setup withTimeout(Duration timeout) {
        return new Setup(commands, inputs, Arguments.timeout("A set-up's", timeout, Duration.ofHours(24), "24 hours"));
    }

    /** Returns the commands, in order. */
    public List<List<String>> commands() {
        return commands;
    }

    /** Returns the patterns of the files that they see. */
    public List<String> inputs() {
        return inputs.patterns();
    }

    /** Returns how long they may take together. */
    public Duration timeout() {
        return timeout;
    }

    @Override
    public String toString() {
        return "Setup[commands=" + commands + ", inputs=" + inputs + "]";
    }

    private static Setup from(SetupPreset preset) {
        return of(preset.command().toArray(String[]::new))
                .withInputs(preset.inputs().toArray(String[]::new));
    }

    private static <T> List<T> join(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
