package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;

/** Why a backend does not work here. It is the cause of an exception, so that a probe can tell reason from remedy. */
final class Unavailable extends Exception {
    private static final long serialVersionUID = 1L;

    private final String reason;
    private final String remedy;

    private Unavailable(String reason, String remedy) {
        super(reason, null, false, false);
        this.reason = reason;
        this.remedy = remedy;
    }

    static SandboxException because(String reason, String remedy) {
        return new SandboxException(Kind.UNAVAILABLE, reason + " " + remedy, new Unavailable(reason, remedy));
    }

    static Probe probe(RuntimeException failure, String advice) {
        if (failure.getCause() instanceof Unavailable known) {
            return Probe.unusable(known.reason, known.remedy);
        }
        return Probe.unusable(
                "A trial machine failed: " + failure.getMessage(),
                ("Check the image. On a slow host, raise the 'timeout' setting. " + advice).strip());
    }
}
