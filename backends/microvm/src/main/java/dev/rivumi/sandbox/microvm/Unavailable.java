package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;

/** Says why a backend does not work here, and what to do about it. */
final class Unavailable {
    private Unavailable() {}

    static SandboxException because(String reason, String remedy) {
        return SandboxException.withRemedy(Kind.UNAVAILABLE, reason, remedy);
    }
}
