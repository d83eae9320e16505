package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;

/** Says why a backend does not work here, and what to do about it. */
final class Unavailable {
    private Unavailable() {}

    static SandboxException because(String reason, String remedy) {
        return SandboxException.withRemedy(Kind.UNAVAILABLE, reason, remedy);
    }

    static Probe probe(RuntimeException failure, String advice) {
        return Probe.failed(
                failure, ("Check the image. On a slow host, raise the 'timeout' setting. " + advice).strip());
    }
}
