package dev.rivumi.run;

/**
 * What was confirmed when a run ended.
 *
 * @param revoked whether its token no longer works
 * @param destroyed whether all its sandboxes are gone
 */
public record Cleanup(boolean revoked, boolean destroyed) {}
