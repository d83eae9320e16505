package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;

/** Why a pod's network does not count as closed. */
record UnverifiedEgress(Finding finding, String reason, String remedy) {
    private static final String OR_DENY_IP =
            " Or set open-network=deny-ip, which denies IP sockets and runs the agent beside the sandbox.";

    enum Finding {
        OPEN,
        INCONCLUSIVE,
        NOT_TRIED
    }

    static UnverifiedEgress open(String cause) {
        return of(
                Finding.OPEN,
                cause + ".",
                "Apply manifests/network-policy.yaml, and no policy that allows sandboxes more, on a cluster whose"
                        + " network plugin enforces it.");
    }

    static UnverifiedEgress inconclusive(String cause, String remedy) {
        return of(Finding.INCONCLUSIVE, cause + ", so the trial of its NetworkPolicy showed nothing.", remedy);
    }

    static UnverifiedEgress notTried(SandboxException failure) {
        if (failure.kind() == Kind.INTERRUPTED) {
            throw failure;
        }
        Probe explained = Probe.failed(failure, "Try again.");
        return of(
                Finding.NOT_TRIED,
                "the trial of its NetworkPolicy could not be held. " + explained.reason(),
                explained.remedy());
    }

    boolean isConclusive() {
        return finding == Finding.OPEN;
    }

    SandboxException refusal() {
        return SandboxException.withRemedy(
                finding == Finding.NOT_TRIED ? Kind.FAILED : Kind.UNSUPPORTED, reason, remedy);
    }

    private static UnverifiedEgress of(Finding finding, String cause, String remedy) {
        return new UnverifiedEgress(
                finding,
                "Egress is not verifiably denied: a sandbox pod has a network, and " + cause,
                remedy + OR_DENY_IP);
    }
}
