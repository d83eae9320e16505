package dev.rivumi.agent;

/** Where the bundled agent's loop runs. Its tools always execute in the sandbox, and its model calls share one budget. */
public enum Placement {
    /** {@link #INSIDE} wherever that is possible and no {@link CommandHook} is set, otherwise {@link #BESIDE}. */
    AUTOMATIC,
    /**
     * In the sandbox, so that the host never parses what the model says. The sandbox needs Java 17 or newer, Landlock
     * and a way to the gateway; without them the run fails before any model call.
     */
    INSIDE,
    /** In the host's JVM. The sandbox needs only {@code sh}, and never holds the token. */
    BESIDE
}
