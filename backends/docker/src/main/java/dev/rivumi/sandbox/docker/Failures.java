package dev.rivumi.sandbox.docker;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.internal.SandboxTexts;

/** Puts what went wrong in the operator's terms. */
final class Failures {
    private static final int MAX_QUOTE = 600;

    private Failures() {}

    static SandboxException unavailable(String reason, String remedy) {
        return SandboxException.withRemedy(Kind.UNAVAILABLE, reason, remedy);
    }

    /** Returns an engine's or a registry's words as one short line that cannot steer a terminal. */
    static String quote(String text) {
        return SandboxTexts.quote(text, MAX_QUOTE);
    }
}
