package dev.rivumi.runtime.store;

import org.jspecify.annotations.Nullable;

/**
 * A sandbox that may exist: recorded before it is created, and forgotten only once it is confirmed gone.
 *
 * @param runId absent for a sandbox that belongs to no run
 * @param origin what tells whose it is if the store has been copied; absent once its host has let go of it
 */
public record SandboxRecord(
        String id,
        String role,
        @Nullable String runId,
        String environment,
        String backend,
        String host,
        @Nullable String origin) {}
