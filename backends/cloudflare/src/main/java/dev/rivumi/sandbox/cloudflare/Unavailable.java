package dev.rivumi.sandbox.cloudflare;

import dev.rivumi.sandbox.SandboxException;

/** Says why the backend does not work here, and what to do about it. */
final class Unavailable {
    private Unavailable() {}

    static SandboxException because(String reason, String remedy) {
        return SandboxException.withRemedy(SandboxException.Kind.UNAVAILABLE, reason, remedy);
    }
}
