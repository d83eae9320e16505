package dev.rivumi.runtime.store;

/** Names one attempt at a run. */
public record AttemptId(String runId, int attempt) {}
