package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;

/** Makes exceptions, and keeps reason and remedy apart for a probe. */
final class Failures {
    private static final int MAX_QUOTE = 600;

    private Failures() {}

    static SandboxException unavailable(String reason, String remedy) {
        return withRemedy(Kind.UNAVAILABLE, reason, remedy);
    }

    static SandboxException withRemedy(Kind kind, String reason, String remedy) {
        return new SandboxException(kind, reason + " " + remedy, new Advice(reason, remedy));
    }

    static SandboxException interrupted() {
        Thread.currentThread().interrupt();
        return new SandboxException(Kind.INTERRUPTED, "Interrupted while waiting for the container engine.");
    }

    static Probe probe(RuntimeException failure) {
        if (failure.getCause() instanceof Advice advice) {
            return Probe.unusable(String.valueOf(advice.getMessage()), advice.remedy);
        }
        return Probe.unusable(
                failure instanceof SandboxException ? String.valueOf(failure.getMessage()) : failure + ".",
                "Check that 'docker run' works with the same engine, image and runtime.");
    }

    /** Returns an engine's or a registry's words as one short line that cannot steer a terminal. */
    static String quote(String text) {
        String start = text.substring(0, Math.min(text.length(), MAX_QUOTE));
        return start.replaceAll("[\\p{C}\\p{Z}]+", " ").strip().replaceFirst("\\.$", "");
    }

    private static final class Advice extends Exception {
        private static final long serialVersionUID = 1L;

        private final String remedy;

        Advice(String reason, String remedy) {
            super(reason, null, false, false);
            this.remedy = remedy;
        }
    }
}
