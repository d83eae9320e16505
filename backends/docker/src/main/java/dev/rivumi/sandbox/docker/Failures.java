package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;

/** Puts what went wrong in the operator's terms. */
final class Failures {
    private static final int MAX_QUOTE = 600;

    private Failures() {}

    static SandboxException unavailable(String reason, String remedy) {
        return SandboxException.withRemedy(Kind.UNAVAILABLE, reason, remedy);
    }

    static SandboxException interrupted() {
        Thread.currentThread().interrupt();
        return new SandboxException(Kind.INTERRUPTED, "Interrupted while waiting for the container engine.");
    }

    static Probe probe(RuntimeException failure) {
        return Probe.failed(failure, "Check that 'docker run' works with the same engine, image and runtime.");
    }

    /** Returns an engine's or a registry's words as one short line that cannot steer a terminal. */
    static String quote(String text) {
        String start = text.substring(0, Math.min(text.length(), MAX_QUOTE));
        return start.replaceAll("[\\p{C}\\p{Z}]+", " ").strip().replaceFirst("\\.$", "");
    }
}
