package dev.rivumi.sandbox.cloudflare;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxException;

/** The cause of an {@code UNAVAILABLE} failure, which keeps its reason and remedy apart for a probe. */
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
        return new SandboxException(
                SandboxException.Kind.UNAVAILABLE, reason + " " + remedy, new Unavailable(reason, remedy));
    }

    static Probe probe(RuntimeException failure) {
        if (failure.getCause() instanceof Unavailable known) {
            return Probe.unusable(known.reason, known.remedy);
        }
        return Probe.unusable(
                "A trial sandbox failed: " + failure.getMessage(),
                "Read the Worker's log with 'wrangler tail'. The container must allow bubblewrap's namespaces.");
    }
}
